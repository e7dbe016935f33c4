"""A user's program, and all that it starts, ends when its answers are no longer awaited."""

import os
import pickle
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from cli.command_line import EVOARENA, call
from rig import until

from evoarena.search.own_game import JudgeProgram

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the judge is a shell script")

# It never answers. It starts a child, one whose parent ends, and perhaps one that leaves its process group.
JUDGE = """
sleep 600 & echo $! >> started
(sleep 600 & echo $! >> started)
if [ -f detach ]; then "$1" -c 'import os, time; os.setsid(); time.sleep(600)' & echo $! >> started; fi
echo $$ >> started
touch ready
wait
"""
EVOLVE = "evolve", "game.toml", "--workers", "1", "--no-report"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVOARENA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("rig.PATIENCE", 60)
    Path("judge.sh").write_text(JUDGE)
    Path("game.toml").write_text(
        'brain = "own-parameters"\n[game]\ncommand = ["sh", "judge.sh", "{python}"]\n'
        'parameters = ["x: 0 to 1"]\ntimeout = 600'
    )


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def await_the_end_of(count):
    started = list(map(int, Path("started").read_text().split()))
    assert len(started) == count
    until(lambda: not any(map(is_running, started)), "the judge's processes to end")


def test_a_late_judge_leaves_nothing_running_and_its_command_was_shown_first():
    Path("detach").touch()
    shown, _, error = call(*EVOLVE, "--set", "timeout=3", code=2).stderr.partition("Error: ")
    assert "sh judge.sh '{python}'" in shown and "no answer in 3 s" in error
    await_the_end_of(4)


def test_a_program_travels_to_a_cluster_s_worker():
    assert pickle.loads(pickle.dumps(JudgeProgram(("game", "-q"), "there"))) == JudgeProgram(
        ("game", "-q"), "there"
    )


@pytest.mark.slow
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", -15), ("SIGKILL", -9)])
def test_an_interrupted_run_leaves_nothing_running(name, code):
    process = subprocess.Popen([*EVOARENA, *EVOLVE])
    try:
        until(Path("ready").exists, "the judge")
        process.send_signal(signal.Signals[name])
        assert process.wait(60) == code
    finally:
        process.kill()
    await_the_end_of(3)
