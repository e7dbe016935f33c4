"""The outline of every face of every brush: a huge square on its plane, cut by the brush's other planes."""

from typing import NamedTuple

import numpy as np

from evoarena.sim.maps.geometry import Floats, Integers, Mask, dot, unit
from evoarena.sim.maps.limits import MAX_COORDINATE

UNCUT = -1  # in place of a neighbour, along an edge of the first square
_HALF_SQUARE = 16.0 * MAX_COORDINATE  # units; far beyond any face that a level may have
_ON_PLANE = 1e-6  # units above a plane within which a corner is not cut off


class Corners(NamedTuple):
    """The corners of many faces. Those of one face are together, and in order around it."""

    position: Floats
    face: Integers
    neighbour: Integers  # the face across the edge from this corner to the next

    def select(self, chosen: Mask | Integers) -> "Corners":
        return Corners(self.position[chosen], self.face[chosen], self.neighbour[chosen])


def outline_faces(normals: Floats, distances: Floats, brush: Integers) -> Corners:
    """The corners of every face; one that misses its brush gets none. `brush` is in rising order."""
    first = np.searchsorted(brush, brush)
    counts = np.searchsorted(brush, brush, side="right") - first
    corners = _squares(normals, distances)
    finished = []
    for rank in range(counts.max(initial=0)):
        if (done := counts[corners.face] == rank).any():
            finished.append(corners.select(done))
            corners = corners.select(~done)
        cutter = first[corners.face] + rank
        corners = _cut(corners, dot(corners.position, normals[cutter]) - distances[cutter], cutter)
    return Corners(*map(np.concatenate, zip(*finished, corners, strict=True)))


def _squares(normals: Floats, distances: Floats) -> Corners:
    across = unit(np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)]))
    up = np.cross(normals, across)
    reach = np.stack([across + up, up - across, -across - up, across - up], axis=1) * _HALF_SQUARE
    position = ((normals * distances[:, None])[:, None] + reach).reshape(-1, 3)
    return Corners(position, np.arange(len(position)) // 4, np.full(len(position), UNCUT))


def _cut(corners: Corners, heights: Floats, cutter: Integers) -> Corners:
    """Keep the corners that are not above their cutter's plane, and add one where an edge crosses it."""
    inside = heights <= _ON_PLANE
    following = _following(corners.face)
    crosses = inside != inside[following]
    yields = inside.astype(np.int64) + crosses
    result = corners.select(np.repeat(np.arange(len(yields)), yields))
    start, added = np.flatnonzero(crosses), np.cumsum(yields)[crosses] - 1
    end = following[start]
    share = np.clip(heights[start] / (heights[start] - heights[end]), 0.0, 1.0)
    result.position[added] += share[:, None] * (corners.position[end] - corners.position[start])
    result.neighbour[added] = np.where(inside[start], cutter[start], corners.neighbour[start])
    return result


def _following(face: Integers) -> Integers:
    """The next corner around each face."""
    following = np.arange(1, len(face) + 1)
    following[np.diff(face, append=-1) != 0] = np.flatnonzero(np.diff(face, prepend=-1))
    return following
