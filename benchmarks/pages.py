"""The size of a long replay, and the time and peak memory of reports. For Linux."""

import tempfile
from pathlib import Path

from commands import measure
from tables import heading, row

REPLAYS = {"openarena:oa_dm1": "deathmatch", "openarena:oasago2": "ctf"}
RUNS = ["deathmatch --map openarena:oa_dm1", "ctf", "team", "dodge"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        heading("Replay of 8 bots for 300 s", "MB")
        for name, mode in REPLAYS.items():
            bots = "native flag-runner " * 4
            measure(f"play {bots} --map {name} --mode {mode} --seconds 300 --replay a.html", folder)
            row(name, f"{Path(folder, 'a.html').stat().st_size / 1e6:.2f}")
        heading("Report of", "Seconds", "Peak MB", "MB of the page")
        for number, run in enumerate(RUNS):
            measure(f"evolve {run} --out {number}", folder)
            seconds, megabytes = measure(f"report {number}", folder)
            size = Path(folder, str(number), "report.html").stat().st_size / 1e6
            row(f"`evolve {run}`", f"{seconds:.1f}", f"{megabytes:.0f}", f"{size:.2f}")


if __name__ == "__main__":
    main()
