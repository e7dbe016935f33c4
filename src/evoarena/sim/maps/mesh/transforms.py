"""Matrices: from a node to its file, and from the file to the map, in which z is up."""

import math
from collections.abc import Sequence

import numpy as np

from evoarena.sim.maps.geometry import Floats

# Rotations, so that a right-handed file is not mirrored.
_UPRIGHT = {
    "x": ((0, 1, 0), (0, 0, 1), (1, 0, 0)),
    "y": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
}
_GRAIN = 1024  # steps to a map unit


def file_to_map(up: str, scale: float) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3] = np.array(_UPRIGHT[up]) * scale
    return matrix


def axis(name: str) -> Floats:
    """The unit vector called "x", "-z" and so on."""
    vector: Floats = np.eye(3)["xyz".index(name[-1])] * (-1.0 if name.startswith("-") else 1.0)
    return vector


def compose(
    translation: Sequence[float], rotation: Sequence[float] = (0, 0, 0, 1), scale: Sequence[float] = (1, 1, 1)
) -> Floats:
    """Scale, then turn by the quaternion (x, y, z, w), then move."""
    size = math.hypot(*rotation) or 1.0
    x, y, z, w = (part / size for part in rotation)
    crossing = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * crossing + 2 * crossing @ crossing) * scale
    matrix[:3, 3] = translation
    return matrix


def moved(corners: Floats, matrix: Floats) -> Floats:
    """Triangles under a transform. A mirror would turn them inside out, so it also reverses their corners."""
    result: Floats = corners @ matrix[:3, :3].T + matrix[:3, 3]
    return result[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else result


def snapped(lengths: Floats) -> Floats:
    """Lengths rounded to a fine grid, since the noise of single precision would tilt a level floor."""
    return np.round(lengths * _GRAIN) / _GRAIN + 0.0
