"""A contributor's sense is one new file among the primitives."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import evoarena
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.tree.definition import DEFINITIONS, PLUGGED, primitives_of

SENSE = '''
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.tree.definition import primitives_of


@primitives_of("agility")("isAloft", switch=True, says="it is in the air|it stands")
def is_aloft(mind: Mind) -> float:
    """1 while the bot is off the ground."""
    return 0.0 if mind.percept.body.on_ground else 1.0
'''
USE = """
import json, evoarena
from evoarena.search.optimisers.breeding import grower_for
from evoarena.search.optimisers.settings import SearchSettings
from evoarena.sim.bots.tree import bot_language

language = bot_language(())
chosen = SearchSettings(functions=["stay", "agility"])
evoarena.export(evoarena.parse_bot("highestActivation(stay(0.5), turnLeft(isAloft()))"), "lua", "out")
print(json.dumps([list(language.primitives), list(grower_for(language, chosen, {}).usable)]))
"""


@pytest.mark.slow
def test_one_new_file_adds_a_sense_after_the_others_to_trees_evolution_and_exports(tmp_path):
    package = shutil.copytree(Path(evoarena.__file__).parent, tmp_path / "evoarena")
    (package / "sim/bots/tree/primitives/aloft.py").write_text(SENSE)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, env=environment)
    names, usable = json.loads(printed)
    assert names == [
        *(
            name
            for name, one in DEFINITIONS.items()
            if one.primitive.group != PLUGGED and not one.only_in_rules
        ),
        "isAloft",
    ]
    assert usable == ["stay", "isAloft"]
    assert any("is_aloft()" in path.read_text() for path in (tmp_path / "out").glob("*.lua"))


def test_a_sense_cannot_take_the_name_of_another():
    def full_health(mind: Mind) -> float:
        return 1.0

    with pytest.raises(ValueError, match="defines health, which trees already have"):
        primitives_of("tactics")("health")(full_health)
