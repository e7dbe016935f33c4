"""Nothing that a user wrote or edited is replaced, unless they name it."""

from pathlib import Path

import pytest

import evoarena
from evoarena import InputError
from evoarena.common.ledger import FILE_NAME, save

TINY = {"population": 6, "generations": 1, "candidates": 3, "test_matches": 2, "champion.matches": 1}
TINY |= {"seconds": 10}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edit_all(folder):
    """Every file that a person could edit, with what it then holds."""
    paths = [one for one in Path(folder).rglob("*.*") if one.is_file() and one.suffix != ".sqlite"]
    for path in (paths := [one for one in paths if not one.name.startswith(".")]):
        path.write_bytes(path.read_bytes() + b"\n# mine\n")
    assert paths
    return {path: path.read_bytes() for path in paths}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("deathmatch", {"yardsticks": ["native"], "yardstick_matches": 2}),
        ("team", {"method": "nsga2", "objectives": ["frags", "-deaths"]}),
        ("team", {"scheme": "both", "method": "ga"}),
    ],
)
def test_taking_a_run_further_keeps_every_edited_file(preset, changes):
    evoarena.evolve(preset, out="run", changes=TINY | changes)
    edited = edit_all("run")
    run = evoarena.resume("run", generations=2)
    assert {path: path.read_bytes() for path in edited} == edited
    assert (run.champion_file.name, run.report.name) == ("champion-2.bot", "report-2.html")
    assert [evoarena.load_bot(one.file).brain for one in run.finalists] == [
        one.bot.brain for one in run.finalists
    ]
    assert evoarena.open_run("run").result.champion_file == run.champion_file


@pytest.mark.slow
def test_a_sweep_and_a_playtest_keep_every_edited_file():
    evoarena.sweep("deathmatch", out="all/sweep", changes=TINY | {"sweep.seeds": 2})
    evoarena.playtest("pitfall", out="all/playtest", game_hours=8, evolve=False)
    edited = edit_all("all")
    evoarena.resume_sweep("all/sweep", generations=2)
    evoarena.resume_playtest("all/playtest")
    assert {path: path.read_bytes() for path in edited} == edited


@pytest.mark.slow
def test_files_that_nobody_edited_are_renewed_under_their_own_names():
    first = evoarena.evolve(out="run", changes=TINY).champion_file.read_text()
    evoarena.resume("run", generations=2)
    assert Path("run/champion.bot").read_text() != first
    assert list(Path("run").rglob("*-2.*")) == []


def test_a_run_stands_for_its_edited_champion_and_keeps_its_conditions(caplog):
    evoarena.evolve(out="run", changes=TINY | {"map": "training", "aim": 0.2}, report=False)
    Path("run/champion.bot").write_text("wanderAround(0.25)")
    assert evoarena.resume("run", report=False).champion_file.read_text() == "wanderAround(0.25)"
    bot = evoarena.load_bot("run")
    assert (bot.text, bot.skill.aim, bot.home.map) == ("wanderAround(0.25)", 0.2, "training")
    assert "not the champion as it was tested" in caplog.text


@pytest.mark.slow
def test_a_report_of_several_runs_replaces_only_its_own_earlier_page():
    for seed, name in enumerate("abc"):
        evoarena.evolve(out=name, changes=TINY | {"seed": seed}, report=False)
    Path("report.html").write_text("mine")
    assert evoarena.report(["a", "b"]).report.name == "report-2.html"
    assert evoarena.report(["a", "c"]).report.name == "report-3.html"
    evoarena.resume("a", generations=2, report=False)
    assert evoarena.report(["b", "a"]).report.name == "report-2.html"
    assert Path("report.html").read_text() == "mine"


def test_a_second_champion_does_not_replace_the_export_of_the_first():
    for seed, name in enumerate("ab"):
        evoarena.evolve(out=name, changes=TINY | {"seed": seed, "aim": seed}, report=False)
    first = {path: path.read_bytes() for path in evoarena.export("a/champion.bot", "lua")}
    with pytest.raises(InputError, match=r"from the export of another bot.*--overwrite"):
        evoarena.export("b/champion.bot", "lua")
    assert {path: path.read_bytes() for path in first} == first
    Path("a/champion.bot").write_text("wanderAround(0.25)")
    assert "0.25" in evoarena.export("a/champion.bot", "lua")[0].read_text()


@pytest.mark.parametrize("ledger", ["", "[1]", '{"files": 3}', '{"stand_ins": {"a.txt": "../b.txt"}}'])
def test_a_damaged_ledger_vouches_for_nothing(ledger):
    save(Path("a.txt"), "first")
    Path(FILE_NAME).write_text(ledger)
    assert save(Path("a.txt"), "second") == Path("a-2.txt")
    assert Path("a.txt").read_text() == "first"
