"""What each format version stored still opens. The folders beside this file are never made again.

The team was evolved by the GA, since CMA-ES goes further only on the kind of machine that began it.
"""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

import evoarena
from evoarena.common.release import release
from evoarena.evolving.experiment import load_experiment
from evoarena.search.store import FILE_NAME, RunStore
from evoarena.search.store.database import FORMAT_VERSION
from evoarena.sim.maps import load_level
from evoarena.sim.rules import load_rules

VERSIONS = [Path(__file__).with_name(f"version-{number + 1}") for number in range(FORMAT_VERSION)]
RUNS = ["deathmatch", "team", "dodge", "deathmatch-joint"]


@pytest.fixture(params=VERSIONS, ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


@pytest.fixture
def second(tmp_path):
    """What only version 2 of the formats can hold."""
    return shutil.copytree(Path(__file__).with_name("version-2"), tmp_path / "second")


def edit(run, table, name, change):
    with closing(sqlite3.connect(run / FILE_NAME)) as connection, connection:
        ((data,),) = connection.execute(f"SELECT data FROM {table} WHERE name = ?", [name])
        change(content := json.loads(zlib.decompress(data)))
        connection.execute(
            f"REPLACE INTO {table} VALUES (?, ?)", (name, zlib.compress(json.dumps(content).encode()))
        )


def as_if_from_another_engine(run):
    """Its matches were played with other health than they would be now."""
    edit(run, "notes", "versions", lambda versions: versions.update(release="0.0.1"))
    edit(run, "attachments", "rules", lambda rules: rules["health"].update(at_spawn=60))


@pytest.mark.parametrize("name", RUNS)
def test_a_run_gives_its_champion_and_goes_further(stored, name):
    champion = evoarena.load_bot(stored / f"{name}.bot")
    opened = evoarena.resume(stored / name, report=False)
    assert (opened.champion.brain, opened.champion.dodger) == (champion.brain, champion.dodger)
    assert f"({opened.digest[:12]})" in (stored / f"{name}.bot").read_text()
    assert evoarena.resume(stored / name, generations=3, report=False).generations == 3


def test_a_sweep_a_playtest_an_experiment_and_rules_open(stored):
    assert evoarena.resume_sweep(stored / "sweep", report=False).seeds == [1, 2]
    playtest = evoarena.resume_playtest(stored / "playtest")
    assert playtest.game_hours > 1
    assert playtest.report.exists()
    assert load_experiment(str(stored / "experiment.toml"), {}).settings.search.population == 37
    assert load_rules(str(stored / "rules.toml")).weapons["railgun"].damage == 80


@pytest.mark.parametrize("name", ["rule-list", "fights"])
def test_a_run_of_rule_lists_gives_its_champion_and_goes_further(second, name):
    champion, opened = evoarena.load_bot(second / f"{name}.bot"), evoarena.resume(second / name, report=False)
    assert (opened.champion.brain, opened.champion.dodger) == (champion.brain, champion.dodger)
    assert evoarena.resume(second / name, generations=4, report=False).generations == 4


def test_a_playtest_keeps_its_places_and_causes_and_a_list_of_edits_applies(second):
    [fall] = evoarena.resume_playtest(second / "playtest").findings
    assert (fall.place, "missed a jump" in fall.cause) == ("the pit by the heavy armour", True)
    edited = load_level(str(second / "pitfall.edits"))
    [armour] = (one for one in edited.entities if one.classname == "item_armor_body")
    assert tuple(armour.origin) == (912, 528, 16)


def test_a_run_keeps_the_visibility_table_of_a_compiled_map(second):
    run = second / "compiled-map"
    visibility = evoarena.load_bot(run).home.level.visibility
    assert (visibility.rows[:, 0].tolist(), len(visibility.splits)) == ([0b011, 0b010, 0b100], 2)
    assert evoarena.resume(run, generations=2, report=False).generations == 2


def test_a_tuned_bot_of_the_game_opens(stored):
    text = str(evoarena.load_bot(stored / "game.bot"))
    assert all(part in text for part in ("Ada at skill 4", "camping = 0.25", "use_railgun = 400"))


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_a_run_of_an_engine_that_plays_differently_goes_on_in_a_new_era(stored, name):
    as_if_from_another_engine(stored / name)
    assert evoarena.resume(stored / name, generations=4, report=False).generations == 4
    assert evoarena.open_run(stored / name).generations["era"].tolist() == [1, 1, 2, 2]
    with RunStore.open(stored / name) as store:
        assert store.eras()[1].cause == f"evoarena {release()} has replaced 0.0.1"


@pytest.mark.slow
def test_a_report_shows_where_scores_stop_being_comparable_and_promises_no_digest(stored):
    as_if_from_another_engine(stored / "deathmatch")
    run = evoarena.resume(stored / "deathmatch", generations=3)
    assert "Scores up to generation 2 cannot be compared with later ones: evoarena" in run.report.read_text()
    assert run.digest not in run.report.read_text()
    assert "play changed" in (run.folder / "report-files/fitness.svg").read_text()


def test_a_dodger_stands_beside_its_baselines_as_it_plays_now(stored):
    as_if_from_another_engine(stored / "dodge")
    old = evoarena.open_run(stored / "dodge").result
    shutil.copytree(stored / "dodge", stored / "again")
    with closing(sqlite3.connect(stored / "again" / FILE_NAME)) as connection, connection:
        connection.execute("DELETE FROM phases WHERE name = 'test'")
    again = evoarena.resume(stored / "again", report=False)
    assert again.champion.dodger == old.champion.dodger
    assert old.baselines["champion"] == again.statistics != old.statistics


def test_a_run_of_another_release_that_plays_alike_ends_as_an_unbroken_one(tmp_path):
    tiny = {"population": 4, "generations": 1, "seconds": 20, "candidates": 1, "test_matches": 2}
    run = evoarena.evolve("kadlec-deathmatch", out=tmp_path / "old", changes=tiny, report=False).folder
    edit(run, "notes", "versions", lambda versions: versions.update(release="0.0.1"))
    with RunStore.open(run) as store:
        assert store.is_from_another_release
        assert store.what_changed() == f"evoarena {release()} has replaced 0.0.1"
    whole = evoarena.evolve(
        "kadlec-deathmatch", out=tmp_path / "whole", changes=tiny | {"generations": 2}, report=False
    )
    assert evoarena.resume(run, generations=2, report=False).digest == whole.digest
    assert evoarena.open_run(run).generations["era"].tolist() == [1, 1]


@pytest.mark.slow
def test_a_playtest_that_another_release_began_uses_none_of_its_matches(tmp_path, caplog, monkeypatch):
    def stop(progress):
        if progress.done > 0.3:
            raise KeyboardInterrupt

    given, old = {"game_hours": 8, "evolve": False}, tmp_path / "old"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("evoarena.playtesting.playtester.release", lambda: "0.0.1")
        patch.setattr("evoarena.playtesting.playtester.MATCH_SECONDS", 30.0)
        evoarena.playtest("pitfall", out=old, progress=stop, **given)
    edit(old, "notes", "versions", lambda versions: versions.update(release="0.0.1"))
    resumed, whole = (
        evoarena.resume_playtest(old),
        evoarena.playtest("pitfall", out=tmp_path / "new", **given),
    )
    assert (resumed.measures, resumed.game_hours) == (whole.measures, whole.game_hours)
    assert "its matches are played anew" in caplog.text


@pytest.mark.parametrize("remark", ["", "# mine\n"])
def test_an_old_champion_file_is_replaced_only_if_nobody_has_edited_it(stored, remark):
    file, text = stored / "deathmatch/champion.bot", (stored / "deathmatch.bot").read_text() + remark
    file.write_text(text)
    assert evoarena.load_bot(file).home.map == "duel"
    run = evoarena.resume(file.parent, generations=3, report=False)
    assert (file.read_text() == text, run.champion_file == file) == (bool(remark), not remark)
    assert evoarena.load_bot(run.champion_file).brain == run.champion.brain
