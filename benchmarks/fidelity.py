"""The simulator against the real OpenArena: speed, whole matches, and tuning the game's own bot."""

import csv
import functools
import resource
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy import stats
from tables import heading, parser_for, row, runs_of

import evoarena
from evoarena.compiled.records import as_numpy
from evoarena.games.openarena.numbers import WEAPONS
from evoarena.sim.bots.stand_in import stand_in
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import load_level
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules

TRUTH = Path(__file__).with_name("openarena-truth.csv")
MEANS = {"LIGHTNING": "lightning_gun", "ROCKET": "rocket_launcher", "GRENADE": "grenade_launcher"}
MEANS |= {"PLASMA": "plasma_gun", "NAIL": "nailgun"}


@functools.cache
def baked_map(name):
    return bake_map(load_level(f"openarena:{name}"), load_rules("openarena"), Mode.DEATHMATCH)


def read_truth():
    """For each free-for-all map: pickups, frags by weapon, and the minutes."""
    pickups, kills, minutes = defaultdict(Counter), defaultdict(Counter), defaultdict(dict)
    with TRUTH.open() as file:
        for one in (one for one in csv.DictReader(file) if one["mode"] == "ffa"):
            name, count, means = (
                one["map"],
                int(one["count"]),
                one["name"].removeprefix("MOD_").removesuffix("_SPLASH"),
            )
            minutes[name][one["half"]] = int(one["game_minutes"])
            if one["kind"] == "pickup":
                pickups[name][one["name"]] += count
            elif one["kind"] in ("death", "suicide"):
                kills[name][MEANS.get(means, means.lower())] += count if one["kind"] == "death" else -count
    return pickups, kills, {name: sum(halves.values()) for name, halves in minutes.items()}


def shares(kills):
    counts = np.array([kills.get(weapon, 0) for weapon in WEAPONS.values()])
    return counts / counts.sum()


def residuals(cells, counts):
    """Of log(1 + pickups), after the map, the class and the log of the number of such items."""
    maps, classes, numbers = zip(*cells, strict=True)
    dummies = [np.equal.outer(names, sorted(set(names))) for names in map(np.array, (maps, classes))]
    design, values = np.column_stack([*dummies, np.log(numbers)]), np.log1p(counts)
    return values - design @ np.linalg.lstsq(design, values)[0]


def prediction(bot):
    """For each map: frags a minute, and the distance of the kill shares. And the pickups' correlation."""
    pickups, kills, minutes = read_truth()
    cells, ours, theirs, rates, distances = [], [], [], [], []
    for name in minutes:
        played = evoarena.play([bot] * 4, map=f"openarena:{name}", seconds=600, matches=minutes[name] // 10)
        classes = list(baked_map(name).compiled_map.rules.items)
        for kind, number in Counter(
            as_numpy(baked_map(name).compiled_map.arena.items)["type"].tolist()
        ).items():
            cells.append((name, classes[kind], number))
            ours.append(played.pickups.get(classes[kind], 0))
            theirs.append(pickups[name][classes[kind]])
        rates.append(sum(one.frags for one in played.players) / minutes[name])
        distances.append(abs(shares(played.kills_by_weapon) - shares(kills[name])).sum() / 2)
    return rates, distances, stats.spearmanr(residuals(cells, ours), residuals(cells, theirs)).statistic


def truth(options):
    _, kills, minutes = read_truth()
    real = np.array([shares(kills[name]) for name in minutes])
    guesses = (real.sum(axis=0) - real) / (len(real) - 1)
    rates, distances, correlations = zip(
        *map(prediction, [stand_in(evoarena.load_bot("openarena:Beret@4")), "native"]), strict=True
    )
    real_rates = [kills[name].total() / minutes[name] for name in minutes]
    columns = np.array([real_rates, *rates, *distances, abs(guesses - real).sum(axis=1) / 2])
    ours = "Stand-in", "`native`"
    heading("Map", "Frags a minute: the game's", *ours, f"Distance: {ours[0]}", ours[1], "Other maps")
    middles = ("Median", np.median(columns, axis=1)), ("Mean", columns.mean(axis=1))
    for name, values in (*zip(minutes, columns.T, strict=True), *middles):
        row(name, *(f"{one:.1f}" for one in values[:3]), *(f"{one:.2f}" for one in values[3:]))
    print(f"\nRank correlation of the pickups' residuals: {np.round(correlations, 2)}")


def tuning(options):
    [run] = runs_of(options, "openarena-bot", 1)
    ours, theirs = run.statistics["frags"], run.statistics["deaths"] - run.statistics["suicides"]
    print(f"\n{run.strength} in {run.test_matches} fresh matches; {ours:.1f} frags to {theirs:.1f}")
    print(run.champion.text)


def speed(options):
    heading("Players", "Times real time", "On time", "Our peak MB", "The server's")
    for bots in (["native", "openarena:Beret@4"], ["native"] * 4, ["native"] * 8):
        found = evoarena.verify(bots, seconds=60, matches=1)
        peaks = (
            resource.getrusage(who).ru_maxrss // 1024
            for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )
        row(
            ", ".join(f"{count} {name}" for name, count in Counter(bots).items()),
            f"{found.speed:.0f}",
            f"{found.on_time:.1%}",
            *peaks,
        )


def main() -> None:
    parts = {part.__name__: part for part in (speed, truth, tuning)}
    options = parser_for(__doc__, parts, "fidelity").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
