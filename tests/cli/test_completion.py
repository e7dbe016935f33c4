import os

import pytest
from cli.command_line import call

from evoarena.evolving.experiment import presets
from evoarena.evolving.template import STYLES
from evoarena.exporting.exports import FORMATS
from evoarena.sim.bots.bot import BUILT_IN
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import bundled_maps
from evoarena.sim.rules.loading import bundled_rules


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("evolve ", presets()),
        ("evolve mora", ["mora-cr-bot", "mora-cr-team", "mora-openarena"]),
        ("evolve c", ["ctf", "ctf-joint", "cautious.toml"]),
        ("play hunter ", BUILT_IN),
        ("map check ", bundled_maps()),
        ("compare a b --rules ", bundled_rules()),
        ("playtest duel --mode ", [mode.name.lower() for mode in Mode]),
        ("export a --to ", FORMATS),
        ("init --style ", STYLES),
    ],
)
def test_the_shell_is_offered_the_names_that_a_command_takes(typed, offered, tmp_path):
    (tmp_path / "cautious.toml").touch()
    asked = {"COMP_WORDS": f"evoarena {typed}", "COMP_CWORD": str(typed.count(" ") + 1)}
    answer = call(cwd=tmp_path, env=os.environ | asked | {"_EVOARENA_COMPLETE": "complete_bash"})
    assert sorted(answer.stdout.split()) == sorted(offered)
