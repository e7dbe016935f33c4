"""Parting a map into floors, so that no plan hides much of itself."""

import numpy as np

from evoarena.engine.shapes import Floats

_COLUMN = 64.0  # u
_STOREY = 90.0  # u of height from which two places in a column are on different floors
_TOLERATED = 0.03  # places that another may hide, for each column of the map
_MOST_FLOORS = 4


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
