"""Triangles for concave polygons, over whose notches and doorways a fan would spill."""

import numpy as np

from evoarena.sim.maps.geometry import Floats, Integers, face_normals


def mend_concave(corners: Floats, fan_sizes: Integers) -> Floats:
    """Cut anew, in place, each fan that folds back on itself. `corners` holds one fan after the other."""
    starts, normals = np.cumsum(fan_sizes) - fan_sizes, face_normals(corners)
    whole = np.add.reduceat(normals, starts)
    is_backward = (normals * np.repeat(whole, fan_sizes, axis=0)).sum(axis=1) < 0
    for polygon in np.flatnonzero(np.logical_or.reduceat(is_backward, starts)):
        fan = corners[starts[polygon] : starts[polygon] + fan_sizes[polygon]]
        outline = np.concatenate([fan[0, :2], fan[:, 2]])
        fan[:] = outline[_clip_ears(_flattened(outline, whole[polygon]))]
    return corners


def _flattened(outline: Floats, normal: Floats) -> Floats:
    """An outline in 2D, seen along the axis nearest to its normal so that it runs anticlockwise."""
    along = int(np.abs(normal).argmax())
    others = [(along + 1) % 3, (along + 2) % 3]
    return outline[:, others if normal[along] > 0 else others[::-1]]


def _clip_ears(points: Floats) -> list[list[int]]:
    """Triangles for an outline, by ear clipping. If it crosses itself, what is left becomes a fan."""
    ring, triangles, misses = list(range(len(points))), [], 0
    while len(ring) > 3 and misses < len(ring):
        if _is_ear(points[ring[:3]], points[ring[3:]]):
            triangles.append(ring[:3])
            del ring[1]
            misses = 0
        else:
            misses += 1
        ring.append(ring.pop(0))
    return triangles + [[ring[0], ring[at], ring[at + 1]] for at in range(1, len(ring) - 1)]


def _is_ear(tip: Floats, others: Floats) -> bool:
    """Whether three corners turn left and hold no other. A corner may repeat, where a hole is bridged."""
    edges = tip[[1, 2, 0]] - tip
    if edges[0, 0] * edges[1, 1] < edges[0, 1] * edges[1, 0]:
        return False
    offsets = others[:, None] - tip
    is_inside = (edges[:, 0] * offsets[..., 1] >= edges[:, 1] * offsets[..., 0]).all(axis=1)
    is_apart = (np.abs(offsets).max(axis=2) > 0).all(axis=1)
    return not (is_inside & is_apart).any()
