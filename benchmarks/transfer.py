"""Whether twelve bots come in the same order in the simulator as in the real OpenArena.

`real` plays duels on the real server until each bot has `--runs` of them on each map, and adds them to
transfer.csv. Delete that file after a change to the bots or the client. `compare` plays the simulator.
"""

import csv
import functools
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import stats
from tables import heading, parser_for, row

import evoarena
from evoarena.games.openarena.matches import RULES, play_real_match
from evoarena.search.workers import Threads
from evoarena.sim.bots.bot import parse_bot
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import load_level
from evoarena.sim.maps.loading import compiled_file
from evoarena.sim.match.playing import facing, match_of, play_match
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules

REAL_DUELS = Path(__file__).with_name("transfer.csv")
STUDIED_MAPS = ["oa_dm1", "oa_dm4", "aggressor"]
UNSEEN_MAPS = ["oa_dm5", "kaos2", "oa_rpg3dm2"]  # no change to the code was guided by these
SECONDS = 300  # of a duel
RESAMPLES = 2000  # for an interval, and for the mean over ways to halve the duels
COUNTS = ["frags", "deaths", "suicides", "shots", "damage_dealt", "pickups"]  # of the bot, in one duel
FIGHT = "attackPlayer(nearestEnemy(), seeAnyEnemy())"
WANDER = "wanderAround(0.1)"
ARM = "pickWeapon(nearestWeapon(), 0.1)"
BRANCHES = {
    "idles": ("stay(1)", WANDER),
    "wanders": ("stay(0)", WANDER),
    "fights where it stands": (FIGHT, "stay(0.1)"),
    "fights by fits": (
        "attackPlayer(nearestEnemy(), seeAnyEnemy() * sin(100 * time()))",
        "wanderAround(0.7)",
    ),
    "fights and wanders": (FIGHT, WANDER),
    "fights and heals": (FIGHT, "pickHealth(nearestHealth(), 0.1)"),
    "fights and arms": (FIGHT, ARM),
    "gauntlet only": ("attackWith(nearestEnemy(), GAUNTLET, 0.01, seeAnyEnemy())", WANDER),
    "rockets first": ("attackWith(nearestEnemy(), ROCKET_LAUNCHER, 0.2, seeAnyEnemy())", ARM),
}


@functools.cache
def twelve_bots():
    trees = {name: parse_bot(f"highestActivation({a}, {b})", name, name) for name, (a, b) in BRANCHES.items()}
    others = {"hunter": "hunter", "native": "native", "kadlec": Path(__file__).with_name("kadlec.bot")}
    return trees | {name: evoarena.load_bot(bot) for name, bot in others.items()}


@functools.cache
def baked_map(name):
    baked = bake_map(load_level(f"openarena:{name}"), load_rules(RULES), Mode.DEATHMATCH)
    baked.prepare_for(twelve_bots().values())
    return baked


def duel(host, place, bot, number):
    """The bot's counts in a duel with `hunter`. Odd and even numbers take turns at joining first."""
    seat, bots = number % 2, twelve_bots()
    spec = match_of(baked_map(place), facing(bots[bot], bots["hunter"], seat), number, SECONDS)
    tally = host(spec).tallies[seat]
    return [int(tally[count].sum()) for count in COUNTS]


def real_duels():
    """For each map and bot, the counts of each duel so far."""
    duels = defaultdict(list)
    if REAL_DUELS.exists():
        with REAL_DUELS.open() as file:
            for one in csv.DictReader(file):
                duels[one["map"], one["bot"]].append([int(one[count]) for count in COUNTS])
    return duels


def real(options):
    """One duel at a time. Processes with different `--maps` can run side by side."""
    done = real_duels()
    with REAL_DUELS.open("a", buffering=1) as file:
        table = csv.writer(file, lineterminator="\n")
        if not file.tell():
            table.writerow(["map", "bot", "duel", *COUNTS])
        for number in range(options.runs):
            for place in options.maps:
                host = functools.partial(play_real_match, file=compiled_file(f"openarena:{place}"))
                for bot in twelve_bots():
                    if number >= len(done[place, bot]):
                        table.writerow([place, bot, number, *duel(host, place, bot, number)])


def simulated_duels(place, bot, count):
    baked_map(place)  # once, before the threads ask for it
    with Threads(None) as threads:
        return list(threads.map(functools.partial(duel, play_match, place, bot), range(count)))


def leads(duels):
    """Frags less deaths in ten minutes, for each duel."""
    counts = np.array(duels)
    return (counts[:, COUNTS.index("frags")] - counts[:, COUNTS.index("deaths")]) * 600 / SECONDS


def rank_correlation(ones, others):
    """Of the bots' mean leads."""
    ranks = [stats.rankdata([one.mean() for one in side]) for side in (ones, others)]
    return np.corrcoef(ranks)[0, 1]


def interval(real_leads, simulated_leads, rng):
    """The middle 95% of the rank correlations when each bot's duels are drawn again, on both sides."""
    found = [
        rank_correlation(
            *([rng.choice(one, len(one)) for one in side] for side in (real_leads, simulated_leads))
        )
        for _ in range(RESAMPLES)
    ]
    return np.percentile(found, [2.5, 97.5])


def between_halves(real_leads, rng):
    """The mean rank correlation between two random halves of each bot's real duels."""
    halved = ([np.array_split(rng.permutation(one), 2) for one in real_leads] for _ in range(RESAMPLES))
    return np.mean([rank_correlation(*zip(*halves, strict=True)) for halves in halved])


def print_correlations(sides):
    heading("Map", "Real duels a bot", "Simulator and game", "Halves of the game", "Whole game", "Ceiling")
    for place, both in sides.items():
        real_leads, simulated_leads = ([leads(one) for one in side] for side in both)
        rng = np.random.default_rng(1)
        low, high = interval(real_leads, simulated_leads, rng)
        found = f"{rank_correlation(real_leads, simulated_leads):.2f} ({low:.2f} to {high:.2f})"
        halves = between_halves(real_leads, rng)
        whole = 2 * halves / (1 + halves)  # Spearman and Brown's formula for a sample of twice the size
        row(place, min(map(len, real_leads)), found, *(f"{one:.2f}" for one in (halves, whole, whole**0.5)))


def print_leads(sides):
    heading("Real / simulated", *sides)
    for at, bot in enumerate(twelve_bots()):
        cells = ([round(leads(side[at]).mean()) for side in both] for both in sides.values())
        row(bot, *(f"{theirs:+d} / {ours:+d}" for theirs, ours in cells))


def print_counts(sides):
    heading("In a duel, real / simulated", *COUNTS)
    for place, both in sides.items():
        means = (np.mean([np.mean(one, axis=0) for one in side], axis=0) for side in both)
        row(place, *(f"{theirs:.1f} / {ours:.1f}" for theirs, ours in zip(*means, strict=True)))


def compare(options):
    done = real_duels()
    sides = {
        place: (
            [done[place, bot] for bot in twelve_bots()],
            [simulated_duels(place, bot, options.simulated) for bot in twelve_bots()],
        )
        for place in options.maps
    }
    print_correlations(sides)
    print_leads(sides)
    print_counts(sides)


def main() -> None:
    parts = {"real": real, "compare": compare}
    parser = parser_for(__doc__, parts, "transfer")
    parser.add_argument("--maps", nargs="+", default=STUDIED_MAPS + UNSEEN_MAPS)
    parser.add_argument("--simulated", type=int, default=200, help="duels for each bot on each map")
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
