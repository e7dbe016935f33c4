"""The time and the peak memory of whole commands from an empty cache, and their pages' sizes. For Linux."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tables import heading, row

EIGHT = "native flag-runner " * 4
COMMANDS = [
    ("The first run, with compiling", "evolve deathmatch"),
    ("The second run", "evolve deathmatch"),
    ("On oa_dm1", "evolve deathmatch --map openarena:oa_dm1"),
    ("The thesis's deathmatch", "evolve kadlec-deathmatch"),
    ("The `ctf` preset", "evolve ctf"),
    ("The thesis's capture the flag", "evolve kadlec-ctf"),
    ("The `team` preset", "evolve team"),
    ("Mora's experiment", "evolve mora-cr-team"),
    ("The `dodge` preset", "evolve dodge"),
    ("The thesis's dodging", "evolve kadlec-dodge-1"),
    ("A warm start", "play hunter hunter --map openarena:oa_dm1 --seconds 1"),
]
REPORTS = ["deathmatch-oa_dm1-1", "ctf-joust-1", "team-foundry-1", "dodge-corridor-1"]
REPLAYS = {"openarena:oa_dm1": "deathmatch", "openarena:oasago2": "ctf"}


def measure(arguments: str, folder: str, is_own_cache: bool = True) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process."""
    command = [sys.executable, "-m", "evoarena", *arguments.split()]
    cache = {"EVOARENA_CACHE": folder} if is_own_cache else {}
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=os.environ | cache, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"evoarena {arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def megabytes_of(*parts: str) -> str:
    return f"{Path(*parts).stat().st_size / 1e6:.2f}"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        heading("What", "Command", "Seconds", "Peak MB")
        for title, arguments in COMMANDS:
            seconds, megabytes = measure(arguments, folder)
            row(title, f"`{arguments}`", f"{seconds:.1f}", f"{megabytes:.0f}")
        heading("Report of", "Seconds", "Peak MB", "MB of the page")
        for run in REPORTS:
            seconds, megabytes = measure(f"report runs/{run}", folder)
            row(run, f"{seconds:.1f}", f"{megabytes:.0f}", megabytes_of(folder, "runs", run, "report.html"))
        heading("Replay of 8 bots for 300 s", "MB")
        for name, mode in REPLAYS.items():
            measure(f"play {EIGHT} --map {name} --mode {mode} --seconds 300 --replay a.html", folder)
            row(name, megabytes_of(folder, "a.html"))


if __name__ == "__main__":
    main()
