"""Whether playtests call symmetric flag maps fair, however those are moved and turned."""

import argparse
from pathlib import Path

import numpy as np
from symmetric import symmetric_map
from tables import heading, row

import evoarena

GAME_HOURS = 120


def main() -> None:
    """Every other map is mirrored. Half are turned by quarter turns, and half by any angle."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/benchmark-sides"))
    parser.add_argument("--maps", type=int, default=24)
    parser.add_argument("--players", type=int, nargs="+", default=[2, 4])
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for players in options.players:
        heading("Map", "Halves", "Turned by", "Players", "Red wins", "Interval", "`side-advantage`")
        results = [playtested(options.out, number, players) for number in range(options.maps)]
        sizes, alarms = zip(*results, strict=True)
        held, worst = (
            sum(one.low <= 0.5 <= one.high for one in sizes),
            max(abs(one.value - 0.5) for one in sizes),
        )
        print(
            f"\n{sum(alarms)} alarms, {held} intervals hold 50%, the worst is {100 * worst:.1f} points off."
        )


def playtested(out, number, players):
    rng, is_mirrored = np.random.default_rng([number, players]), number % 2 == 0
    degrees = 90 * rng.integers(4) if number % 4 < 2 else rng.integers(360)
    file, folder = out / f"map-{number}-{players}.map", out / f"playtest-{number}-{players}"
    file.write_text(symmetric_map(100 + number, is_mirrored, degrees, rng.integers(-2000, 2000, 2)))
    if folder.exists():
        result = evoarena.resume_playtest(folder)
    else:
        given = {"mode": "ctf", "players": players, "game_hours": GAME_HOURS, "seed": number + 1}
        result = evoarena.playtest(file, out=folder, **given)
    size, alarm = result.measures["red_wins"], any(one.kind == "side-advantage" for one in result.findings)
    halves, interval = "mirrored" if is_mirrored else "half a turn", f"{size.low:.1%} to {size.high:.1%}"
    row(number, halves, f"{degrees}°", players, f"{size.value:.1%}", interval, "yes" if alarm else "no")
    return size, alarm


if __name__ == "__main__":
    main()
