"""An exported whole bot, run by each language's own tools, gives the simulator's commands."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from exporting import ports

import evoarena
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.skill import Skill
from evoarena.sim.maps.mesh.godot import find_godot

ROOT = Path(__file__).parents[2]
COUNT = 2500

pytestmark = pytest.mark.slow


@pytest.fixture(params=ports.TOOLS)
def target(request):
    if request.param == "gdscript" and not find_godot():
        pytest.skip("Godot 4 is not installed")
    if request.param != "gdscript" and (missing := ports.missing_tools(request.param)):
        pytest.skip(f"{missing[0]} is not installed")
    return request.param


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    for name, (bot, map, mode) in ports.whole_bots().items():
        ports.write_whole(folder, replace(bot, name=name), map, mode, COUNT)
    return folder


def test_rule_lists_trees_and_dodgers_command_as_in_the_simulator(target, folder):
    for name in ports.whole_bots():
        assert ports.whole_check(target, folder, name).stdout.endswith(f"{COUNT} situations, 0 differ\n")


def test_a_bot_with_another_skill_is_caught(target, folder, tmp_path):
    bot, map, mode = ports.whole_bots()["veteran"]
    ports.write_whole(tmp_path, replace(bot, skill=Skill(aim=0.49)), map, mode, 1, [target])
    shutil.copy(folder / "veteran_bot_situations.bin", tmp_path)
    done = ports.whole_check(target, tmp_path, "veteran")
    assert done.returncode == 1 and "The bot differs" in done.stdout


def test_a_bot_plays_in_the_c_game_with_little_glue(tmp_path):
    if not shutil.which("gcc"):
        pytest.skip("gcc is not installed")
    shutil.copytree(ROOT / "examples/c", tmp_path, dirs_exist_ok=True)
    evoarena.export("veteran", "c", tmp_path, name="scout")
    ports.build(tmp_path, "gcc", "-std=c99", "-Wall", "game.c", "glue.c", "scout_bot.c", "-lm", "-o", "game")
    totals = re.findall(r"(\d+) frags, (\d+) pickups", ports.run(tmp_path, str(tmp_path / "game")).stdout)
    assert len(totals) == 2 and all(int(frags) > 0 and int(pickups) > 10 for frags, pickups in totals)
    assert len((tmp_path / "glue.c").read_text().splitlines()) < 60


def test_a_plugin_s_sense_is_translated_or_else_only_the_brain_is_written(define, tmp_path, caplog):
    @define("isArmoured")
    def is_armoured(mind: Mind) -> float:
        return 1.0 if mind.percept.inventory.armour > 77 else 0.0

    @define("graphSize")
    def graph_size(mind: Mind) -> float:
        return float(len(mind.routes.graph.nodes))

    evoarena.export(evoarena.parse_bot("stay(isArmoured())", "plated"), "lua", tmp_path)
    assert "inventory.armour > 77" in (tmp_path / "plated_bot.lua").read_text()
    counting = evoarena.parse_bot("stay(graphSize())", "counting")
    files = evoarena.export(counting, "lua", tmp_path)
    assert [path.name for path in files] == ["counting_brain.lua", "counting_lua.md"]
    assert re.search(r"graphSize.*Only the brain is written", caplog.text)
    with pytest.raises(evoarena.InputError, match=r"graphSize.*only the simulator has"):
        evoarena.export(counting, "godot", tmp_path)
