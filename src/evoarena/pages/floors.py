"""Parting a map into floors, so that no plan hides much of itself."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from evoarena.sim.engine.shapes import Floats

_COLUMN = 64.0  # u
_STOREY = 90.0  # u of height from which two places in a column are on different floors
_TOLERATED = 0.03  # places that another may hide, for each column of the map
_MOST_FLOORS = 4
_HOVER = 24.0  # u above the ground at which a thing is expected: an item floats at 15, and a jump reaches 45


class Floors:
    """The floors of a map, numbered from 0 at the bottom, from the places where a player can stand."""

    def __init__(self, places: Floats) -> None:
        self._limits, self._places = floor_limits(places), KDTree(places)
        self.count = len(self._limits) + 1
        self.of_places = np.searchsorted(self._limits, places[:, 2])

    def under(self, points: Floats) -> NDArray[np.intp]:
        """The floor of the ground under each point, or that of its own height if it has no ground near.

        A limit can lie just above some ground, so height alone would lift an item on it to the next floor.
        """
        distances, nearest = self._places.query(points - [0, 0, _HOVER])
        floors, is_near = np.searchsorted(self._limits, points[:, 2]), distances < _STOREY
        floors[is_near] = self.of_places[nearest[is_near]]
        return floors


def floor_limits(places: Floats) -> list[float]:
    """The heights between floors, from the lowest. Each parts as many stacked places as it can."""
    columns = np.unique(places[:, :2] // _COLUMN, axis=0, return_inverse=True)[1].ravel()
    order = np.lexsort((places[:, 2], columns))
    heights, columns = places[order, 2], columns[order]
    is_stacked = (np.diff(columns) == 0) & (np.diff(heights) > _STOREY)
    below, above = heights[:-1][is_stacked], heights[1:][is_stacked]
    limits: list[float] = []
    while len(limits) + 1 < _MOST_FLOORS and len(below):
        tried = np.unique(above.round()) - _STOREY / 3
        parted = np.searchsorted(np.sort(below), tried) - np.searchsorted(np.sort(above), tried)
        if parted.max() <= _TOLERATED * (columns.max() + 1):
            break
        limits.append(float(tried[parted.argmax()]))
        is_left = (below > limits[-1]) | (above < limits[-1])
        below, above = below[is_left], above[is_left]
    return sorted(limits)
