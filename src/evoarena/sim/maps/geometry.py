"""Arithmetic on arrays of points and triangles, which all readers of maps share."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Records = NDArray[np.void]

AXIAL_NORMALS = np.array([(-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)], dtype=float)
ORIGIN_DIGITS = 12  # enough to keep an origin as its editor wrote it
_STRETCH = np.array([1.0, 1.0, 3.0])  # a ledge is another place than the floor beside it
_MIN_TRIANGLE_AREA = 0.01  # square units; a smaller triangle has no trustworthy normal


def dot(a: Floats, b: Floats) -> Floats:
    """The dot product of each row. It is written out, as a library's order of summing varies by processor."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def length(rows: Floats) -> Floats:
    return np.sqrt(dot(rows, rows))


def unit(rows: Floats) -> Floats:
    """Each row at length 1, or 0 if it is too short to have a direction."""
    lengths = length(rows)[..., None]
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=lengths > 1e-9)


def bounds(points: Floats) -> tuple[Floats, Floats]:
    """The lowest and the highest corner of the box around some points."""
    rows = points.reshape(-1, 3)
    return rows.min(axis=0), rows.max(axis=0)


def face_normals(corners: Floats) -> Floats:
    """The normal of each triangle, twice as long as its area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def has_area(corners: Floats) -> Mask:
    """Which triangles are large enough to collide with."""
    return length(face_normals(corners)) / 2 >= _MIN_TRIANGLE_AREA


def as_text(numbers: Iterable[float], digits: int = 9) -> str:
    """Numbers as an entity's key holds them. Rounding to `digits` hides the noise of arithmetic."""
    return " ".join(f"{number + 0.0:.{digits}g}" for number in numbers)


def spread_out(points: Floats, count: int, taken: Floats | None = None) -> Floats:
    """So many of the points, each the farthest from those before it and from the `taken` ones."""
    stretched, chosen = points * _STRETCH, list[int]()
    starts = stretched.mean(axis=0, keepdims=True) if taken is None else taken * _STRETCH
    gaps = np.linalg.norm(stretched[:, None] - starts, axis=2).min(axis=1)
    for _ in range(min(count, len(points))):
        chosen.append(int(gaps.argmax()))
        away = np.linalg.norm(stretched - stretched[chosen[-1]], axis=1)
        gaps = away if len(chosen) == 1 and taken is None else np.minimum(gaps, away)
    return points[chosen]
