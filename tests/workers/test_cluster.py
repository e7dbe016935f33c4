"""Real scheduler and worker processes."""

import operator
import os
import pickle
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import faults
import pytest
from cli.command_line import SMALL, as_json, call
from distributed import Client
from rig import Rig

import evoarena
from evoarena import InputError
from evoarena.contests.maps import load_place
from evoarena.search.workers import connection as link
from evoarena.search.workers import open_workers
from evoarena.search.workers.packing import packed
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match import series
from evoarena.sim.match.preparing import bake_map

TINY = {"population": 6, "seconds": 15, "generations": 2, "candidates": 2, "champion.matches": 2}
TINY |= {"test_matches": 8, "trials": 1}
TREES = {"pruning_matches": 2}


@pytest.fixture(scope="module")
def client(rig):
    with Client(rig.address, set_as_default=False) as connected:
        yield connected


def test_results_come_in_order_from_every_worker_and_the_users_client_stays_open(client):
    with open_workers(None, client) as cluster:
        assert cluster.count == 3
        assert list(cluster.map(operator.neg, range(5000))) == list(range(0, -5000, -1))
        assert list(cluster.map(abs, [])) == []
        with pytest.raises(ZeroDivisionError):
            list(cluster.map(partial(operator.truediv, 1), [1, 0]))
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("deathmatch", TREES | {"more_maps": ["training"], "yardsticks": ["native"]}),
        ("deathmatch", TREES | {"coevolve": True, "sample": 2}),
        ("deathmatch-joint", TREES | {"neat.population": 6}),
        ("team", {"scheme": "both"}),
        ("dodge", {}),
    ],
)
def test_a_run_has_the_digest_that_threads_give(client, tmp_path, preset, changes):
    run = partial(evoarena.evolve, preset, changes=TINY | changes, report=False)
    assert run(out=tmp_path / "far", scheduler=client).digest == run(out=tmp_path / "near").digest


@pytest.mark.slow
def test_a_playtest_and_a_ranking_are_those_that_threads_give(client, tmp_path):
    playtest = partial(evoarena.playtest, "pitfall", game_hours=1)
    far, near = playtest(out=tmp_path / "far", scheduler=client), playtest(out=tmp_path / "near")
    assert (far.measures, far.undecided) == (near.measures, near.undecided)
    rank = partial(evoarena.rank, ["hunter", "native", "flag-runner"], matches=4, seconds=20)
    assert rank(scheduler=client) == rank()


@pytest.mark.slow
def test_a_sweep_goes_side_by_side_to_the_same_digest(rig, tmp_path):
    sweep = "evolve", "deathmatch", *SMALL, "--generations", 2, "--set", "sweep.seeds=3"
    far = tmp_path / "weit entfernt é"
    as_json(*sweep, "--out", far, "--scheduler", rig.address)
    further = call("resume", far, "--generations", 3, "--no-report", "--scheduler", rig.address, "--json")
    assert "Run 3 of 3" in further.stderr
    assert as_json(*sweep, "--generations", 3, "--out", tmp_path / "near")["digest"] in further.stdout


def test_an_arena_is_sent_once_and_no_worker_bakes_it(rig, client):
    def parcels():
        return {one["key"] for one in client.get_task_stream() if one["key"].startswith("parcel")}

    before = parcels()
    played = evoarena.play(["hunter", "native"], map="joust", seconds=10, matches=200, scheduler=client)
    assert played.digest == evoarena.play(["hunter", "native"], map="joust", seconds=10, matches=200).digest
    assert len(parcels() - before) == 1
    assert not list(rig.folder.glob("*/cache/graphs"))


def test_a_batch_leaves_its_stage_out_until_that_changes():
    baked_map = bake_map(*load_place("duel", None), Mode.DEATHMATCH)
    batch, parcels = packed([baked_map, baked_map])
    assert len(batch) < 200
    assert packed(baked_map)[1] == parcels
    baked_map.name_points(["PLACE_AT_100_100_0"])
    (parcel,) = packed(baked_map)[1].values()
    assert pickle.loads(parcel).constants_for(None) == baked_map.constants_for(None)
    assert "PLACE_AT_100_100_0" in baked_map.spots


