"""The commands that the docs show are run at a small size, but for a few that are only parsed here."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main
from maps.editor_support import written
from typer.testing import CliRunner

import evoarena
from evoarena.cli import app
from evoarena.maps import load_level

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHOWN = re.compile(r"^ {4,}evoarena (.*)", re.M)

TINY = {"population": 4, "generations": 1, "candidates": 1, "test_matches": 2, "champion.matches": 1}
SMALLER = {
    "evolve": [word for key, value in TINY.items() for word in ("--set", f"{key}={value}")] + ["--no-report"],
    "resume": ["--generations", "2", "--no-report"],
    "compare": ["--matches", "2"],
    "rank": ["--matches", "2"],
    "verify": ["--matches", "1", "--seconds", "3"],
    "playtest": ["--game-hours", "0.2", "--no-evolve"],
    "tune-rules": ["--game-hours", "0.2"],
}
# Their own tests run these: with a server of the test's, or cut down in ways that no option offers.
ELSEWHERE = {"connect", "--scheduler", "bench", "reproduce", "opponents", "--plugin"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """What the docs suppose a user to have."""
    folder = tmp_path_factory.mktemp("home")
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "maps").mkdir()
    for name in ("mymap.map", "new.map", "yard.map", "maps/yard.map"):
        (folder / name).write_text(written(load_level("joust"), "valve"))
    for name, text in {
        "maps/yard-expect.toml": 'findings = "none"',
        "mine.bot": "wanderAround(1)",
        "old.toml": 'extends = "openarena"',
        "new.toml": 'extends = "openarena"\nweapons.railgun.damage = 70',
    }.items():
        (folder / name).write_text(text)
    evoarena.playtest(folder / "mymap.map", out=folder / "runs/playtest-old-1", game_hours=0.2, evolve=False)
    for name in ("runs/deathmatch-duel-1", "second"):
        evoarena.evolve(out=folder / name, changes=TINY, report=False)
    return folder


@pytest.mark.openarena
@pytest.mark.parametrize(
    "page", [page for page in PAGES if SHOWN.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_commands_of_a_page_work(home, page, monkeypatch):
    if page.name == "export.md" and not shutil.which("godot3-server"):
        pytest.skip("Godot 3 is not installed")
    monkeypatch.chdir(home)
    for line in SHOWN.findall(page.read_text("utf-8")):
        name, *words = shlex.split(line, comments=True)
        if ELSEWHERE & {name, *words}:
            name, *words = words[1:] if name == "--plugin" else [name, *words]
            typer.main.get_command(app).commands[name].make_context(name, words)
            continue
        is_match = name == "evolve" and not words[0].endswith(".toml")
        shorter = ["--set", "seconds=3"] if is_match else []
        done = CliRunner().invoke(
            app, [name, *words, *SMALLER.get(name, []), *shorter], catch_exceptions=False
        )
        assert done.exit_code in ((0, 1, 3) if name in ("playtest", "tune-rules") else (0,)), (
            f"{line}\n{done.output}"
        )
