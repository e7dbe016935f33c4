"""Watching a match from outside. The recorder only reads, between ticks, so it cannot change the play."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from evoarena.compiled.records import as_numpy
from evoarena.sim.bots.dodging.models import Sense
from evoarena.sim.bots.mind import DECISION_MS
from evoarena.sim.engine.rulebook import TICK_MS
from evoarena.sim.match.playing import Match, MatchResult, MatchSpec

Tables = dict[str, NDArray[Any]]

TICKS_A_DECISION = DECISION_MS // TICK_MS

USUAL_EVENTS = 20  # at most, for a player in a second


@dataclass(frozen=True)
class Recording:
    spec: MatchSpec
    world: Tables  # each indexed [frame, ...]; the first frame is the start
    minds: Tables  # each indexed [decision, player, ...]; with a stride, the last decision before each frame
    missiles: list[NDArray[Any]]  # of each frame
    state_logs: list[NDArray[Any]]  # of each player
    result: MatchResult


def record(spec: MatchSpec, stride: int = 1) -> Recording:
    """Play a match and record it. With a stride over a tick, only positions and decisions are kept."""
    room = max(spec.log_size, round(USUAL_EVENTS * len(spec.entrants) * spec.seconds))
    spec = replace(spec, log_size=room, keeps_state_logs=stride == 1)
    with spec.baked_map.borrow_routes(spec.variant) as routes:
        match = Match(spec, routes)
        match.advance(0)
        recording = watch(match, spec, itertools.chain([None], _steps(match, stride)), stride)
        match.finish()
    if match.world.event_count > room:
        return record(replace(spec, log_size=match.world.event_count), stride)
    return replace(recording, result=match.result())


def _steps(match: Match, stride: int) -> Iterator[None]:
    while match.advance(stride):
        yield


def watch(match: Match, spec: MatchSpec, frames: Iterable[None], stride: int = 1) -> Recording:
    """Record a match that the caller plays: each step through `frames` must bring it to the next frame."""
    world, minds = _Tape(_world_views(match, stride == 1)), _Tape(_mind_views(match, stride == 1))
    flying, missiles = as_numpy(match.world.missiles), []
    for frame, _ in enumerate(frames):
        world.note()
        if stride == 1:
            missiles.append(flying[: match.world.missile_count].copy())
        if frame and (stride > 1 or frame % TICKS_A_DECISION == 1):
            minds.note()
    state_logs = [match.state_log(who) for who in range(len(spec.entrants))]
    return Recording(spec, world.tables(), minds.tables(), missiles, state_logs, match.result())


# A view of the match's memory, and the type in which to keep copies of it.
_Views = Mapping[str, tuple[NDArray[Any], DTypeLike]]


class _Tape:
    def __init__(self, views: _Views) -> None:
        self._views = views
        self._copies: dict[str, list[NDArray[Any]]] = {name: [] for name in views}

    def note(self) -> None:
        for name, (view, kind) in self._views.items():
            self._copies[name].append(view.astype(kind))

    def tables(self) -> Tables:
        tables = {}
        for name, (view, kind) in self._views.items():
            copies = self._copies.pop(name)  # so that only one table is in memory twice
            tables[name] = np.array(copies, kind).reshape(len(copies), *view.shape)
        return tables


def _xyz(vectors: NDArray[Any]) -> NDArray[np.float64]:
    return vectors.view(np.dtype((np.float64, 3)))


def _world_views(match: Match, in_full: bool) -> _Views:
    world, arena, count = match.world, match.world.scene.arena, len(match.state.seats)
    bodies, players = as_numpy(world.scene.bodies)[:count], as_numpy(world.players)[:count]
    views: _Views = {"position": (_xyz(bodies["position"]), float), "alive": (players["alive"], bool)}
    if not in_full:
        return views
    flags, drops = as_numpy(world.flags)[: len(arena.bases)], as_numpy(world.drops)
    tallies, inventories = as_numpy(world.tallies)[:count], players["inventory"]
    return {
        **views,
        "look": (_xyz(bodies["look"]), float),
        **{name: (inventories[name], np.int32) for name in ("health", "armour", "weapon")},
        **{name: (tallies[name], np.int32) for name in ("score", "frags", "deaths", "captures")},
        "item_returns": (as_numpy(world.item_returns)[: len(arena.items)], np.float32),
        "drop_position": (_xyz(drops["position"]), np.float32),
        "drop_type": (drops["type"], np.int16),
        "drop_expires": (drops["expires"], np.int32),
        "flag_position": (_xyz(flags["position"]), float),
        "flag_carrier": (flags["carrier"], np.int8),
        "crouched": (bodies["crouched"], bool),
        "mover_offset": (_xyz(as_numpy(world.scene.movers)["offset"][: len(arena.movers)]), float),
    }


def _mind_views(match: Match, in_full: bool) -> _Views:
    seats, count = as_numpy(match.state.seats), len(match.state.seats)
    percept, memory = seats["mind"]["percept"], seats["mind"]["memory"]
    nodes = memory["nodes"]["value"][:, : seats["steps"]["length"].max()]
    views: _Views = {
        "awake": (seats["is_awake"], bool),
        "node_number": (nodes["suitability"], float),
        "node_thing": (nodes["target"], np.int16),
        "node_action": (nodes["action"], np.int8),
        "state": (seats["plan"]["state"], np.int8),
        "acting_rules": (memory["acting_rules"], np.int64),
    }
    if not in_full:
        return views
    others, threat = percept["players"][:, :count], percept["threat"]
    return {
        **views,
        "action": (memory["behaviour"]["action"], np.int8),
        "target": (memory["behaviour"]["target"], np.int16),
        "task": (seats["plan"]["task"], np.int8),
        "place": (percept["node"], np.int32),
        "goal": (memory["intent"]["course"]["goal"], np.int32),
        "seen": (others["seen"], bool),
        "heard": (others["heard"], bool),
        "glimpse_count": (percept["glimpse_count"], np.int8),
        "glimpses": (percept["glimpses"]["item"], np.int16),
        "glimpsed_there": (percept["glimpses"]["is_there"], bool),
        "threatened": (threat["is_seen"], bool),
        "threat_position": (_xyz(threat["position"]), np.float32),
        "dodging": (memory["is_dodging"], bool),
        "dodge": (_xyz(memory["dodge"]), np.float32),
        "lane": (_xyz(memory["lane"]["ahead"]), np.float32),
        "senses": (seats["steering"]["values"][:, : len(Sense)], np.float32),
    }
