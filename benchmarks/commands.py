"""The time and the peak memory of whole commands, starting from an empty cache. For Linux."""

import os
import subprocess
import sys
import tempfile
import time

COMMANDS = [
    ("The first run, with compiling", "evolve deathmatch"),
    ("The second run", "evolve deathmatch"),
    ("The first run on oa_dm1", "evolve deathmatch --map openarena:oa_dm1"),
    ("The thesis's experiment", "evolve kadlec-deathmatch"),
    ("As many matches, none shared", "play hunter hunter --map training --no-strafe --matches 12000"),
    ("The `ctf` preset", "evolve ctf"),
    ("The thesis's capture the flag", "evolve kadlec-ctf"),
    ("The `team` preset", "evolve team"),
    ("Mora's experiment", "evolve mora-cr-team"),
    ("As one endless match", "evolve mora-cr-team --set endless=true"),
    ("With teams of four", "evolve mora-cr-team --set team_size=4"),
    ("The first dodger, with compiling", "evolve dodge"),
    ("The thesis's dodging", "evolve kadlec-dodge-1"),
    ("A warm start", "play hunter hunter --map openarena:oa_dm1 --seconds 1"),
]


def measure(arguments: str, folder: str) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process."""
    command = [sys.executable, "-m", "evoarena", *arguments.split()]
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | {"EVOARENA_CACHE": folder}, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"evoarena {arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    print("| What | Command | Seconds | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for title, arguments in COMMANDS:
            seconds, megabytes = measure(arguments, folder)
            print(f"| {title} | `{arguments}` | {seconds:.1f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
