"""Curved patches as one-sided triangles, as coarse as those that the game collides with."""

from collections.abc import Iterable

import numpy as np

from evoarena.sim.maps.geometry import Floats, Records, has_area
from evoarena.sim.maps.level import ONE_SIDED, TRIANGLE, Contents, new_triangles
from evoarena.sim.maps.limits import MAX_TRIANGLES, check_count

_FLAT_ENOUGH = 16.0  # units between the middle of a curve and the middle of its chord
BLOCKING = Contents.SOLID | Contents.PLAYER_CLIP  # a patch has no inside, so it cannot hold a liquid
_KEPT = BLOCKING | Contents.SEE_THROUGH | Contents.DETAIL


def triangulate(patches: Iterable[tuple[Floats, int, int, int]], source: str) -> Records:
    """The triangles of those patches that block. Each is its control points, contents, surface and model."""
    parts, total = [np.zeros(0, TRIANGLE)], 0
    for control, contents, surface, model in patches:
        if contents & BLOCKING:
            corners = _corners(control, source)
            parts.append(new_triangles(corners, contents & _KEPT, int(surface) | ONE_SIDED, model))
            total += len(parts[-1])
            check_count(total, MAX_TRIANGLES, "triangles", source)
    triangles = np.concatenate(parts)
    return triangles[has_area(triangles["corners"])]


def _corners(control: Floats, source: str) -> Floats:
    """The corners of the triangles for control points of shape (height, width, 3), both odd."""
    columns = _subdivide(control.swapaxes(0, 1), source)
    grid = _subdivide(columns.swapaxes(0, 1), source)
    here, along, across, opposite = grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]
    return np.stack([here, along, opposite, opposite, across, here], axis=2).reshape(-1, 3, 3)


def _subdivide(control: Floats, source: str) -> Floats:
    """Points on the quadratic curves that run along the first axis, all cut at the same places."""
    start, middle, end = control[:-2:2], control[1::2], control[2::2]
    bulge = np.linalg.norm(2 * middle - start - end, axis=2).max(axis=1) / 4
    pieces = np.ones(len(bulge), dtype=np.int64)
    while (too_curved := bulge >= _FLAT_ENOUGH * pieces**2).any():  # halving a span quarters its bulge
        pieces[too_curved] *= 2
    check_count(int(pieces.sum()) * (control.shape[1] - 1), MAX_TRIANGLES, "triangles", source)
    span = np.repeat(np.arange(len(pieces)), pieces)
    t = ((np.arange(len(span)) - (np.cumsum(pieces) - pieces)[span]) / pieces[span])[:, None, None]
    points = (1 - t) ** 2 * start[span] + 2 * t * (1 - t) * middle[span] + t**2 * end[span]
    return np.concatenate([points, control[-1:]])
