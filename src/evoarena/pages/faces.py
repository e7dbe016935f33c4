"""The polygons of convex shapes, which the engine knows only by their planes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.sim.engine.shapes import Floats, floats

_TOLERANCE = 0.01  # u
_SMALLEST = 0.5  # square units; a bevel touches its shape only along an edge


@dataclass(frozen=True)
class Faces:
    corners: Floats  # of one face after the other, anticlockwise from outside
    counts: NDArray[np.int64]
    shapes: NDArray[np.int64]
    sides: NDArray[np.int64]


def faces_of(all_shapes: NDArray[Any], all_sides: NDArray[Any], chosen: NDArray[np.int64]) -> Faces:
    """A shape's polygons. Each begins as a large square, from which the other sides cut pieces off."""
    normals, distances = floats(all_sides["normal"]), all_sides["distance"]
    first, side_counts = all_shapes["first_side"], all_shapes["end_side"] - all_shapes["first_side"]
    shapes = np.repeat(chosen, side_counts[chosen])
    starts = np.cumsum(side_counts[chosen]) - side_counts[chosen]
    sides = first[shapes] + np.arange(len(shapes)) - np.repeat(starts, side_counts[chosen])
    low, high = floats(all_shapes["low"])[shapes], floats(all_shapes["high"])[shapes]
    polygons = _squares(normals[sides], distances[sides], low, high)
    finished, pending = [], np.arange(len(sides))
    for turn in range(side_counts[chosen].max(initial=0)):
        knife = first[shapes[pending]] + turn
        polygons = _clipped(polygons, normals[knife], distances[knife])
        is_left, is_done = _areas(polygons) > _SMALLEST, side_counts[shapes[pending]] == turn + 1
        finished.append((pending[is_left & is_done], polygons[is_left & is_done]))
        pending, polygons = pending[is_left & ~is_done], polygons[is_left & ~is_done]
    kept = np.concatenate([np.zeros(0, int), *(numbers for numbers, _ in finished)])
    corners = np.concatenate([np.zeros((0, 3)), *(one[_are_new(one)] for _, one in finished)])
    counts = np.concatenate([np.zeros(0, int), *(_are_new(one).sum(axis=1) for _, one in finished)])
    return Faces(corners, counts, shapes[kept], sides[kept])


def _squares(normals: Floats, distances: Floats, low: Floats, high: Floats) -> Floats:
    middle, size = (low + high) / 2, np.linalg.norm(high - low, axis=1, keepdims=True) + 1
    middle -= normals * ((middle * normals).sum(axis=1) - distances)[:, None]
    one = np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])
    one *= size / np.linalg.norm(one, axis=1, keepdims=True)
    other = np.cross(normals, one)
    spokes: Floats = np.stack([one + other, other - one, -one - other, one - other], axis=1)
    return middle[:, None] + spokes


def _are_new(polygons: Floats) -> NDArray[np.bool_]:
    """Which corners differ from the one before. A polygon with fewer than others repeats its last."""
    is_new: NDArray[np.bool_] = np.abs(polygons - np.roll(polygons, 1, axis=1)).max(axis=2) > _TOLERANCE
    return is_new


def _areas(polygons: Floats) -> Floats:
    spokes = polygons - polygons[:, :1]
    areas: Floats = np.linalg.norm(np.cross(spokes[:, :-1], spokes[:, 1:]).sum(axis=1), axis=1) / 2
    return areas


def _clipped(polygons: Floats, normals: Floats, distances: Floats) -> Floats:
    """The polygons, each clipped by its own plane, by Sutherland and Hodgman's method."""
    heights = np.einsum("pcx,px->pc", polygons, normals) - distances[:, None]
    is_cut = heights.max(axis=1) > _TOLERANCE
    corners, heights = polygons[is_cut], heights[is_cut]
    is_inside = heights <= _TOLERANCE
    crosses = is_inside != np.roll(is_inside, -1, axis=1)
    shares = (heights / np.where(crosses, heights - np.roll(heights, -1, axis=1), 1)).clip(0, 1)
    crossings = corners + (np.roll(corners, -1, axis=1) - corners) * shares[..., None]
    doubled = len(corners), 2 * corners.shape[1]
    candidates = np.stack([corners, crossings], axis=2).reshape(*doubled, 3)
    is_kept = np.stack([is_inside & _are_new(corners), crosses], axis=2).reshape(doubled)
    last = np.maximum(is_kept.sum(axis=1) - 1, 0)
    places = np.arange(max(last.max(initial=0) + 1, polygons.shape[1]))
    order = np.take_along_axis(
        np.argsort(~is_kept, axis=1, kind="stable"), np.minimum(places, last[:, None]), 1
    )
    result = polygons[:, np.minimum(places, polygons.shape[1] - 1)]
    result[is_cut] = np.take_along_axis(candidates, order[..., None], axis=1)
    return result
