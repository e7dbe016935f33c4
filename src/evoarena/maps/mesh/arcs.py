"""The arc along which a jump pad throws a player to the place that the designer marked."""

import math
from collections.abc import Iterator

import numpy as np

from evoarena.maps.mesh.probing import LARGE_PLAYER, PLAYER, Box, Probe
from evoarena.maps.mesh.scene import Floats

_USUAL_CLEARANCE = 64.0  # u from the higher end of an arc to its apex
_CLEARANCE_STEP = 16.0
_MOST_CLEARANCE = 2048.0
_SAMPLE_SPACING, _MOST_SAMPLES = 8.0, 256


def find_apex(probe: Probe, start: Floats, end: Floats) -> tuple[Floats, bool]:
    """The top of a parabola between two places for the soles, and whether it meets nothing on its way.

    Gravity sets how fast the arc is flown but not its shape, so a pad works under any rules.
    """
    across = math.dist(start[:2], end[:2])
    usual = max(_USUAL_CLEARANCE, across / 6)  # a long flat arc would be too fast to land
    tops = max(start[2], end[2]) + np.array(list(_clearances(usual)))
    up, down = np.sqrt(tops - start[2]), np.sqrt(tops - end[2])
    apexes = start + (end - start) * (up / (up + down))[:, None]
    apexes[:, 2] = tops
    margin = LARGE_PLAYER.radius
    probe = probe.within(np.minimum(start, end) - margin, np.maximum(start, end) + margin)
    for box in (LARGE_PLAYER, PLAYER):
        is_clear = _are_clear(probe, start, end, up, down, box)
        if is_clear.any():
            return apexes[is_clear.argmax()], True
    return apexes[0], False


def _clearances(usual: float) -> Iterator[float]:
    """In the order of preference: the usual one, higher ones, and then lower ones for a low ceiling."""
    clearance = usual
    while clearance <= max(usual, _MOST_CLEARANCE):
        yield clearance
        clearance += max(_CLEARANCE_STEP, clearance / 8)
    clearance = usual
    while (clearance := clearance * 0.8) >= _CLEARANCE_STEP:
        yield clearance


def _are_clear(probe: Probe, start: Floats, end: Floats, up: Floats, down: Floats, box: Box) -> Floats:
    """For each arc. `up` and `down` are the square roots of its rise and of its fall."""
    across = math.dist(start[:2], end[:2])
    shares = np.linspace(0, 1, min(math.ceil(across / _SAMPLE_SPACING), _MOST_SAMPLES) + 1)
    # At its very ends a player brushes the floor, and perhaps the wall behind the pad.
    shares = shares[np.minimum(shares, 1 - shares) * across > box.radius]
    heights = start[2] + up**2 - (shares[:, None] * (up + down) - up) ** 2
    is_clear = np.ones(len(up), bool)
    for at, share in enumerate(shares):
        low, high = probe.blocked(start + (end - start) * share, box)
        # From one sample to the next, a steep arc can pass right through a thin ceiling.
        both = heights[max(at - 1, 0) : at + 1]
        is_clear &= ~((low[:, None] < both.max(axis=0)) & (heights[at] < high[:, None])).any(axis=0)
    return is_clear
