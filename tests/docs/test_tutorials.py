"""Each tutorial is followed step by step in an empty folder, and ends as it says."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cli.command_line import call
from exporting import godot_game

from evoarena.sim.maps.mesh.godot import find_godot

ROOT = Path(__file__).parents[2]
STEP = re.compile(r"(.*?)^```(\w+)\n(.*?)^```", re.M | re.S)


def run(command, code):
    program, *words = shlex.split(command)
    if program == "evoarena":
        return call(*words, code=code).stdout
    if program == "cd":
        os.chdir(*words)
        return ""
    path = {"python": sys.executable, "godot": find_godot()}.get(program) or shutil.which(program)
    if path is None:
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([path, *words], capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stdout


def without_figures(text):
    return re.sub(r"-?[\d.]*\d", "0", text)


def follow(page):
    """Saves the page's files and runs its commands, and gives what each command printed.

    The prose before a block names the file to save, or an exit code other than 0. Output must be exactly as
    shown, unless the prose says that its figures may differ.
    """
    answers = []
    for prose, kind, text in STEP.findall((ROOT / "docs" / page).read_text("utf-8")):
        if kind == "shell":
            code = re.search(r"exit code (\d+):", prose)
            answers.append(run(text, int(code[1]) if code else 0).replace("\\", "/"))
        elif kind == "c":
            assert text == Path("glue.c").read_text()
        elif kind != "output":
            Path(re.search(r"Save \w+ as `(.*?)`:", prose)[1]).write_text(text)
        elif "may differ" in prose:
            assert without_figures(text) in without_figures(answers[-1])
        else:
            assert text in answers[-1]
    return answers


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_the_designer_finds_the_fall_and_mends_it():
    _, found, _, mended, _ = follow("tutorial.md")
    x, y = map(float, re.search(r"\[deadly-fall\]\s+Place: .*, at \((\S+) (\S+) ", found).groups())
    assert 7 * 96 <= x <= 12 * 96 and 96 <= y <= 10 * 96, "the pit's cells"
    before, after = map(float, re.search(r"map_deaths went from (\S+)% to (\S+)%", mended).groups())
    assert before > 20 and after < 10
    assert 'tests="3" failures="0" errors="0" skipped="0"' in Path("results.xml").read_text()
    assert all(Path(name).is_file() for name in ("plan.png", "first/finding-1.html", "first/report.html"))


@pytest.mark.slow
def test_the_programmer_s_bot_fights_in_c_and_in_godot():
    shutil.copytree(ROOT / "examples/c", "game")
    godot_game.copied_to("arena")
    printed = "".join(follow("tutorial-programmer.md"))
    frags = dict(re.findall(r"(Player \d|scout|easy): (\d+) frags", printed))
    assert min(int(frags["Player 0"]), int(frags["Player 1"])) > 0
    assert int(frags["scout"]) > int(frags["easy"])
    assert all(Path(name).is_file() for name in ("match.html", "scout/champion.bot", "scout/report.html"))


@pytest.mark.slow
def test_the_researcher_repeats_a_run_and_compares_two_methods():
    follow("tutorial-researcher.md")
    runs = list(csv.DictReader(Path("study/runs.csv").read_text().splitlines()))
    assert [(one["search.method"], one["seed"]) for one in runs] == [
        (method, seed) for method in ("gp", "random") for seed in "123"
    ]
    assert Path("study/1-seed-1/champion.bot").read_text() == Path("whole/champion.bot").read_text()
    assert all(Path("study", name).is_file() for name in ("report.html", "report-files/history.csv"))


def test_the_readme_shows_the_output_that_the_programmer_s_tutorial_tests():
    shown = re.search(r"^    The champion.*?half\.\n", (ROOT / "README.md").read_text("utf-8"), re.M | re.S)[
        0
    ]
    assert re.sub(r"(?m)^    ", "", shown) in (ROOT / "docs/tutorial-programmer.md").read_text("utf-8")
