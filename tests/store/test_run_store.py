import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import numpy as np
import pytest

from evoarena.common.errors import InputError
from evoarena.search.store import Generation, Phase, RunStore, Summary

MAP = Random(0).randbytes(20_000)


def generation(number, trials=2):
    statistics = {"frags": np.random.default_rng(0).random((2, trials)), "deaths": np.zeros((2, trials))}
    summary = Summary(number, 2.5, 1.0, 0.25, "abc")
    return Generation(summary, ["a + 0", {"b": [1]}], ["a", {"b": [1]}], [1, 2], [2.5, -0.5], statistics)


def make_run(folder):
    with RunStore.create(folder, {"map": MAP}) as store:
        store.open_search(5, {"next": 1})
        store.add_generation(generation(1), {"next": 2})
    return folder


@pytest.fixture
def run(tmp_path):
    return make_run(tmp_path / "runs #1?" / "d\u00fcel 100%")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "run.sqlite")) as connection, connection:
        connection.execute(statement)


def test_what_was_stored_comes_back(run):
    with RunStore.open(run) as store:
        assert (store.attachment_names(), store.attachment("map")) == (["map"], MAP)
        assert (store.total(), store.optimiser_state(), store.generations_done()) == (5, {"next": 2}, 1)
        assert store.versions().keys() == {
            "evoarena",
            "release",
            "python",
            "platform",
            "numpy",
            "numba",
            "cmaes",
        }
        assert list(store.summaries()) == [(1, 2.5, 1.0, 0.25, "abc")]
        (stored,) = store.generations()
        np.testing.assert_equal(vars(stored), vars(generation(1)))


def test_reopening_the_search_drops_the_phases(run):
    with RunStore.open(run, write=True) as store:
        store.add_phase(Phase("test", {"fitness": 1.5}, {"frags": np.array([1.0, 2.0])}, "def"))
        assert store.phase("test").statistics["frags"].tolist() == [1, 2]
        store.open_search(9, {"next": 2})
        assert (store.phase("test"), store.total(), store.generations_done()) == (None, 9, 1)


def test_a_generation_is_saved_with_its_state_or_not_at_all(run):
    with RunStore.open(run, write=True) as store:
        with pytest.raises(TypeError):
            store.add_generation(generation(2), object())
        assert (store.generations_done(), store.optimiser_state()) == (1, {"next": 2})


def test_an_empty_folder_will_do(tmp_path):
    assert (make_run(tmp_path) / "run.sqlite").is_file()


def test_creating_overwrites_nothing(run):
    before = contents(run)
    for place, message in [
        (run, "already holds a run"),
        (run.parent, "is not empty"),
        (run / "run.sqlite", "is a file"),
        (run / "run.sqlite" / "inner", "cannot be used"),
    ]:
        with pytest.raises(InputError, match=message):
            RunStore.create(place, {})
    assert contents(run) == before
    assert list(run.parent.iterdir()) == [run]


def test_a_writer_keeps_out_writers_but_not_readers_until_it_is_killed(run):
    script = (
        "import pathlib, sys; from evoarena.search.store import RunStore;"
        "store = RunStore.open(pathlib.Path(sys.argv[1]), write=True); print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, run]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        with pytest.raises(InputError, match="another process is working on this run"):
            RunStore.open(run, write=True)
        with RunStore.open(run) as reader:
            assert reader.generations_done() == 1
        writer.kill()
    RunStore.open(run, write=True).close()


def test_a_reader_in_mid_history_does_not_hold_up_the_writer(run):
    with RunStore.open(run, write=True) as writer, RunStore.open(run) as reader:
        writer.add_generation(generation(2), None)
        history = reader.generations()
        next(history)
        writer.add_generation(generation(3), None)
        assert reader.generations_done() == 3


def test_a_reader_cannot_write(run):
    with RunStore.open(run) as reader, pytest.raises(InputError):
        reader.add_generation(generation(2), None)


@contextmanager
def write_protected(folder):
    """Permissions do not bind root, so root takes on another user's identity meanwhile."""
    user = os.geteuid()
    for path in (*folder.iterdir(), folder):
        path.chmod(0o555)
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_read_only_folder_can_be_read_and_refuses_writing_with_the_remedy():
    with tempfile.TemporaryDirectory() as name, write_protected(run := make_run(Path(name))):
        with RunStore.open(run) as store:
            assert store.attachment("map") == MAP
        with pytest.raises(InputError, match="a folder that you may read and write"):
            RunStore.open(run, write=True)
        with pytest.raises(InputError, match="a folder that you may read and write"):
            RunStore.create(run / "new", {})


def test_a_full_disk_loses_nothing_that_was_saved(run, monkeypatch):
    def connect_without_room(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect_without_room)
        with RunStore.open(run, write=True) as store, pytest.raises(InputError, match="the disk is full"):
            store.add_generation(generation(2, trials=5000), {"next": 3})
        with pytest.raises(InputError, match="the disk is full"):
            RunStore.create(run.parent / "new", {})
    with RunStore.open(run, write=True) as store:
        assert (store.generations_done(), store.optimiser_state()) == (1, {"next": 2})
    make_run(run.parent / "new")


def test_a_newer_format_is_refused_untouched(run):
    execute(run, "PRAGMA user_version = 2")
    (run / ".evoarena.lock").unlink(missing_ok=True)
    before = contents(run)
    with pytest.raises(InputError, match=r"format version 2.*Upgrade"):
        RunStore.open(run, write=True)
    assert contents(run) == before


def test_a_folder_without_a_run_is_refused_untouched(tmp_path):
    with pytest.raises(InputError, match=r"has no run\.sqlite"):
        RunStore.open(tmp_path, write=True)
    assert not contents(tmp_path)


def test_another_programs_database_is_refused(tmp_path):
    execute(tmp_path, "CREATE TABLE generations (number)")
    with pytest.raises(InputError, match="not a run of evoarena"):
        RunStore.open(tmp_path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"some text\n" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(len(data) - 4096),
        lambda data: data.replace(MAP[-100:-90], bytes(10)),
    ],
    ids=["empty", "text", "cut short", "zeroed", "ten bytes of an attachment"],
)
@pytest.mark.parametrize("write", [False, True])
def test_damage_is_reported(run, damage, write):
    path = run / "run.sqlite"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="not a run of evoarena"), RunStore.open(run, write=write) as store:
        store.attachment("map")
