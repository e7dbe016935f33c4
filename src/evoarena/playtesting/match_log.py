"""What findings and measures need of matches: each death and capture, and where the players went."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.playtesting.lineup import SAMPLE_SECONDS, Lineup, TrackedMatch, play_tracked
from evoarena.playtesting.playtest_map import Mask, PlaytestMap
from evoarena.search.store import Arrays
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.statistics import lead_of, share_of_win

_CARRIER_SECONDS = 1.0  # between looks at the players with flags, which tell a carrier's route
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
    teams: Floats  # [match, seat]

    # A row for each moment: a death, or a capture.
    match: Floats
    time: Floats
    is_capture: Floats
    actor: Floats  # seats
    subject: Floats
    by_first: Floats  # whether the first player did it, to an enemy or a flag
    is_frag: Floats
    cause: Floats
    points: Floats  # that it adds to what decides the match for the actor's team
    place: Floats  # of the subject
    origin: Floats  # where the actor last fired
    age: Floats  # s since the subject spawned
    spawn: Floats  # where it did; -1 in its first life

    # A row for each sample of where a living player is.
    glance_match: Floats
    glance_place: Floats
    glance_velocity: Floats

    # A row for each time that one of the map's items is taken.
    pickup_match: Floats
    pickup_time: Floats
    pickup_seat: Floats
    pickup_item: Floats

    # A row for each second of a run with a flag, from its stand to a capture or a drop.
    carry_match: Floats
    carry_start: Floats  # the time at which the flag was taken
    carry_team: Floats
    carry_is_capture: Floats
    carry_place: Floats

    @classmethod
    def joined(cls, parts: Iterable[Arrays]) -> Self:
        listed = list(parts)
        return cls(**{one.name: np.concatenate([part[one.name] for part in listed]) for one in fields(cls)})

    def renumbered(self, first: int) -> Self:
        """The same log, with its matches numbered from 0 and not from `first`."""
        return replace(
            self, **{name: rows - first for name, rows in vars(self).items() if name.endswith("match")}
        )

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
    every = _CARRIER_SECONDS if playtest_map.has_flags else SAMPLE_SECONDS
    tracked = play_tracked(playtest_map, lineup, every)
    events, teams = tracked.result.events, np.array(lineup.teams(playtest_map))
    kinds, places = events["kind"], floats(events["position"])
    is_hostile = teams[events["actor"]] != teams[events["subject"]]
    spawned = np.flatnonzero(kinds == EventKind.SPAWN)
    spawn_of = np.full(len(events), -1)
    spawn_of[spawned] = np.linalg.norm(places[spawned, None] - playtest_map.spawns, axis=2).argmin(axis=1)
    spawn_of[spawned[np.unique(events["subject"][spawned], return_index=True)[1]]] = -1
    weapons = as_numpy(playtest_map.baked_map.rulebook.weapons)
    hits, pickups = (kinds == EventKind.DAMAGE) & is_hostile, _pickups(playtest_map, tracked)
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
        "taken": np.bincount(pickups["pickup_item"].astype(int), minlength=len(playtest_map.items)),
        "firing": tracked.result.tallies["shots"].sum(axis=0)[: len(weapons)] * weapons["refire_ms"] / 1000,
        "teams": teams,
    }
    glanced = slice(None, None, round(SAMPLE_SECONDS / every))
    is_alive, carries = tracked.is_alive[glanced], _carries(playtest_map, tracked, teams)
    glances = {
        "glance_place": tracked.trail[glanced][is_alive].round(),
        "glance_velocity": tracked.velocities[glanced][is_alive].round(),
    }
    parts: dict[str, object] = {name: [value] for name, value in of_match.items()}
    for prefix, rows in (("", moments), ("glance_", glances), ("pickup_", pickups), ("carry_", carries)):
        parts |= rows | {f"{prefix}match": np.full(len(next(iter(rows.values()))), number)}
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
        "points": is_capture if tracked.spec.baked_map.rulebook.has_flags else own["amount"],
        "place": places[rows].round(),
        "origin": places[fired].round(),
        "age": (own["time"] - events["time"][born]) / 1000,
        "spawn": spawn_of[born],
    }


def _opening(moments: dict[str, Floats], seat: int) -> float:
    results = np.where(moments["subject"] == seat, -1, (moments["actor"] == seat) * moments["is_frag"])
    return float(next(iter(results[(results != 0) & ~moments["is_capture"].astype(bool)]), 0))


def _pickups(playtest_map: PlaytestMap, tracked: TrackedMatch) -> dict[str, Floats]:
    events = tracked.result.events[tracked.result.events["kind"] == EventKind.PICKUP]
    gaps = np.linalg.norm(floats(events["position"])[:, None] - playtest_map.items, axis=2)
    gaps[events["detail"][:, None] != playtest_map.item_types] = np.inf
    is_near = gaps.min(axis=1, initial=np.inf) < _ITEM_REACH
    return {
        "pickup_time": events["time"][is_near] / 1000,
        "pickup_seat": events["actor"][is_near],
        "pickup_item": gaps[is_near].argmin(axis=1) if is_near.any() else np.zeros(0),
    }


def _carries(playtest_map: PlaytestMap, tracked: TrackedMatch, teams: Floats) -> dict[str, Floats]:
    """The runs that begin at a flag's stand. One that the match's end cuts short is left out."""
    events, rows = tracked.result.events, [np.zeros((0, 6))]
    kinds, starts = (EventKind.FLAG_TAKE, EventKind.FLAG_DROP, EventKind.CAPTURE), dict[int, int]()
    for kind, time, _, seat, flag, _, position in (
        events[np.isin(events["kind"], kinds)].tolist() if playtest_map.has_flags else ()
    ):
        if kind == EventKind.FLAG_TAKE and math.dist(position, playtest_map.bases[flag]) < _ITEM_REACH:
            starts[seat] = time
        elif (start := starts.pop(seat, None)) is not None and kind != EventKind.FLAG_TAKE:
            first, last = (int(one / 1000 / _CARRIER_SECONDS) for one in (start, time - 1))
            trail = np.vstack([tracked.trail[first:last, seat], position]).round()
            rows.append(
                np.hstack(
                    [np.tile([start / 1000, teams[seat], kind == EventKind.CAPTURE], (len(trail), 1)), trail]
                )
            )
    table = np.vstack(rows)
    names = "carry_start", "carry_team", "carry_is_capture"
    return dict(zip(names, table.T, strict=False)) | {"carry_place": table[:, 3:]}
