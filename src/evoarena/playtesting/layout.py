"""What needs no matches: travel times, lines of sight and narrow passages."""

import math
from collections import Counter

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from evoarena.compiled.records import as_numpy
from evoarena.playtesting.outcome import Choke, MapLayout
from evoarena.playtesting.playtest_map import Indexes, Mask, PlaytestMap, point_of, within
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.probes import cast_rays
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.geometry import spread_out
from evoarena.sim.maps.level import Point
from evoarena.sim.navigation.graph import NOWHERE, LinkKind

_VIEWPOINTS = 200  # between which lines of sight are tried
_LISTED = 3  # lines of sight, and narrow passages
_APART = 500.0  # u between two things that are both listed
_PLUG = 128.0  # u; the radius of what is taken out of the map to see whether a passage matters
_DETOUR = 4.0  # s; a trip that is so much longer without a passage depends on it
_LEAST_CHOKED = 0.25  # of the trips
_PLUGS_TRIED = 12  # of the busiest places; each costs a search of the graph
_MOST_SOURCES = 16  # spawn points from which trips are counted, which bounds that search


def layout_of(playtest_map: PlaytestMap) -> MapLayout:
    graph = playtest_map.baked_map.navigation.graph
    goals = {playtest_map.item_names[item]: graph.landmarks[item].node for item in playtest_map.majors}
    goals |= {f"{TEAMS[team]} flag": graph.places[team].node for team in range(len(playtest_map.bases))}
    ways, starts = _TravelTimes(playtest_map), playtest_map.baked_map.navigation.spawn_nodes.astype(np.intp)
    times = np.array([ways.times(starts[[at]])[0, list(goals.values())] for at in range(len(starts))])
    times[starts == NOWHERE] = np.inf
    trips = {
        name: [round(one, 1) if math.isfinite(one) else None for one in column]
        for name, column in zip(goals, times.T.tolist(), strict=True)
    }
    sources = np.unique(starts[starts != NOWHERE])
    sources = sources[:: math.ceil(len(sources) / _MOST_SOURCES)]
    chokes = _chokes(ways, sources, np.unique(np.array([*goals.values(), *sources], np.intp)))
    pairs = _in_sight(playtest_map, playtest_map.spawns).tolist()
    in_sight = [(one, other) for one, other in pairs if not _are_mates(playtest_map, one, other)]
    return MapLayout(trips, in_sight, _sight_lines(playtest_map), chokes)


def _are_mates(playtest_map: PlaytestMap, one: int, other: int) -> bool:
    """Whether two spawn points are of one team. With flags, two bits of `uses` are red's, and two blue's."""
    spawns = playtest_map.baked_map.arena.spawns
    uses = spawns[one].uses | spawns[other].uses
    return playtest_map.has_flags and not (uses & 0b0011 and uses & 0b1100)


def _in_sight(playtest_map: PlaytestMap, places: Floats) -> Indexes:
    """The pairs of places between whose eyes there is a clear line."""
    pairs = np.transpose(np.triu_indices(len(places), 1))
    starts, ends = (places + np.array([0, 0, playtest_map.rules.movement.eye_height]))[pairs.T]
    return np.asarray(
        pairs[cast_rays(playtest_map.baked_map.compiled_map.empty_scene(), starts, ends).is_clear]
    )


def _sight_lines(playtest_map: PlaytestMap) -> list[tuple[Point, Point]]:
    places = spread_out(playtest_map.floor, _VIEWPOINTS)
    lines, found = places[_in_sight(playtest_map, places)], list[tuple[Point, Point]]()
    while len(lines) and len(found) < _LISTED:
        start, end = lines[np.linalg.norm(lines[:, 0] - lines[:, 1], axis=1).argmax()]
        found.append((point_of(start), point_of(end)))
        lines = lines[~(within(lines, start, _APART) | within(lines, end, _APART)).any(axis=1)]
    return found


class _TravelTimes:
    """Seconds between the places of the graph, by the quickest link between each two."""

    def __init__(self, playtest_map: PlaytestMap) -> None:
        graph = playtest_map.baked_map.navigation.graph
        self.places, links = floats(as_numpy(graph.nodes)["position"]), as_numpy(graph.links)
        links = links[np.argsort(links["duration_ms"], kind="stable")]
        pairs = links["source"].astype(np.int64) * len(self.places) + links["target"]
        self._links = links[np.unique(pairs, return_index=True)[1]]
        steps = self.places[self._links["target"]] - self.places[self._links["source"]]
        running = np.linalg.norm(steps, axis=1) / playtest_map.rules.movement.speed
        is_walk = self._links["kind"] == LinkKind.WALK
        self._seconds = np.where(is_walk, running, self._links["duration_ms"] / 1000)

    def matrix(self, is_closed: Mask | None = None) -> sparse.csr_array:
        is_open = slice(None) if is_closed is None else ~is_closed[self._links["target"]]
        ends = self._links["source"][is_open], self._links["target"][is_open]
        return sparse.csr_array((np.maximum(self._seconds[is_open], 1e-3), ends), (len(self.places),) * 2)

    def times(self, sources: Indexes, is_closed: Mask | None = None) -> Floats:
        return np.asarray(dijkstra(self.matrix(is_closed), indices=np.maximum(sources, 0)))


def _chokes(ways: _TravelTimes, sources: Indexes, goals: Indexes) -> list[Choke]:
    """Busy places, without which many trips from spawn points are much longer or impossible."""
    times, previous = dijkstra(ways.matrix(), indices=sources, return_predecessors=True)
    traffic, found = Counter[int](), list[Choke]()
    for steps in previous.tolist():
        for node in goals.tolist():
            while (node := steps[node]) >= 0:
                traffic[node] += 1
    busy = ways.places[[node for node, _ in traffic.most_common()]]
    for _ in range(_PLUGS_TRIED):
        if not len(busy):
            break
        is_closed = within(ways.places, busy[0], _PLUG)
        is_trip = np.isfinite(times[:, goals]) & ~is_closed[sources, None] & ~is_closed[goals]
        is_hindered = ways.times(sources, is_closed)[:, goals] > times[:, goals] + _DETOUR
        found.append(Choke(point_of(busy[0]), float((is_trip & is_hindered).sum() / max(is_trip.sum(), 1))))
        busy = busy[~within(busy, busy[0], 2 * _PLUG)]
    listed: list[Choke] = []
    for choke in sorted(found, key=lambda one: -one.share):
        is_apart = all(math.dist(choke.position, one.position) > _APART for one in listed)
        if choke.share >= _LEAST_CHOKED and is_apart:
            listed.append(choke)
    return listed[:_LISTED]
