"""Where a box has room among triangles. Markers and arcs are settled before the engine has a level."""

import itertools
import math

import numpy as np

from evoarena.sim.maps.geometry import Floats, face_normals
from evoarena.sim.maps.jump_pads import Box

PLAYER = Box(15.0, 56.0)  # under the openarena rules
ITEM = Box(15.5, 31.5)  # the engine's, with room for a triangle's thickness
PIN = Box(0.5, 0.5)  # for finding a surface at a point

_TOUCH = 0.01  # u of overlap that still count as resting on something
_MOST_RISE = 40.0  # u; enough for an item on the steepest floor
_SIDESTEPS = sorted(itertools.product((0, -8, 8, -15, 15), repeat=2), key=lambda step: math.hypot(*step))
_SIDESTEP_PRICE = 2.0  # against rising, so that a marker on a slope is not moved downhill


class Probe:
    def __init__(self, corners: Floats) -> None:
        self._corners = corners
        self._low, self._high = corners.min(axis=1).T.copy(), corners.max(axis=1).T.copy()

    def within(self, low: Floats, high: Floats) -> "Probe":
        """A quicker probe that knows only the column between two corners on the floor plan."""
        return Probe(self._in_column(low, high))

    def blocked(self, point: Floats, box: Box) -> tuple[Floats, Floats]:
        """For each triangle above or below a point, the heights between which a box's soles cannot be.

        By the separating axis theorem: along each axis the box overlaps the triangle for a span of heights.
        """
        corners = self._in_column(point - box.radius, point + box.radius) - (point[0], point[1], 0)
        axes = _separating_axes(corners)
        shadows = axes @ corners.transpose(0, 2, 1)
        reach = np.abs(axes) @ (box.radius, box.radius, box.height / 2)
        near, far, tilt = shadows.min(axis=2) - reach, shadows.max(axis=2) + reach, axes[..., 2]
        is_level = tilt < 1e-9
        is_met = ~(is_level & ((near > 0) | (far < 0))).any(axis=1)
        tilt = np.where(is_level, 1.0, tilt)
        low = np.where(is_level, -np.inf, near / tilt).max(axis=1) - box.height / 2
        high = np.where(is_level, np.inf, far / tilt).min(axis=1) - box.height / 2
        is_met &= low < high
        return low[is_met] + _TOUCH, high[is_met]

    def is_free(self, soles: Floats, box: Box) -> bool:
        low, high = self.blocked(soles, box)
        return not ((low < soles[2]) & (soles[2] < high - _TOUCH)).any()

    def floor(self, point: Floats, lowest: float, highest: float) -> float | None:
        """The highest surface between two heights, above or below a point."""
        _, tops = self.blocked(point, PIN)
        tops = tops[(tops >= lowest - _TOUCH) & (tops <= highest)]
        return float(tops.max()) if len(tops) else None

    def with_room(self, soles: Floats, box: Box) -> Floats:
        """The nearest place at which a box is clear of a slope or a wall, or `soles` if there is none."""
        best, least_price = soles, math.inf
        for east, north in _SIDESTEPS:
            price = _SIDESTEP_PRICE * math.hypot(east, north)
            if price >= least_price:
                break
            beside = soles + np.array([east, north, 0])
            rise = self._rise(beside, box)
            if rise <= _MOST_RISE and price + rise < least_price:
                best, least_price = beside + np.array([0, 0, rise]), price + rise
        return best

    def _rise(self, soles: Floats, box: Box) -> float:
        low, high = self.blocked(soles, box)
        height = soles[2]
        while height <= soles[2] + _MOST_RISE and (met := (low < height) & (height < high - _TOUCH)).any():
            height = high[met].max()
        return float(height - soles[2])

    def _in_column(self, low: Floats, high: Floats) -> Floats:
        found = np.flatnonzero((self._low[0] < high[0]) & (self._high[0] > low[0]))
        found = found[(self._low[1, found] < high[1]) & (self._high[1, found] > low[1])]
        return np.asarray(self._corners.take(found, axis=0))


def _separating_axes(corners: Floats) -> Floats:
    """Thirteen axes for each triangle, none pointing down. Each has length 1, or 0 if it is undefined."""
    edges = np.roll(corners, -1, axis=1) - corners
    own = np.broadcast_to(np.eye(3), corners.shape)
    crossed = np.cross(edges[:, :, None], np.eye(3)).reshape(-1, 9, 3)
    axes = np.concatenate([own, face_normals(corners)[:, None], crossed], axis=1)
    lengths = np.maximum(np.linalg.norm(axes, axis=2, keepdims=True), 1e-12)
    result: Floats = axes / np.where(axes[..., 2:] < 0, -lengths, lengths)
    return result