def test_a_tree_from_another_process_hashes_as_one_from_this():
    script = "import evoarena, pickle; print(pickle.dumps(evoarena.load_bot('flag-runner')).hex())"
    sent = pickle.loads(bytes.fromhex(subprocess.check_output([sys.executable, "-c", script], text=True)))
    assert sent in {evoarena.load_bot("flag-runner")}


def test_a_worker_of_another_release_is_refused_by_name_whenever_it_joins(tmp_path, monkeypatch):
    other = shutil.copytree(Path(evoarena.__file__).parent, tmp_path / "other" / "evoarena")
    with (other / "sim/engine/damage.py").open("a") as file:
        file.write("# changed\n")
    with Rig(tmp_path) as rig, Client(rig.address, set_as_default=False) as client:
        monkeypatch.setattr(link, "_FIRST_WORKER", 0.5)
        with pytest.raises(InputError, match=f"has no workers. Start one with: dask worker {rig.address}"):
            open_workers(None, rig.address)
        with open_workers(None, client) as cluster:
            rig.add_workers("stale", PYTHONPATH=str(other.parent))
            with pytest.raises(InputError, match="The worker stale at tcp"):
                list(cluster.map(abs, [1]))
        with pytest.raises(InputError, match="The worker stale at tcp"):
            open_workers(None, rig.address)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("openssl"), reason="OpenSSL is not installed")
def test_tls_comes_through_dasks_own_settings(tmp_path):
    pem = tmp_path / "both.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    subprocess.run([*request.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    keys = "TLS__CA_FILE", *(f"TLS__{role}__CERT" for role in ("CLIENT", "SCHEDULER", "WORKER"))
    settings = {f"DASK_DISTRIBUTED__COMM__{key}": str(pem) for key in keys}
    settings["DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION"] = "true"
    with Rig(tmp_path, **settings) as rig:
        rig.add_workers("one")
        assert rig.address.startswith("tls://")
        play = "play", "hunter", "native", "--scheduler", rig.address
        assert as_json(*play, env=os.environ | settings)["digest"] == evoarena.play(play[1:3]).digest
        assert "TLS" in call(*play, code=2).stderr


@pytest.mark.slow
def test_a_scheduler_that_does_not_answer_is_named_before_any_folder_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        errors = call("evolve", "dodge", "--scheduler", address, "--out", tmp_path / "run", code=2).stderr
    assert f"No scheduler answers at {address}" in errors
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"scheduler": " "}, "is empty"),
        ({"scheduler": "carrier-pigeon://127.0.0.1:1"}, "such as tcp://HOST:8786"),
        ({"scheduler": 8786}, "must be an address"),
        ({"scheduler": "tcp://127.0.0.1:1", "workers": 2}, "Give only one"),
    ],
)
def test_what_is_no_scheduler_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        evoarena.compare("hunter", "native", **options)


def test_a_match_that_fails_names_its_bots_and_seed(monkeypatch):
    def broken(*_):
        raise IndexError

    monkeypatch.setattr(series, "native", lambda _: broken)
    bots = [replace(evoarena.load_bot("flag-runner"), name="Ada"), "native"]
    with pytest.raises(InputError, match=r"(?s)on duel with the seed \d+ failed.*# Ada.*tree =.*# native"):
        evoarena.play(bots)


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    with closing(faults.Trial(tmp_path_factory.mktemp("faults"), faults.JOBS["GP"])) as made:
        yield made


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        partial(faults.killed, kills=3),
        faults.two_processes,
        partial(faults.damaged_caches, shelves=["graphs"]),
        faults.workers_killed,
        faults.scheduler_killed,
    ],
)
def test_a_sample_of_the_fault_campaign_ends_in_the_unbroken_digest(trial, fault):
    fault(trial)  # it raises otherwise
    assert trial.generations() == 30
