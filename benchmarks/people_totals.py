"""The totals of people's matches, the same totals of simulated ones, and the four measures between them.

`openarena-people.csv` is summed from the public server logs of spil-dennis/OpenArena-Stats and
kociolekt/openarena-stats, both on GitHub.
"""

import csv
import functools
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats

from evoarena.compiled.records import as_numpy
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import load_level
from evoarena.sim.match.playing import match_of, play_match
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules

TABLE = Path(__file__).with_name("openarena-people.csv")
RULES = {"88": str(Path(__file__).with_name("people-rules.toml")), "0": "openarena"}  # by dmflags
MATCH_SECONDS = 300
WEAPONS, CLASSES = list(load_rules("openarena").weapons), list(load_rules("openarena").items)
HAZARDS = {"water", "slime", "lava", "crush", "falling", "trigger_hurt"}
MEANS = {"lightning": "lightning_gun", "rocket": "rocket_launcher", "grenade": "grenade_launcher"}
MEANS |= {"plasma": "plasma_gun", "nail": "nailgun"}

# Totals are one row of counts for each player-minute, with these columns.
KILLS = slice(0, len(WEAPONS))
PICKUPS = slice(KILLS.stop, KILLS.stop + len(CLASSES))
BY_MAP, OTHER_DEATHS = PICKUPS.stop, PICKUPS.stop + 1


@dataclass(frozen=True)
class PlayedMap:
    """A map as people played it."""

    name: str
    mode: Mode
    dmflags: str
    players: int

    @property
    def is_measured(self):
        return self.dmflags == "88"

    @functools.cached_property
    def baked_map(self):
        return bake_map(load_level(f"openarena:{self.name}"), load_rules(RULES[self.dmflags]), self.mode)

    @functools.cached_property
    def items(self):
        """How many items of each class the map has."""
        return np.bincount(as_numpy(self.baked_map.arena.items)["type"], minlength=len(CLASSES))

    def play(self, bot, seed):
        """The totals of one simulated match."""
        size = self.players // 2 if self.mode is Mode.CTF else 1
        spec = match_of(self.baked_map, [bot] * self.players, seed, MATCH_SECONDS, team_size=size)
        tallies = play_match(spec).tallies
        deaths, by_map = tallies["deaths"].sum(), tallies["deaths_by_map"].sum()
        kills, pickups = tallies["kills"].sum(axis=0), tallies["pickups"].sum(axis=0)
        counts = [*kills[: len(WEAPONS)], *pickups[: len(CLASSES)], by_map, deaths - by_map]
        return np.array(counts) / (self.players * MATCH_SECONDS / 60)


def read_people():
    """The maps, and a row of totals and the player-minutes for each."""
    sums = defaultdict(Counter)
    with TABLE.open() as file:
        for one in csv.DictReader(file):
            name, counts = one["name"], sums[one["map"], one["mode"], one["dmflags"]]
            if one["kind"] == "death":
                means = name.lower().removeprefix("mod_").removesuffix("_splash")
                counts["by map" if means in HAZARDS else "other deaths"] += int(one["count"])
                name = MEANS.get(means, means)
            counts[name] += float(one["count"])
    maps = []
    for (name, mode, dmflags), counts in sums.items():
        players = counts["player_seconds"] / counts["match_seconds"]
        seating = (Mode.CTF, 2 * round(players / 2)) if mode == "ctf" else (Mode.DEATHMATCH, round(players))
        maps.append(PlayedMap(name, seating[0], dmflags, seating[1]))
    minutes = np.array([counts["player_seconds"] / 60 for counts in sums.values()])
    rows = [
        [counts[name] for name in (*WEAPONS, *CLASSES, "by map", "other deaths")] for counts in sums.values()
    ]
    return maps, np.array(rows) / minutes[:, None], minutes


def shares(counts):
    return counts / counts.sum(axis=-1, keepdims=True)


def hazard_shares(totals):
    return totals[:, BY_MAP] / (totals[:, BY_MAP] + totals[:, OTHER_DEATHS])


def lives(totals):
    """The player-seconds for each death."""
    return 60 / (totals[:, BY_MAP] + totals[:, OTHER_DEATHS])


def errors(ours, theirs):
    """For each map: the distance of the weapons' shares, and the errors of the hazards' share and of life."""
    weapons = abs(shares(ours[:, KILLS]) - shares(theirs[:, KILLS])).sum(axis=1) / 2
    hazards = abs(hazard_shares(ours) - hazard_shares(theirs))
    return np.column_stack([weapons, hazards, abs(lives(ours) / lives(theirs) - 1)])


class PickupResiduals:
    """What is left of log(1 + pickups) after the map, the class and the log of the number of such items."""

    def __init__(self, items):
        """`items` is indexed [map, class]. A map without any is left out."""
        self._maps, self._classes = np.nonzero(items)
        dummies = [np.equal.outer(ones, np.unique(ones)) for ones in (self._maps, self._classes)]
        design = np.column_stack([*dummies, np.log(items[self._maps, self._classes])])
        self._leftover = np.eye(len(design)) - design @ np.linalg.pinv(design)

    def __call__(self, pickups):
        return self._leftover @ np.log1p(pickups[self._maps, self._classes])

    def correlation(self, ours, theirs):
        return stats.spearmanr(self(ours), self(theirs)).statistic


def residuals_on(maps, chosen):
    """Those of the chosen maps that are free-for-all."""
    is_used = np.array(chosen) & [one.mode is Mode.DEATHMATCH for one in maps]
    return PickupResiduals(np.array([one.items for one in maps]) * is_used[:, None])
