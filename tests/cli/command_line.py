"""Running the real command in a process of its own."""

import json
import subprocess
import sys

EVOARENA = [sys.executable, "-m", "evoarena"]

# Makes a run take a moment.
SMALL = ["--population", "12", *(["--set", "seconds=20", "--set", "trials=2", "--set", "candidates=4"])]
SMALL += ["--set", "champion.matches=2", "--set", "pruning_matches=4", "--set", "test_matches=20"]
SMALL += ["--no-report"]


def call(*arguments, code=0, **options):
    done = subprocess.run([*EVOARENA, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def as_json(*arguments, **options):
    return json.loads(call(*arguments, "--json", **options).stdout)
