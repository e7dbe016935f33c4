"""What a newcomer is likely to type gets an answer that points the right way."""

import json
from pathlib import Path

import pytest
from cli.command_line import SMALL, call

import evoarena

YARD = "S....r..S\n.........\n....h...."


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("yard.sketch").write_text(YARD)
    Path("fast.toml").write_text('extends = "openarena"\nmovement.speed = 380')


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("init ctf", "init --preset ctf"),
        ("evolve yard.sketch", "--map yard.sketch"),
        ("evolve fast.toml", "--rules fast.toml"),
        ("evolve deathmatch --map yard", "'yard.sketch'"),
        ("play native yard.sketch", "Put --map before it"),
        ("resume gone", "no such folder"),
        ("opponents gone --wins 20,50,80", "25%"),
        ("playtest duel --junit a.xml", "--expect"),
    ],
)
def test_a_slip_is_told_its_remedy(line, hint):
    assert hint in call(*line.split(), code=2).stderr


@pytest.mark.slow
def test_a_run_under_own_rules_plays_at_home_and_exported_with_its_speed():
    call("init", "mine/a.toml", "--map", "yard.sketch", "--rules", "fast.toml")
    call("evolve", "mine/a.toml", *SMALL, "--set", "elite=2", "--generations", 1, "--out", "runs/a")
    assert "on yard under the fast rules" in call("compare", "runs/a", "hunter", "--matches", 2).stdout
    assert "runs 380 a second" in next(
        one for one in evoarena.export("runs/a", "C#") if one.suffix == ".md"
    ).read_text("utf-8")
    assert str(Path("runs/a")) in call("report", "runs", code=2).stderr


@pytest.mark.slow
def test_an_item_out_of_reach_can_fail_a_playtest():
    Path("walled.sketch").write_text(f"{YARD}\n#########\n....h....")
    Path("a.toml").write_text('problems = "none"')
    quickly = "--expect", "a.toml", "--no-evolve", "--game-hours", 0.1, "--json"
    (check,) = json.loads(call("playtest", "walled.sketch", *quickly, code=1).stdout)["checks"]
    assert check["verdict"] == "failed" and "health" in check["message"]
    call("playtest", "duel", *quickly)
