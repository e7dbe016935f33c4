"""Point files: one line through a map, which TrenchBroom and the Radiants draw and step along."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.level import Level, Point, Problem
from evoarena.sim.navigation.baking import Navigation
from evoarena.sim.navigation.connectivity import link_matrix

POINT_FILES = (".lin", ".pts")

_CROSS = np.array([(0, 0, 0), (0, 0, 128), (0, 0, 32), (32, 0, 32), (-32, 0, 32), (0, 0, 32)])  # u
_MOST_STOPS = 30  # GtkRadiant reads up to 8,192 points
_MOST_STEPS = 200  # on the way to each
_WAIST = np.array([0, 0, 28.0])  # u


def crosses(level: Level, positions: Iterable[Point]) -> str:
    """A point file with a cross at each position, which is in the file's own coordinates."""
    return _text(level, (point for position in positions for point in _CROSS + level.in_map(position)))


def tour(level: Level, navigation: Navigation | None, problems: Sequence[Problem]) -> str:
    """A point file that follows the bots' ways from a spawn point to each error and warning in turn."""
    stops = [one for one in problems if one.severity != "note"][:_MOST_STOPS]
    return _text(level, _tour(navigation, stops))


def _tour(navigation: Navigation | None, stops: list[Problem]) -> Iterator[Floats]:
    from scipy.sparse.csgraph import dijkstra

    if navigation is None:
        yield from (point for one in stops for point in _CROSS + one.position)
        return
    places, links = floats(as_numpy(navigation.graph.nodes)["position"]), as_numpy(navigation.graph.links)
    lengths = np.linalg.norm(places[links["target"]] - places[links["source"]], axis=1) + 1
    matrix, node = (
        link_matrix(len(places), links["source"], links["target"], lengths),
        navigation.spawn_nodes.max(),
    )
    for stop in stops:
        goal = int(np.linalg.norm(places - (stop.nearest or stop.position), axis=1).argmin())
        toward, way = dijkstra(matrix, False, goal, return_predecessors=True)[1], [node]
        while toward[way[-1]] >= 0:
            way.append(toward[way[-1]])
        yield from places[[*way[:: len(way) // _MOST_STEPS + 2], node := goal]] + _WAIST
        yield from _CROSS + stop.position


def _text(level: Level, points: Iterable[Floats]) -> str:
    return "".join(" ".join(f"{x:.10g}" for x in level.in_file(point)) + "\n" for point in points)
