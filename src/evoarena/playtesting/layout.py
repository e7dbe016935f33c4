"""What needs no matches: travel times, lines of sight and narrow passages."""

import math
from collections import Counter

import numpy as np
from scipy.sparse.csgraph import dijkstra

from evoarena.playtesting.outcome import Choke, MapLayout
from evoarena.playtesting.playtest_map import Indexes, PlaytestMap, point_of, within
from evoarena.playtesting.sight_table import SightTable, in_sight
from evoarena.playtesting.travel import Travel
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.maps.level import Point
from evoarena.sim.navigation.graph import NOWHERE

_LISTED = 3  # lines of sight, and narrow passages
_APART = 500.0  # u between two things that are both listed
_PLUG = 128.0  # u; the radius of what is taken out of the map to see whether a passage matters
DETOUR = 4.0  # s; a trip that is so much longer without a passage depends on it
_LEAST_CHOKED = 0.25  # of the trips
_PLUGS_TRIED = 12  # of the busiest places; each costs a search of the graph
_MOST_SOURCES = 16  # spawn points from which trips are counted, which bounds that search


def layout_of(playtest_map: PlaytestMap, travel: Travel, sight: SightTable) -> MapLayout:
    goals = {playtest_map.item_names[item]: travel.item_nodes[item] for item in playtest_map.majors}
    goals |= {f"{TEAMS[team]} flag": node for team, node in enumerate(travel.base_nodes)}
    starts, spawns = travel.spawn_nodes, playtest_map.spawns
    times = np.array([travel.times(starts[[at]])[0, list(goals.values())] for at in range(len(starts))])
    trips = {
        name: [round(one, 1) if math.isfinite(one) else None for one in column]
        for name, column in zip(goals, times.T.tolist(), strict=True)
    }
    sources = np.unique(starts[starts != NOWHERE])
    sources = sources[:: math.ceil(len(sources) / _MOST_SOURCES)]
    chokes = _chokes(travel, sources, np.unique(np.array([*goals.values(), *sources], np.intp)))
    pairs = np.transpose(np.triu_indices(len(spawns), 1))
    pairs = pairs[in_sight(playtest_map, spawns[pairs[:, 0]], spawns[pairs[:, 1]])].tolist()
    rivals = [(one, other) for one, other in pairs if not are_mates(playtest_map, one, other)]
    return MapLayout(trips, rivals, _sight_lines(sight), chokes)


def are_mates(playtest_map: PlaytestMap, one: int, other: int) -> bool:
    """Whether two spawn points are of one team. With flags, two bits of `uses` are red's, and two blue's."""
    spawns = playtest_map.baked_map.arena.spawns
    uses = spawns[one].uses | spawns[other].uses
    return playtest_map.has_flags and not (uses & 0b0011 and uses & 0b1100)


def _sight_lines(sight: SightTable) -> list[tuple[Point, Point]]:
    lines, found = sight.points[np.argwhere(np.triu(sight.sees, 1))], list[tuple[Point, Point]]()
    while len(lines) and len(found) < _LISTED:
        start, end = lines[np.linalg.norm(lines[:, 0] - lines[:, 1], axis=1).argmax()]
        found.append((point_of(start), point_of(end)))
        lines = lines[~(within(lines, start, _APART) | within(lines, end, _APART)).any(axis=1)]
    return found


def _chokes(ways: Travel, sources: Indexes, goals: Indexes) -> list[Choke]:
    """Busy places, without which many trips from spawn points are much longer or impossible."""
    times, previous = dijkstra(ways.matrix(), indices=sources, return_predecessors=True)
    traffic, found = Counter[int](), list[Choke]()
    for steps in previous.tolist():
        for node in goals.tolist():
            while (node := steps[node]) >= 0:
                traffic[node] += 1
    busy = ways.positions[[node for node, _ in traffic.most_common()]]
    for _ in range(_PLUGS_TRIED):
        if not len(busy):
            break
        is_closed = within(ways.positions, busy[0], _PLUG)
        is_trip = np.isfinite(times[:, goals]) & ~is_closed[sources, None] & ~is_closed[goals]
        is_hindered = ways.times(sources, is_closed)[:, goals] > times[:, goals] + DETOUR
        found.append(Choke(point_of(busy[0]), float((is_trip & is_hindered).sum() / max(is_trip.sum(), 1))))
        busy = busy[~within(busy, busy[0], 2 * _PLUG)]
    listed: list[Choke] = []
    for choke in sorted(found, key=lambda one: -one.share):
        is_apart = all(math.dist(choke.position, one.position) > _APART for one in listed)
        if choke.share >= _LEAST_CHOKED and is_apart:
            listed.append(choke)
    return listed[:_LISTED]
