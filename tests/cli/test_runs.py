import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from cli.command_line import EVOARENA, SMALL, as_json, call

from evoarena import InputError, open_run
from evoarena.search.store import RunStore

EVOLVE = ["evolve", "deathmatch", *SMALL]


@pytest.mark.slow
def test_a_run_prints_a_tree_its_strength_and_its_place_and_the_champion_can_be_used():
    done = call(*EVOLVE, "--generations", 2)
    run = Path("runs", "deathmatch-duel-1")
    assert "generation 1/2" in done.stderr
    assert "native: score 0." in done.stdout
    assert "95% interval" in done.stdout
    assert f"Run: {run}" in done.stdout
    shown = as_json("show", run)
    assert shown == as_json("show", run / "champion.bot")
    assert "".join(shown["text"].split()) in "".join(done.stdout.split())
    assert as_json("play", run, "hunter")["players"][0]["bot"] == str(run)
    assert as_json(*EVOLVE, "--generations", 1)["run"] == str(Path("runs", "deathmatch-duel-2"))


@pytest.mark.slow
def test_the_digest_follows_from_the_seed_and_not_from_the_workers():
    digests = [
        as_json(*EVOLVE, "--generations", 3, "--seed", seed, "--workers", workers)["digest"]
        for seed, workers in [(1, 1), (1, 3), (2, 3)]
    ]
    assert digests[0] == digests[1] != digests[2]


def generations_done(folder):
    try:
        with RunStore.open(Path(folder)) as store:
            return store.generations_done()
    except InputError:
        return 0


def stop_after(generation, how, *arguments):
    with subprocess.Popen(
        [*EVOARENA, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        while generations_done("broken run") < generation and process.poll() is None:
            time.sleep(0.005)
        how(process)
        return process.communicate()[1], process.returncode


def interrupt(process):
    process.send_signal(signal.SIGINT)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_after_ctrl_c_and_kill_9_a_run_resumes_to_the_digest_of_an_unbroken_one():
    arguments = [*EVOLVE, "--generations", "60"]
    unbroken = as_json(*arguments)
    message, code = stop_after(3, interrupt, *arguments, "--out", "broken run")
    assert code == 130
    assert message.endswith("Go on with: evoarena resume 'broken run'\n")
    assert "no champion yet" in call("show", "broken run", code=2).stderr
    for generation in (10, 20):
        assert stop_after(generation, subprocess.Popen.kill, "resume", "broken run")[1] == -signal.SIGKILL
    resumed = as_json("resume", "broken run", "--no-report")
    assert (resumed["digest"], resumed["text"], resumed["generations"]) == (
        unbroken["digest"],
        unbroken["text"],
        60,
    )


def test_a_run_holds_all_it_needs_and_goes_further_as_if_it_had_never_stopped():
    Path("in").mkdir()
    Path("in/yard.sketch").write_text("S..R..\n..#...\n.A...S")
    Path("in/fast.toml").write_text("extends = 'openarena'\nmovement.speed = 400")
    Path("in/foe.bot").write_text("wanderAround(1)")
    Path("in/x.toml").write_text("map = 'yard.sketch'\nrules = 'fast.toml'\nmatch.opponent = 'foe.bot'")
    unbroken = as_json("evolve", "in/x.toml", *SMALL, "--generations", 4)
    call("evolve", "in/x.toml", *SMALL, "--generations", 2, "--out", "short")
    shutil.rmtree("in")
    Path("short").rename("moved")
    further = as_json("resume", "moved", "--generations", 4, "--no-report")
    assert (further["digest"], further["opponent"]) == (unbroken["digest"], "foe.bot")
    assert Path(further["champion"]).read_text() == Path(unbroken["champion"]).read_text()


def test_neither_an_existing_run_nor_its_edited_champion_is_overwritten():
    champion = Path(as_json(*EVOLVE, "--generations", 1, "--out", "run")["champion"])
    champion.write_text(champion.read_text() + "# mine")
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    assert "already holds a run" in call(*EVOLVE, "--out", "run", code=2).stderr
    call("resume", "run", "--no-report")
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


@pytest.mark.slow
def test_the_file_from_init_is_the_preset_and_is_not_overwritten():
    call("init", "thesis.toml", "--preset", "kadlec-deathmatch")
    runs = [
        as_json("evolve", name, *SMALL, "--generations", 2) for name in ("thesis.toml", "kadlec-deathmatch")
    ]
    assert runs[0]["digest"] == runs[1]["digest"]
    assert "Give another name" in call("init", "thesis.toml", code=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evolve deathmach", "Did you mean 'deathmatch'"),
        ("evolve deathmatch --map dual", "Did you mean 'duel'"),
        ("evolve deathmatch --map cut.bsp", "cut.bsp"),
        ("evolve deathmatch --map empty.sketch", "spawn"),
        ("evolve deathmatch --set popultion=5", "Did you mean 'population'"),
        ("evolve deathmatch --set elite=500", "Lower elite or raise population"),
        ("evolve deathmatch --set fitness=frgs", "Did you mean 'frags'"),
        ("evolve deathmatch --set opponent=nobody.bot", "There is no bot 'nobody.bot'"),
        ("evolve deathmatch --set max_nodes=1", "has room for no rule"),
        ("evolve deathmatch --workers 0", "workers is 0"),
        ("resume nowhere", "nowhere"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, message, tmp_path, monkeypatch):
    Path("cut.bsp").write_bytes(b"IBSP\x2e\0\0\0\x90")
    Path("empty.sketch").write_text("....")
    monkeypatch.setenv("EVOARENA_CACHE", str(tmp_path / "cache"))
    assert message in call(*arguments.split(), code=2).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut.bsp", "empty.sketch"]


@pytest.mark.slow
@pytest.mark.openarena
def test_a_short_run_on_a_real_map_improves_its_population_and_beats_native():
    run = as_json(
        "evolve", "deathmatch", "--map", "openarena:oa_dm1", "--generations", 6, "--set", "test_matches=200"
    )
    assert run["low"] > 0.5
    # The best of as many random lists beats native too, but their mean score stays within 0.05 of the first.
    scores = open_run(run["run"]).generations["mean_score"]
    assert scores[3:].mean() > scores[0] + 0.15
