"""What findings and measures need of matches: each death and capture, and where the players went."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.playtesting.lineup import Lineup, TrackedMatch, play_tracked
from evoarena.playtesting.playtest_map import Mask, PlaytestMap
from evoarena.search.store import Arrays
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.statistics import lead_of, share_of_win

_ITEM_REACH = 120.0  # u; what is picked up farther from any spot of its class was dropped


@dataclass(frozen=True)
class Log:
    """What happened in a trial's matches. Matches 2n and 2n + 1 share a seed and a variant of the graph."""

    # A row for each match.
    variant: Floats
    seconds: Floats
    red_share: Floats  # of the win, for team 0
    standing: Floats  # [match, 2]: the shares of its rivals that the first player beat, and lost to
    flag_takes: Floats  # by the first player
    contact: Floats  # s until the first damage by an enemy, or to the end
    start: Floats  # the spawn point that is tried, or -1
    opening: Floats  # 1 if the player who began there killed before it died, -1 if it died first, else 0
    returns: Floats  # [match, spawn point]: lives that began there after a death
    taken: Floats  # [match, item]
    firing: Floats  # [match, weapon], in s

    # A row for each moment: a death, or a capture.
    match: Floats
    time: Floats
    is_capture: Floats
    actor: Floats  # seats
    subject: Floats
    by_first: Floats  # whether the first player did it, to an enemy or a flag
    is_frag: Floats
    cause: Floats
    place: Floats  # of the subject
    origin: Floats  # where the actor last fired
    age: Floats  # s since the subject spawned
    spawn: Floats  # where it did; -1 in its first life

    # A row for each sample of where a living player is.
    glance_match: Floats
    glance_place: Floats

    @classmethod
    def joined(cls, parts: Iterable[Arrays]) -> Self:
        listed = list(parts)
        return cls(**{one.name: np.concatenate([part[one.name] for part in listed]) for one in fields(cls)})

    def __len__(self) -> int:
        return len(self.seconds)

    @property
    def deaths(self) -> Mask:
        return np.asarray(self.is_capture == 0)

    @property
    def frags(self) -> Mask:
        return self.is_frag.astype(bool)

    def count(self, moments: Mask) -> Floats:
        """How many of the moments each match has."""
        return np.bincount(self.match.astype(int), moments, len(self)).astype(float)


def logged(playtest_map: PlaytestMap, match: tuple[Lineup, int]) -> Arrays:
    """One match's part of a `Log`, in which it is to have that number."""
    lineup, number = match
    tracked = play_tracked(playtest_map, lineup)
    events, teams = tracked.result.events, np.array(lineup.teams(playtest_map))
    kinds, places = events["kind"], floats(events["position"])
    is_hostile = teams[events["actor"]] != teams[events["subject"]]
    spawned = np.flatnonzero(kinds == EventKind.SPAWN)
    spawn_of = np.full(len(events), -1)
    spawn_of[spawned] = np.linalg.norm(places[spawned, None] - playtest_map.spawns, axis=2).argmin(axis=1)
    spawn_of[spawned[np.unique(events["subject"][spawned], return_index=True)[1]]] = -1
    weapons = as_numpy(playtest_map.baked_map.rulebook.weapons)
    hits, pickups = (kinds == EventKind.DAMAGE) & is_hostile, kinds == EventKind.PICKUP
    moments = _moments(tracked, is_hostile, spawn_of)
    of_match = {
        "variant": lineup.variant,
        "seconds": tracked.result.seconds,
        "red_share": share_of_win(lead_of(0, tracked.spec, tracked.result)),
        "standing": tracked.standing(),
        "flag_takes": tracked.result.tallies["flag_takes"][tracked.is_first].sum(),
        "contact": events["time"][hits.argmax()] / 1000 if hits.any() else tracked.result.seconds,
        "start": -1 if lineup.start is None else lineup.start,
        "opening": _opening(moments, int(teams.argmin())),
        "returns": np.bincount(spawn_of[spawn_of >= 0], minlength=len(playtest_map.spawns)),
        "taken": _taken(playtest_map, places[pickups], events["detail"][pickups]),
        "firing": tracked.result.tallies["shots"].sum(axis=0)[: len(weapons)] * weapons["refire_ms"] / 1000,
    }
    glances = tracked.trail[tracked.is_alive].round()
    rows = {"match": np.full(len(moments["time"]), number), "glance_match": np.full(len(glances), number)}
    parts = {name: [value] for name, value in of_match.items()} | moments | rows | {"glance_place": glances}
    return {name: np.asarray(part, float) for name, part in parts.items()}


def _moments(tracked: TrackedMatch, is_hostile: Mask, spawn_of: Floats) -> dict[str, Floats]:
    events = tracked.result.events
    kinds, places = events["kind"], floats(events["position"])
    rows = np.flatnonzero((kinds == EventKind.DEATH) | (kinds == EventKind.CAPTURE))
    own, is_capture = events[rows], kinds[rows] == EventKind.CAPTURE

    def latest(is_wanted: Mask, seats: Floats) -> Floats:
        wanted = np.flatnonzero(is_wanted)
        is_earlier = (events["actor"][wanted] == seats[:, None]) & (wanted < rows[:, None])
        return np.asarray((is_earlier * wanted).max(axis=1, initial=0))

    born = latest(kinds == EventKind.SPAWN, own["subject"]).astype(int)
    fired = latest((kinds == EventKind.SPAWN) | (kinds == EventKind.SHOT), own["actor"]).astype(int)
    return {
        "time": own["time"] / 1000,
        "is_capture": is_capture,
        "actor": own["actor"],
        "subject": own["subject"],
        "by_first": tracked.is_first[own["actor"]] & (is_hostile[rows] | is_capture),
        "is_frag": is_hostile[rows].astype(float),
        "cause": own["detail"],
        "place": places[rows].round(),
        "origin": places[fired].round(),
        "age": (own["time"] - events["time"][born]) / 1000,
        "spawn": spawn_of[born],
    }


def _opening(moments: dict[str, Floats], seat: int) -> float:
    results = np.where(moments["subject"] == seat, -1, (moments["actor"] == seat) * moments["is_frag"])
    return float(next(iter(results[(results != 0) & ~moments["is_capture"].astype(bool)]), 0))


def _taken(playtest_map: PlaytestMap, places: Floats, types: Floats) -> Floats:
    """How often each item of the map was picked up."""
    gaps = np.linalg.norm(places[:, None] - playtest_map.items, axis=2)
    gaps[types[:, None] != playtest_map.item_types] = np.inf
    near = gaps[gaps.min(axis=1, initial=np.inf) < _ITEM_REACH]
    items = near.argmin(axis=1) if len(near) else []
    return np.bincount(items, minlength=len(playtest_map.items)).astype(float)
