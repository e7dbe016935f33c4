"""Which parts of a map's floor see each other."""

import numpy as np

from evoarena.playtesting.playtest_map import Indexes, Mask, PlaytestMap
from evoarena.playtesting.travel import Travel
from evoarena.sim.engine.probes import cast_rays
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.engine.sight import STOPS_SIGHT

_MOST_VIEWPOINTS = 900  # which makes 400,000 rays
_SMALLEST_CELL = 64.0  # u of floor that a viewpoint stands for
_STOREY = 96.0  # u of height, likewise


class SightTable:
    """Viewpoints that are spread evenly over the floor, and the lines of sight between their eyes."""

    def __init__(self, playtest_map: PlaytestMap, travel: Travel) -> None:
        chosen = _evenly(playtest_map.floor)
        self.nodes, self.points = playtest_map.floor_nodes[chosen], playtest_map.floor[chosen]
        self.of_floor = travel.nearest(self.nodes)[0][playtest_map.floor_nodes]  # the viewpoint of each
        self.areas = np.bincount(self.of_floor, minlength=len(chosen)) / len(self.of_floor)
        ones, others = np.triu_indices(len(chosen), 1)
        self.sees = np.eye(len(chosen), dtype=bool)
        self.sees[ones, others] = in_sight(playtest_map, self.points[ones], self.points[others])
        self.sees |= self.sees.T
        self.exposure: Floats = self.sees @ self.areas  # the share of the floor that sees each viewpoint


def in_sight(playtest_map: PlaytestMap, ones: Floats, others: Floats) -> Mask:
    """Whether players who stand at these points, whose arrays broadcast, see each other. Doors are shut."""
    scene = playtest_map.baked_map.compiled_map.empty_scene()
    eye = np.array([0, 0, playtest_map.rules.movement.eye_height])
    return cast_rays(scene, ones + eye, others + eye, STOPS_SIGHT).is_clear


def _evenly(floor: Floats) -> Indexes:
    """The point nearest to the middle of each cell, in the finest grid that has few enough cells."""
    size = _SMALLEST_CELL
    while True:
        cells = np.unique(floor // (size, size, max(size, _STOREY)), axis=0, return_inverse=True)[1].ravel()
        if cells.max() < _MOST_VIEWPOINTS:
            break
        size *= 1.1
    middles = np.column_stack([np.bincount(cells, axis) for axis in floor.T]) / np.bincount(cells)[:, None]
    order = np.lexsort((np.linalg.norm(floor - middles[cells], axis=1), cells))
    return order[np.unique(cells[order], return_index=True)[1]]
