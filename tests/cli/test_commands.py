import os
import subprocess
import sys
from pathlib import Path

import pytest
from cli.command_line import as_json, call

from evoarena.sim.maps import bundled_maps


def test_play_sums_its_matches_and_keeps_the_order_of_the_bots():
    Path("idle.bot").write_text("stay(1)")
    played = as_json("play", "idle.bot", "hunter", "--matches", 3, "--seconds", 60)
    idle, hunter = played["players"]
    assert (idle["bot"], idle["frags"], hunter["bot"], played["game_seconds"]) == (
        "idle.bot",
        0,
        "hunter",
        180,
    )
    assert hunter["frags"] == idle["deaths"] == sum(played["kills_by_weapon"].values()) > 6
    assert {"captures", "suicides", "stuck_seconds"} <= set(idle)
    assert played["pickups"]["weapon_lightning"] > 0
    assert played["cpu_seconds"] > 0
    assert (
        played["digest"]
        == as_json("play", "idle.bot", "hunter", "--matches", 3, "--seconds", 60, "--workers", 1)["digest"]
    )


def test_in_team_mode_the_first_half_is_one_team():
    Path("idle.bot").write_text("stay(1)")
    players = as_json("play", "hunter", "hunter", "idle.bot", "idle.bot", "--mode", "team")["players"]
    assert [player["damage_dealt"] > 0 for player in players] == [True, True, False, False]
    assert sum(player["frags"] for player in players[:2]) == sum(player["deaths"] for player in players[2:])


@pytest.mark.slow
def test_a_bot_draws_exactly_with_itself_and_loses_with_worse_aim():
    Path("shaky.bot").write_text('brain = "hunter"\n[skill]\naim = 0')
    level = as_json("compare", "hunter", "hunter", "--matches", 21)
    assert (level["score"], level["matches"]) == (0.5, 22)
    worse = as_json("compare", "shaky.bot", "hunter", "--mode", "team", "--team-size", 2, "--matches", 40)
    assert worse["low"] <= worse["score"] <= worse["high"] < 0.5
    assert "hunter is stronger" in call("compare", "shaky.bot", "hunter", "--matches", 40).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("play hunter --mode tem", "Did you mean 'team'"),
        ("play hunter --mode team", "even number"),
        ("play hunter hunter --mode team --teams 3", "multiple of 3"),
        ("play hunter hunter --mode team --teams 5", "Give 2 to 4"),
        ("play hunter hunter --teams 2", "mode 'team'"),
        ("play" + " hunter" * 17, "Give 1 to 16"),
        ("play hunter --seconds nan", "Give 1 to 36,000"),
        ("play hunter --matches 0", "Give 1 to"),
        ("play hunter --seed -1", "Give 0 to"),
        ("compare hunter hunter --team-size 2", "mode 'team'"),
        ("show " + "x" * 5000, "Check the path"),
    ],
    ids=lambda text: text[:30],
)
def test_an_impossible_setting_is_refused_with_the_remedy(arguments, message):
    assert message in call(*arguments.split(), code=2).stderr


def test_show_prints_and_simplifies_a_tree():
    Path("a.bot").write_text("highestActivation( stay(0.2),turnLeft(0.3) )")
    assert as_json("show", "a.bot") == {
        "text": "highestActivation(stay(0.2), turnLeft(0.3))",
        "nodes": 5,
        "skill": None,
        "home": None,
        "differences": [],
    }
    assert call("show", "a.bot", "--simplify").stdout == "turnLeft(1)\n# 2 nodes\n"


@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["--help", "show hunter", "show native", "map list"])
def test_commands_that_play_nothing_load_no_compiler(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "evoarena", *arguments.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert not any(heavy in imports for heavy in ("numba", "llvmlite", "scipy"))


def test_map_check_places_each_problem_and_exits_with_1_only_on_an_error():
    Path("a.sketch").write_text("Z = holdable_medkit\nS.Z.R.#A")
    found = as_json("map", "check", "a.sketch")
    assert (found["spawns"], found["items"], found["reachable_items"]) == (1, 3, 1)
    assert [(p["kind"], p["severity"], p["position"][0]) for p in found["problems"]] == [
        ("one-spawn", "warning", 32),
        ("unreachable-item", "warning", 480),
        ("not-simulated", "note", 160),
    ]
    Path("b.sketch").write_text("cell = 32\n....#S#\n.S..###\n....###")
    assert "inside a wall" in call("map", "check", "b.sketch", "--rules", "ut2004", code=1).stdout


def test_a_name_cannot_drive_the_terminal():
    Path("a.toml").write_text('"\\u001b[2J" = 1')
    assert "\x1b" not in call("evolve", "a.toml", code=2).stderr


@pytest.mark.slow
def test_without_the_game_bench_prints_no_ratio_and_says_how_to_install_it(tmp_path):
    without = os.environ | {"EVOARENA_OPENARENA": str(tmp_path)}
    result = as_json("bench", "--rounds", 1, env=without)
    assert (result["map"], result["ratio"], result["server_speed"]) == ("duel", None, None)
    assert "apt install openarena-server" in result["note"]
    assert as_json("map", "list", env=without)["maps"] == list(bundled_maps())


@pytest.mark.slow
@pytest.mark.openarena
def test_bench_times_the_real_server():
    result = as_json("bench", "--rounds", 1)
    assert result["ratio"] == pytest.approx(result["speed"] / result["server_speed"])
    assert "openarena:oa_dm1" in as_json("map", "list")["maps"]
