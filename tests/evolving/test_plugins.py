"""Plugins change the whole process, so each test has one of its own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from cli.command_line import SMALL, as_json, call

import evoarena

EXAMPLES = Path(__file__).parents[2] / "examples/plugin"
PLUGIN = "--plugin", EXAMPLES / "marksman.py"

# After the plain engine has played, it adds a sense that must act as a built-in one does.
LATE_SENSE = """
import evoarena, json
def played(number):
    bot = evoarena.parse_bot(f"highestActivation(attackPlayer(enemy(), {number}), wanderAround(0.5))")
    return evoarena.play([bot, "hunter"], seconds=40, matches=4).digest
before = played("seeAnyEnemy()")
import marksman, mine
print(json.dumps([before, played("spots(enemy(), 7)"), played("spots(enemy(), 0.1)"), played("0.1")]))
"""
MINE = """
from evoarena.extend import Mind, Player, sense
def times(one: float, other: float) -> float:
    return one * other
@sense("spots")
def spots(mind: Mind, player: Player, factor: float) -> float:
    return times(1.0 if mind.percept.players[player].seen else 0.0, factor)
"""

MANY = ["--population", "100", "--generations", "2"]  # so that some tree draws the new sense


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLES))
    Path("mine.py").write_text(MINE)


@pytest.mark.slow
def test_a_sense_is_a_measure_in_rule_lists_and_evolves_there_on_request():
    Path("above.bot").write_text("if isAbove the enemy is over 0.5: retreat; fetch the best item")
    assert (
        as_json(*PLUGIN, "play", "above.bot", "native", "--seconds", 20)["players"][0]["bot"] == "above.bot"
    )
    for functions, is_used in (("[rules,isAbove]", True), ("[rules]", False)):
        changes = "--set", f"functions={functions}", "--set", "method=random"
        run = as_json(*PLUGIN, "evolve", "deathmatch", *SMALL, *MANY, *changes)["run"]
        assert any("isAbove the" in one for one in evoarena.open_run(run).genomes["data"]) == is_used


@pytest.mark.slow
def test_a_sense_plays_like_a_built_in_one_and_evolves():
    done = subprocess.run([sys.executable, "-c", LATE_SENSE], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    built_in, own, weak, never = json.loads(done.stdout)
    assert built_in == own != weak == never

    both = *PLUGIN, "--plugin", "mine.py"
    as_json(*both, "evolve", EXAMPLES / "trees.toml", *SMALL, *MANY, "--out", "run")
    code = "import evoarena, marksman; print(*evoarena.open_run('run').genomes['data'])"
    trees = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "isAbove(" in trees and "spots(" not in trees


@pytest.mark.slow
def test_a_statistic_and_an_optimiser_resume_exactly_and_the_run_opens_without_them():
    text = (EXAMPLES / "marksman.py").read_text()
    Path("senseless.py").write_text(text.replace('@sense("isAbove")', ""))  # which spares compiling
    small = ["--population", 4, "--set", "candidates=1", "--set", "test_matches=4", "--no-report"]
    evolve = "--plugin", "senseless.py", "evolve", EXAMPLES / "team.toml", *small
    whole = as_json(*evolve, "--generations", 3, "--out", "whole")
    as_json(*evolve, "--generations", 2, "--out", "halves")
    assert "--plugin" in call("resume", "halves", "--generations", 3, code=2).stderr
    assert (
        as_json(*evolve[:2], "resume", "halves", "--generations", 3, "--no-report")["digest"]
        == whole["digest"]
    )
    matches = evoarena.open_run("whole").matches
    assert (matches["rail_frags"] <= matches["frags"]).all()
    assert 0 < matches["rail_frags"].sum() < matches["frags"].sum()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"spots"', '"Health"', "cannot be called 'Health'"),
        ('"spots"', '"seeanyenemy"', "mine.py, line 5: the plugin fails with InputError: There is already"),
        ("factor: float", "factor", "must be a plain function"),
        ("times(1.0", "times(mind.percept.mood", "mine.spots cannot be compiled"),
        ("one * other", "math.gamma(one)\nimport math", "mine.times uses gamma"),
    ],
)
def test_a_faulty_sense_is_named(old, new, message):
    Path("mine.py").write_text(MINE.replace(old, new))
    assert message in call("--plugin", "mine.py", "play", "hunter", code=2).stderr


def test_the_module_of_a_sense_s_helper_counts_among_the_plugins():
    head, _, sense = MINE.partition("@sense")
    Path("sums.py").write_text(head)
    Path("mine.py").write_text(f"from sums import *\n@sense{sense}")
    code = "import mine; from evoarena.common import plugins; print(plugins.loaded_text())"
    assert "sums+" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout


def test_a_plugin_that_another_module_hides_is_refused():
    Path("mine.py").rename("json.py")
    Path("sub").mkdir()
    assert "Rename the file" in call("--plugin", "../json.py", "map", "list", cwd="sub", code=2).stderr
