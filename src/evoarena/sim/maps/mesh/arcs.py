"""The arc along which a jump pad throws a player to the place that the designer marked."""

import math
from collections.abc import Iterator

import numpy as np

from evoarena.sim.maps.geometry import Floats, Mask
from evoarena.sim.maps.jump_pads import (
    CLEARANCE_STEP,
    LARGE_PLAYER,
    SAMPLE_SPACING,
    Box,
    next_clearance,
    usual_clearance,
)
from evoarena.sim.maps.level import PAD_HEIGHT
from evoarena.sim.maps.mesh.probing import PIN, PLAYER, Probe

_PAD_FALL = 64.0  # u under a pad within which a floor is where its users start
_STEP = 18.0  # u that a player steps up; anything lower is not overhead
_MOST_CLEARANCE = 2048.0  # u, above which no arc is tried
_MOST_SAMPLES = 256  # of one arc, which bounds the time


def aim_pad(probe: Probe, low: Floats, high: Floats, end: Floats) -> tuple[Floats, bool]:
    """The point at which the game must aim a trigger with these bounds, and whether the arc meets nothing.

    The game measures an arc from the middle of the trigger, and we from the soles of its user.
    """
    middle = (low + high) / 2
    floor = probe.floor(middle, low[2] - _PAD_FALL, middle[2])
    start = np.array([middle[0], middle[1], low[2] if floor is None else floor])
    apex, is_clear = _find_apex(probe, start, end)
    if high[2] - start[2] > PAD_HEIGHT:  # a pad pushes for as long as its user is in it
        launch = (apex - start) * (1, 1, 2)
        room = np.append((high - low)[:2] / 2 + PLAYER.radius, high[2] - start[2] - PAD_HEIGHT)
        start += launch / np.abs(launch / room).max()
        apex, is_clear = _find_apex(probe, start, end)
    return apex + middle - start, is_clear


def _find_apex(probe: Probe, start: Floats, end: Floats) -> tuple[Floats, bool]:
    """The top of a parabola between two places for the soles.

    Gravity sets how fast the arc is flown but not its shape, so a pad works under any rules.
    """
    across = math.dist(start[:2], end[:2])
    usual = usual_clearance(across)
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
    """The clearances to try: the usual one, higher ones, and then lower ones for a low ceiling."""
    clearance = usual
    while clearance <= max(usual, _MOST_CLEARANCE):
        yield clearance
        clearance = next_clearance(clearance)
    clearance = usual
    while (clearance := clearance * 0.8) >= CLEARANCE_STEP:
        yield clearance


def _are_clear(probe: Probe, start: Floats, end: Floats, up: Floats, down: Floats, box: Box) -> Mask:
    """Which arcs meet nothing. `up` and `down` are the square roots of each one's rise and fall."""
    across = math.dist(start[:2], end[:2])
    shares = np.linspace(0, 1, min(math.ceil(across / SAMPLE_SPACING), _MOST_SAMPLES) + 1)
    heights = start[2] + up**2 - (shares[:, None] * (up + down) - up) ** 2
    is_clear = np.ones(len(up), bool)
    for share, before, now in zip(shares, [heights[0], *heights[:-1]], heights, strict=True):
        point = start + (end - start) * share
        if min(share, 1 - share) * across > box.radius:
            low, high = probe.blocked(point, box)
        else:  # here a player brushes the floor, and perhaps a wall, so only what is overhead counts
            low, high = probe.blocked(point, Box(PIN.radius, box.height))
            is_overhead = high > (start if share < 0.5 else end)[2] + _STEP
            low, high = low[is_overhead], high[is_overhead]
        is_inside = (low[:, None] < now) & (now < high[:, None])
        # From one sample to the next, a steep arc can pass right through a thin ceiling.
        is_passed = (np.minimum(before, now) < low[:, None]) & (high[:, None] < np.maximum(before, now))
        is_clear &= ~(is_inside | is_passed).any(axis=0)
    return is_clear
