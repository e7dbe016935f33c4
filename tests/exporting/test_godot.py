"""The body and the example game, in Godot 3; and their syntax, for Godot 4."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest
from exporting import ports
from exporting.ports import EVERY_PHRASE

import evoarena
from evoarena.exporting.naming import snake_case
from evoarena.exporting.planning import is_sense
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.tree.definition import DEFINITIONS, PLUGGED
from evoarena.trees import Node

EXAMPLE = Path(__file__).parents[2] / "examples/godot"
needs_godot = pytest.mark.skipif(
    bool(ports.missing_tools("gdscript")), reason="godot3-server is not installed"
)

# Puts two flags and a spot into the example's game, and prints what each sense makes of them.
SENSING = """extends "play.gd"

class Thing:
	var position = Vector3(3.0, 0.0, 3.0)
	var state = "HOME"
	var carrier = null
	var base = null

func run(stage):
	var rival = load("res://rival.gd")
	var game = stage.Duel.new(stage.arena, stage._shells, [rival.new(), rival.new()], 1)
	game.flags = [Thing.new(), Thing.new()]
	game.spots = {"PLACE_SPAWN_1": Thing.new()}
	for flag in game.flags:
		flag.base = Thing.new()
	game.step()
	game.players[0].spawn(Vector3(3.0, 0.0, 3.0), Vector3.BACK)
	game.players[1].spawn(Vector3(3.0, 0.0, 11.0), Vector3.FORWARD)
	game.players[0].health = 40
	game.flags[1].state = "HELD"
	game.flags[1].carrier = game.players[0]
	var it = game._bodies[0].senses
	for tenth in range(4):
		game.time = tenth / 10.0
		it.memory.look_around()
		print("sees ", it.see_any_enemy())
	print("answers ", to_json([
		it.health(), it.distance_to(it.nearest_enemy()), it.distance_to(it.nearest_mate()), it.ammo(),
		it.has_weapon("RAILGUN"), it.ammo_for_weapon("BFG"), it.do_i_have_a_flag(),
		it.has_flag(it.nearest_enemy()), it.is_flag_in_state(it.flag("ENEMY"), "HELD"),
		it.distance_to(it.team_flag_base("MINE")), it.distance_to(it.named("PLACE_SPAWN_1")),
		it.time_until(it.best_armor()), it.time_until(it.best_powerup()), it.role(), it.has_powerup()]))
	quit(0)
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game") / "godot"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("bot"))
    evoarena.export(folder / "fighter.bot", "godot", folder / "bot")
    return folder


def godot(game, *arguments):
    done = ports.run(game, "godot3-server", "--path", ".", "-s", *arguments)
    assert done.returncode == 0 and "SCRIPT ERROR" not in done.stderr, done.stderr
    return done.stdout


def score(game, bot, seconds):
    """Its frags, deaths, pickups and metres."""
    printed = godot(game, "play.gd", f"--bot={bot}", f"--seconds={seconds}")
    return [int(number) for number in re.findall(r"\d+", re.search(rf"^0 {bot}:(.*)", printed, re.M)[1])]


@needs_godot
def test_an_exported_bot_plays_a_whole_match(game):
    frags, deaths, pickups, metres = score(game, "fighter", 120)
    assert frags > deaths and frags >= 3 and pickups >= 15 and metres > 700


@needs_godot
def test_the_body_does_what_the_brain_decides(game):
    trees = {
        "turning": "turnLeft(1)",
        "fleeing": "runAwayFromPlayer(nearestEnemy(), 1)",
        "holding": "holdPlace(bestArmor(), 1)",
    }
    for name, tree in trees.items():
        evoarena.export(evoarena.parse_bot(tree, name), "godot", game / "bot")
    turning, fleeing, holding = (score(game, name, 40) for name in trees)
    assert turning[0] == turning[2] == turning[3] == 0
    assert fleeing[0] == 0 and fleeing[3] > 0
    assert holding[0] > 0 and holding[2] > 0


@needs_godot
def test_a_rule_list_shoots_while_it_fetches_unless_it_holds_its_fire(game):
    lists = {
        "fetching": "fetch the best item",
        "quiet": "fetch the best item; hold fire",
        "wordy": EVERY_PHRASE,
    }
    for name, text in lists.items():
        evoarena.export(evoarena.parse_bot(text, name), "godot", game / "bot")
    fetching, quiet, wordy = (score(game, name, 60) for name in lists)
    assert fetching[0] > 0 == quiet[0] and min(fetching[2], quiet[2]) > 5 and wordy[3] > 50


@needs_godot
def test_the_body_senses_as_the_page_says(game):
    (game / "sensing.gd").write_text(SENSING)
    printed = godot(game, "sensing.gd")
    assert re.findall(r"sees (\d)", printed) == ["0", "0", "1", "1"]  # after the reaction time
    expected = [0.4, 0.301, -1, 0.5, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0]  # 8 m is 256 units
    assert json.loads(re.search(r"answers (.*)", printed)[1]) == pytest.approx(expected, abs=0.005)


def test_the_body_has_every_sense_and_says_if_it_lacks_one(game, define, tmp_path, caplog):
    senses = [
        name for name, one in DEFINITIONS.items() if is_sense(Node(name)) and one.primitive.group != PLUGGED
    ]
    answered = re.findall(
        r"^func (\w+)", "".join(one.read_text() for one in game.glob("bot/*senses.gd")), re.M
    )
    assert set(map(snake_case, senses)) <= set(answered)

    @define("isWet")
    def is_wet(mind: Mind) -> float:
        return 0.0

    evoarena.export(evoarena.parse_bot("stay(isWet() * health())"), "godot", tmp_path)
    assert "The body lacks is_wet. Add each to bot_senses.gd." in caplog.text


@needs_godot
def test_the_judge_scores_a_tree_as_the_same_tree_plays_when_exported(game):
    settings = tomllib.loads((game / "evolve.toml").read_text())["game"]
    text = """highestActivation(
      highestActivation(attackPlayer(nearestEnemy(), seeAnyEnemy() * 0.6), pickWeapon(nearestWeapon(), 0.3)),
      highestActivation(pickHealth(nearestHealth(), 1 - health()), pickArmor(nearestArmor(), ammo() * 0.2)))
    """
    language = evoarena.Language(*settings["language"])
    bots = [language.parse(text).data, language.parse("wanderAround(1)").data]
    requests = "".join(json.dumps({"id": at, "seed": 1, "bot": bot}) + "\n" for at, bot in enumerate(bots))
    (game / "requests").write_text(requests)
    done = ports.run(game, *(word.format(requests=game / "requests") for word in settings["command"]))
    fighter, wanderer = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))
    evoarena.export(evoarena.parse_bot(text, "judged"), "godot", game / "bot")
    assert [fighter["frags"], fighter["deaths"]] == score(game, "judged", 60)[:2] != [0, 0]
    assert (wanderer["id"], wanderer["frags"]) == (1, 0) and wanderer["deaths"] > 0


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_all_scripts_have_the_syntax_of_godot_4(game, tmp_path):
    parser = pytest.importorskip("gdtoolkit.parser").parser
    legs = f"{EXAMPLE / 'fighter.bot'}+{EXAMPLE.parents[1] / 'tests/formats/version-1/dodge.bot'}"
    evoarena.export(legs, "gdscript", tmp_path, situations=1)
    scripts = [*game.rglob("*.gd"), *tmp_path.glob("*.gd")]
    assert len(scripts) >= 20
    for script in scripts:
        parser.parse(script.read_text())
