"""Running the real command in a process of its own."""

import json
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

EVOARENA = [sys.executable, "-m", "evoarena"]

# Makes a run take a moment.
SMALL = ["--population", "12", *(["--set", "seconds=20", "--set", "trials=2", "--set", "candidates=4"])]
SMALL += ["--set", "champion.matches=2", "--set", "pruning_matches=4", "--set", "test_matches=20"]
SMALL += ["--no-report"]


# Importing takes longer than most commands do, so their processes are forked from one that has done it.
_IMPORTED = [
    "cli",
    "papers.reproducing",
    "playtesting.running",
    "contests.ranking",
    "evolving.reporting.single",
    "compiled.build",
]
_CAN_FORK = sys.platform == "linux"
if _CAN_FORK:
    _FORKING = multiprocessing.get_context("forkserver")
    _FORKING.set_forkserver_preload([f"evoarena.{name}" for name in _IMPORTED])


def _main(words, environment, cwd, outputs):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    for number, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = ["evoarena", *words]
    runpy.run_module("evoarena", run_name="__main__")


def _forked(words, cwd="."):
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "out"), Path(folder, "err")
        process = _FORKING.Process(target=_main, args=(words, dict(os.environ), Path(cwd).resolve(), outputs))
        process.start()
        process.join()
        return subprocess.CompletedProcess(words, process.exitcode, *(path.read_text() for path in outputs))


def call(*arguments, code=0, **options):
    """Any option but `cwd` gives it a new interpreter."""
    words = list(map(str, arguments))
    if _CAN_FORK and options.keys() <= {"cwd"}:
        done = _forked(words, **options)
    else:
        done = subprocess.run([*EVOARENA, *words], capture_output=True, text=True, **options)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def as_json(*arguments, **options):
    return json.loads(call(*arguments, "--json", **options).stdout)
