"""`repair` as its users run it. The budget is in game time, so these repeat exactly."""

import re
import shutil
from pathlib import Path

import pytest
from cli.command_line import as_json, call
from sandbox import FLAG_LEGEND

import evoarena

QUICK = {"game_hours": 6, "evolve": False}
PLANKS = "cell = 96\nS..R..___..R..S\n......_._......\n.......A.......\n......___......\nS.....___.....S\n"


@pytest.fixture(scope="module")
def planks(tmp_path_factory):
    (path := tmp_path_factory.mktemp("planks") / "planks.sketch").write_text(PLANKS)
    result = evoarena.playtest(path, game_hours=25, out=path.with_name("run"))
    assert [one.kind for one in result.findings] == ["deadly-fall"]
    return result


def test_a_playtest_without_findings_has_nothing_to_repair():
    evoarena.playtest("duel", game_hours=1, evolve=False, out="run")
    assert "nothing to repair" in call("repair", "run", "--out", "new.sketch").stdout
    assert not Path("new.sketch").exists()


def test_a_map_that_has_changed_is_not_repaired():
    Path("a.sketch").write_text(PLANKS)
    evoarena.playtest("a.sketch", out="run", **QUICK)
    Path("a.sketch").write_text(PLANKS.replace("A", "a"))
    assert "has changed since" in call("repair", "run", "--out", "new.sketch", code=2).stderr
    Path("a.sketch").unlink()
    assert "name it with --map" in call("repair", "run", "--out", "new.sketch", code=2).stderr
    assert sorted(one.name for one in Path().rglob("*") if "repair" in one.name or "new" in one.name) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out new.map", "is a .sketch file"),
        ("--out taken.sketch", "exists already"),
        ("--pin railgun", "no such place"),
    ],
)
def test_bad_input_is_refused_before_any_match(planks, options, message):
    Path("taken.sketch").write_text("mine")
    assert message in call("repair", planks.folder, *options.split(), code=2).stderr
    assert Path("taken.sketch").read_text() == "mine"


@pytest.mark.slow
def test_an_interrupted_repair_resumes_and_another_playtest_finds_the_fall_gone(planks):
    def interrupt(progress):
        if progress.doing != "trying a change":
            raise KeyboardInterrupt

    shutil.copytree(planks.folder, "run")
    with pytest.raises(KeyboardInterrupt):
        evoarena.repair("run", out="new.sketch", game_hours=200, progress=interrupt)
    assert not Path("new.sketch").exists()
    result = as_json("resume", "run/repair-1")
    (made,) = result["repairs"]
    assert (made["kind"], made["after"] < 0.1 < made["before"]) == ("deadly-fall", True)
    assert "rail" in made["change"]
    assert made["change"] in re.sub("<[^>]*>", "", Path(result["report"]).read_text("utf-8"))
    assert planks.folder.with_name("planks.sketch").read_text() == PLANKS
    rows = Path(result["file"]).read_text().splitlines()[-5:]
    assert rows == [row[::-1] for row in rows]
    assert evoarena.playtest("new.sketch", seed=7, **QUICK).findings == []


@pytest.mark.slow
def test_without_the_budget_to_verify_a_change_it_writes_no_map():
    Path("hall.sketch").write_text(FLAG_LEGEND + "U" + "." * 21 + "u\n.FRA" + "." * 17 + "f.\n" + "." * 23)
    evoarena.playtest("hall.sketch", mode="ctf", players=2, game_hours=1, evolve=False, out="run")
    result = evoarena.repair("run", out="new.sketch", game_hours=1)
    assert (result.file, Path("new.sketch").exists()) == (None, False)
    assert "uneven-sides" in [one.kind for one in result.unrepaired]
