"""The speed of `play` on other maps than that of `bench`, and how well commands use the cores. For Linux."""

import os
import subprocess
import sys
import tempfile
import time

from tables import heading, parser_for, row

import evoarena
from evoarena.common.cores import usable_cores
from evoarena.games.openarena.timing import time_match

MAPS = ["oa_dm1", "aggressor", "oa_dm4", "kaos2", "wrackdm17", "oa_dm3", "oasago2", "oa_bases3", "hydronex2"]
PLAYERS = 4
MATCHES = 1000
SERVER_SECONDS = 600


def maps(_):
    """One call of `play` on one thread, which starts without routes, between two timings of the server."""
    heading("Map", "The server's game-seconds per CPU-second", "evoarena's", "Ratio")
    for name in MAPS:
        bots, place = ["native"] * PLAYERS, f"openarena:{name}"
        evoarena.play(bots, map=place, seconds=1)  # bake it
        theirs, start = server_seconds(name), time.process_time()
        ours = evoarena.play(bots, map=place, matches=MATCHES, workers=1).game_seconds
        ours /= time.process_time() - start
        theirs = 2 * SERVER_SECONDS / (theirs + server_seconds(name))
        row(name, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ours / theirs:.0f}")


def server_seconds(name):
    return time_match(name, PLAYERS, 1 + SERVER_SECONDS) - time_match(name, PLAYERS, 1)


def used_by(arguments, **environment):
    """The seconds on the clock, the cores that were busy, and the peak megabytes of the largest process."""
    command = [sys.executable, "-m", "evoarena", *arguments.split()]
    with tempfile.TemporaryDirectory() as folder:
        start, quiet = time.perf_counter(), {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"evoarena {arguments} failed")
    seconds = time.perf_counter() - start
    return seconds, (usage.ru_utime + usage.ru_stime) / seconds, usage.ru_maxrss / 1024


def commands(_):
    heading("Command", "Seconds", f"Busy cores, of {usable_cores()}", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for note, arguments in [
            (", with an empty cache", "play hunter hunter --seconds 1"),
            ("", "play hunter hunter --seconds 5 --matches 30000"),
            ("", "play hunter hunter --seconds 5 --matches 300000"),
            ("", "evolve deathmatch --no-report"),
            ("", "evolve deathmatch --no-report --set sweep.seeds=2"),
        ]:
            seconds, cores, megabytes = used_by(arguments, EVOARENA_CACHE=folder)
            row(f"`{arguments}`{note}", f"{seconds:.1f}", f"{cores:.2f}", f"{megabytes:.0f}")


def main():
    parts = {
        "commands": commands,
        "maps": maps,
    }  # in this order, as a child starts at its parent's peak memory
    options = parser_for(__doc__, parts, "speed").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
