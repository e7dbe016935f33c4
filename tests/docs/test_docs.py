"""The docs' examples work, and their tables and links are true."""

import itertools
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import evoarena
from evoarena.evolving.experiment import load_experiment, read_experiment
from evoarena.evolving.grid import grid_of
from evoarena.sim.maps.dialects.choosing import load_dialect

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(kind):
    """The code blocks of one kind, but for those of the tutorials, which have tests of their own."""
    text = "".join(page.read_text("utf-8") for page in PAGES if not page.name.startswith("tutorial"))
    found = re.findall(rf"^```{kind}\n(.*?)^```", text, re.M | re.S)
    assert found
    return found


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, text: Path(name).write_text(text) and name


def test_the_derived_tables_are_up_to_date():
    refreshed = runpy.run_path(str(ROOT / "docs/reference.py"))["refreshed"]
    stale = [page.name for page in PAGES if refreshed(page.read_text("utf-8")) != page.read_text("utf-8")]
    assert stale == [], "run: python docs/reference.py"


def test_the_site_builds_and_every_link_leads_to_a_page_and_heading(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "yardstick" in (tmp_path / "search/search_index.json").read_text("utf-8")
    for page in tmp_path.rglob("*.html"):
        assert not re.search(r'(src|<link[^>]*href)="(https?:)?//', page.read_text("utf-8")), page


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_paths_that_a_page_for_developers_names_exist(page):
    paths = re.findall(r"`([\w.]+/[\w./]*)`", (ROOT / page).read_text("utf-8"))
    assert len(paths) > 20
    assert [
        one for one in paths if not any((top / one).exists() for top in (ROOT, ROOT / "src/evoarena"))
    ] == []


def test_the_bots_play(saved):
    for text in examples("bot"):
        assert evoarena.play([saved("a.bot", text), "hunter"], matches=3).players[0].damage_dealt > 0


def test_the_rule_file_gives_bots_a_crossbow(saved):
    (text,) = examples("rules")
    assert (
        evoarena.play(["hunter"] * 4, rules=saved("a.toml", text), matches=20).kills_by_weapon["crossbow"] > 0
    )


def test_the_experiment_loads(saved):
    (text,) = examples("experiment")
    assert load_experiment(saved("a.toml", text), {}).settings.search.population == 50


def test_the_own_game_loads(saved):
    (text,) = examples("own-game")
    assert len(load_experiment(saved("a.toml", text), {}).settings.optimiser(None).ask()) == 100


def test_the_sweep_has_thirty_runs(saved):
    (text,) = examples("sweep")
    grid = grid_of(read_experiment(saved("a.toml", text)), {})
    assert (len(grid.cells), grid.seeds) == (6, [1, 2, 3, 4, 5])


@pytest.mark.slow
def test_the_dialect_is_read(saved):
    (text,) = examples("dialect")
    assert load_dialect(saved("ember.toml", text), Path(), "a test").lineage[:2] == ("ember", "func_godot")


def test_the_list_of_edits_is_a_map(saved):
    (text,) = examples("edits")
    assert evoarena.check_map(saved("a.edits", text)).reachable_items == 9


def test_the_sketches_have_no_problems(saved):
    for text in examples("sketch"):
        assert evoarena.check_map(saved("a.sketch", text)).problems == []


@pytest.mark.slow
@pytest.mark.parametrize("text", examples("python"), ids=itertools.count())
def test_the_python_examples_run(saved, capsys, text):
    runpy.run_path(saved("example.py", text))
    assert capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("name", ["library.py", "policy.py"])
def test_the_example_files_run(saved, capsys, monkeypatch, name):
    monkeypatch.setattr("sys.argv", [name])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    assert capsys.readouterr().out


@pytest.mark.slow
def test_the_expectations_are_checked(saved):
    text = next(one for one in examples("expectations") if "red_wins" in one)
    result = evoarena.playtest("joust", mode="ctf", players=2, game_hours=1, expect=saved("a.toml", text))
    assert {"red_wins: 45-55%", "flag-run: none"} < {one.expectation for one in result.checks}
