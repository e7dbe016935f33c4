from pathlib import Path

import pytest
from cli.command_line import as_json, call

TINY = ["--map", "duel", "--population", 4, "--generations", 2, "--no-report"]
TINY += ["--set", "seconds=20", "--set", "candidates=2", "--set", "matches=1", "--set", "test_matches=8"]


@pytest.mark.slow
def test_a_team_s_champion_can_be_shown_edited_and_played():
    run = as_json("evolve", "team", *TINY)
    assert run["frag_ratio"]["low"] < run["frag_ratio"]["ratio"] < run["frag_ratio"]["high"]
    shown = as_json("show", run["run"])
    first = shown["differences"][0]
    assert f"{first['name']}: " in shown["text"].splitlines()[1]
    assert call("show", run["run"], "--all").stdout.count(" from ") > len(shown["differences"]) > 10
    text = call("show", "native", "--toml").stdout
    Path("meek.bot").write_text(text.replace("attack_distance = 2000", "attack_distance = 200"))
    assert (
        as_json("compare", "meek.bot", "native", "--mode", "team", "--team-size", 2, "--matches", 20)["high"]
        < 0.5
    )


def test_a_sweep_prints_a_row_for_each_combination_and_resumes():
    swept = ["--set", "sweep.method=[ga,random]", "--set", "sweep.seeds=2", "--out", "s"]
    rows = [line.split() for line in call("evolve", "team", *TINY, *swept).stdout.splitlines()[3:5]]
    again = as_json("resume", "s", "--no-report")
    assert [row[:2] for row in rows] == [["1", "ga"], ["2", "random"]]
    assert [row[4] for row in rows] == [f"{one['score']['mean']:.3f}" for one in again["combinations"]]
    assert Path(again["champion"]).is_file()


def test_four_teams_play_and_natives_say_why_they_change_state():
    arguments = "play", *["native"] * 7, "hunter", "--mode", "team", "--teams", 4, "--seconds", 20
    played = as_json(*arguments, "--why")
    assert [player["team"] for player in played["players"]] == [0, 0, 1, 1, 2, 2, 3, 3]
    changes = played["state_changes"]
    assert changes[0] == {"seconds": 0, "player": 0, "state": "Roaming", "reason": "spawned"}
    assert {change["player"] for change in changes} == set(range(7))
    assert "Attacking     saw an enemy" in call(*arguments, "--why").stdout
