"""The node and the example game, in Godot 4."""

import json
import re
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from exporting import godot_game, ports
from exporting.godot_game import EXAMPLE, RULES, add, play

import evoarena
from evoarena.sim.bots.skill import Skill
from evoarena.sim.maps.mesh.godot import find_godot

pytestmark = [pytest.mark.godot4, pytest.mark.slow]

# Godot's usual warnings, which only its editor shows, made into errors.
WARNINGS = """unassigned_variable unused_variable unused_local_constant unused_private_class_variable
unused_parameter shadowed_variable shadowed_variable_base_class shadowed_global_identifier unreachable_code
standalone_expression incompatible_ternary static_called_on_instance integer_division narrowing_conversion
int_as_enum_without_cast confusable_local_declaration confusable_local_usage redundant_await"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = godot_game.copied_to(tmp_path_factory.mktemp("game") / "godot")
    strict = "".join(f"gdscript/warnings/{name}=2\n" for name in WARNINGS.split())
    settings = folder / "project.godot"
    settings.write_text(settings.read_text().replace("[debug]\n", f"[debug]\n{strict}"))
    add(folder, EXAMPLE / "fighter.bot", "fighter")
    add(folder, "veteran", "veteran")
    return folder


def total(matches, side, name):
    return sum(match[side][name] for match in matches)


def test_a_bot_fetches_and_beats_a_clumsy_copy_of_itself(game):
    add(game, replace(evoarena.load_bot("veteran"), skill=Skill(aim=0, reaction=1.5, turn_rate=60)), "clumsy")
    matches = play(game, "veteran", "clumsy", seconds=60, matches=2)
    assert len(matches) == 2
    assert total(matches, 0, "frags") >= 4 + 2 * total(matches, 1, "frags")
    assert min(total(matches, side, "pickups") for side in (0, 1)) >= 15


def test_the_node_does_what_the_brain_decides(game):
    add(game, evoarena.parse_bot("turnLeft(1)"), "turning")
    add(game, evoarena.parse_bot("fetch the best item; hold fire"), "quiet")
    ((turning, quiet),) = play(game, "turning", "quiet", seconds=40)
    assert turning["pickups"] == turning["frags"] == quiet["frags"] == 0
    assert quiet["pickups"] >= 8


def test_every_phrase_and_a_dodging_network_play(game):
    dodger = evoarena.load_bot(EXAMPLE.parents[1] / "tests/formats/version-1/dodge.bot").dodger
    add(game, replace(evoarena.parse_bot(ports.EVERY_PHRASE), dodger=dodger), "wordy")
    ((wordy, _),) = play(game, "wordy", "fighter", seconds=60)
    assert wordy["pickups"] > 0


def test_a_bot_carries_flags_home(game):
    add(game, "flag-runner", "runner")
    add(game, evoarena.parse_bot("stay(1)"), "idle")
    ((runner, idle),) = play(game, "runner", "idle", seconds=60, mode="ctf")
    assert runner["captures"] >= 3 and idle["captures"] == 0


@pytest.mark.parametrize(
    ("goal", "jumps"), [((0, 1.6, 0), False), ((0, 1.1, -12.5), True)], ids=["stairs", "ledge"]
)
def test_the_node_walks_a_bare_body_to_a_named_place(game, goal, jumps):
    add(game, evoarena.parse_bot("goTo(PLACE_SPAWN_1, 1)"), "walker")
    shutil.copy(Path(__file__).with_name("walk_to.gd"), game)
    printed = godot_game.run(game, "-s", "walk_to.gd", "--", f"Vector3{goal}")
    x, y, z, has_jumped = json.loads(re.search(r"^at (.*)", printed, re.M)[1])
    assert (x, z) == pytest.approx(goal[::2], abs=1.2)
    assert (y, has_jumped) == (pytest.approx(goal[1], abs=0.1), jumps)


def test_without_a_rival_a_person_plays_and_a_missing_bot_is_named(game):
    printed = godot_game.run(game, "--", "--bot=veteran", "--seconds=40")
    assert re.search(r"^1 you: 0 frags, [1-9]\d* deaths", printed, re.M)
    done = ports.run(game, find_godot(), "--headless", "--path", ".", "--", "--bot=nobody")
    assert done.returncode == 2 and "nobody_node.gd. Export it" in done.stderr


def test_the_judge_plays_the_trees_that_it_is_sent(game):
    settings = tomllib.loads((game / "evolve.toml").read_text())["game"]
    language = evoarena.Language(*settings["language"])
    fighting = "highestActivation(attackPlayer(nearestEnemy(), seeAnyEnemy()), wanderAround(0.3 * health()))"
    bots = [language.parse(text).data for text in (fighting, "wanderAround(1)") for _ in range(4)]
    requests = "".join(json.dumps({"id": at, "seed": at, "bot": bot}) + "\n" for at, bot in enumerate(bots))
    (game / "requests").write_text(requests)
    words = (word.format(requests=game / "requests") for word in settings["command"][1:])
    printed = ports.run(game, find_godot(), *words).stdout
    frags = [json.loads(line)["frags"] for line in printed.splitlines() if line.startswith("{")]
    assert sum(frags[:4]) > 0 and frags[4:] == [0] * 4


def test_the_simulator_reads_the_example_s_level_whole(game):
    found = evoarena.check_map(game / "level.tscn", rules=RULES, mode="ctf")
    assert found.is_playable
    assert {problem.severity for problem in found.problems} <= {"note"}
