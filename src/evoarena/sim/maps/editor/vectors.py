"""Arithmetic on rows of three numbers that gives the same bits on every machine."""

import numpy as np

from evoarena.sim.maps.editor.document import Floats
from evoarena.sim.maps.level import Point


def dot(a: Floats, b: Floats) -> Floats:
    """Written out, because a library may sum in another order on another processor."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def length(rows: Floats) -> Floats:
    return np.sqrt(dot(rows, rows))


def unit(rows: Floats) -> Floats:
    """Each row at length 1, or 0 if it is too short to have a direction."""
    lengths = length(rows)[..., None]
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=lengths > 1e-9)


def as_point(row: Floats) -> Point:
    x, y, z = row.tolist()
    return x, y, z


def as_text(row: Floats) -> str:
    """As an entity's key holds a point."""
    return " ".join(f"{number + 0.0:.12g}" for number in row.tolist())
