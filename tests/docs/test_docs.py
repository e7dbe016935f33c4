"""The docs' examples work, and their tables and links are true."""

import itertools
import re
import runpy
import shlex
from pathlib import Path

import pytest
from cli.command_line import call

import evoarena
from evoarena.evolving.experiment import load_experiment, read_experiment
from evoarena.evolving.grid import grid_of

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(kind):
    found = re.findall(
        rf"^```{kind}\n(.*?)^```", "".join(page.read_text("utf-8") for page in PAGES), re.M | re.S
    )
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


def test_every_link_leads_to_a_page_and_heading():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.is_file(), f"{page.name}: {name}"
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert anchor in ("", *anchors), f"{page.name}: {name}#{anchor}"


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


def test_the_sketches_have_no_problems(saved):
    for text in examples("sketch"):
        assert evoarena.check_map(saved("a.sketch", text)).problems == []


@pytest.mark.parametrize("text", examples("python"), ids=itertools.count())
def test_the_python_examples_run(saved, capsys, text):
    runpy.run_path(saved("example.py", text))
    assert capsys.readouterr().out


@pytest.mark.parametrize("name", ["library.py", "policy.py"])
def test_the_example_files_run(saved, capsys, monkeypatch, name):
    monkeypatch.setattr("sys.argv", [name])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    assert capsys.readouterr().out


def test_the_expectations_are_checked(saved):
    text = next(one for one in examples("expectations") if "red_wins" in one)
    result = evoarena.playtest("joust", mode="ctf", players=2, game_hours=1, expect=saved("a.toml", text))
    assert {"red_wins: 45-55%", "flag-run: none"} < {one.expectation for one in result.checks}


def test_the_tutorial_finds_the_flaw_and_passes_once_it_is_mended(saved):
    def shape(text):
        return re.sub(r"-?[\d.]*\d", "0", text).replace("\\", "/")

    steps = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.M | re.S)
    for kind, text in steps:
        if kind == "shell":
            answer = call(*shlex.split(text)[1:], code=int("pitfall" in text and "--expect" in text)).stdout
        elif kind == "output":
            assert shape(text) in shape(answer)
        else:
            saved({"expectations": "expect.toml", "sketch": "mended.sketch"}[kind], text)
    assert 'tests="3" failures="0" errors="0" skipped="0"' in Path("results.xml").read_text()
