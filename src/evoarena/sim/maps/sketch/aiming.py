"""Which way a spawn point faces, and the arc along which a jump pad throws."""

import math

from evoarena.sim.maps.jump_pads import LARGE_PLAYER, SAMPLE_SPACING, next_clearance, usual_clearance
from evoarena.sim.maps.level import Point
from evoarena.sim.maps.sketch.syntax import Cell, Sketch
from evoarena.sim.maps.sketch.terrain import Terrain

_STRAIGHT = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}  # by yaw, a step east and north
_COMPASS = _STRAIGHT | {45: (1, 1), 135: (-1, 1), 225: (-1, -1), 315: (1, -1)}
_EYE_HEIGHT = 50.0  # u, of a player under the openarena rules


def open_direction(sketch: Sketch, terrain: Terrain, cell: Cell) -> int:
    """The yaw with the longest view from `cell`; among equals, the one toward the middle of the map."""
    eye = terrain.ground[cell] + _EYE_HEIGHT

    def merit(yaw: int) -> tuple[float, float]:
        (x, y), (east, north) = cell, _COMPASS[yaw]
        while max(map(terrain.top, ((x + east, y), (x, y + north), (x + east, y + north)))) < eye:
            x, y = x + east, y + north
        inward = east * (sketch.columns - 1 - 2 * cell[0]) + north * (sketch.rows - 1 - 2 * cell[1])
        return (x - cell[0]) ** 2 + (y - cell[1]) ** 2, inward

    return max(_COMPASS, key=merit)


def pad_apex(sketch: Sketch, terrain: Terrain, start: Point, end: Point) -> Point | None:
    """The top of a parabola between two points on the floor that meets nothing, if there is one.

    Gravity sets how fast the arc is flown but not its shape, so a pad works under any rules.
    """
    higher = max(start[2], end[2])
    room = terrain.ceiling - LARGE_PLAYER.height - higher
    across = math.sqrt((end[0] - start[0]) ** 2 + (end[1] - start[1]) ** 2)
    clearance = min(usual_clearance(across), room)
    while 0 < clearance <= room:
        up, down = math.sqrt(higher + clearance - start[2]), math.sqrt(higher + clearance - end[2])
        share = up / (up + down)
        apex = (*_between(start, end, share), higher + clearance)
        if _is_clear(sketch, terrain, start, end, apex[2], share, math.ceil(across / SAMPLE_SPACING)):
            return apex
        clearance = next_clearance(clearance)
    return None


def _between(start: Point, end: Point, share: float) -> tuple[float, float]:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _is_clear(
    sketch: Sketch, terrain: Terrain, start: Point, end: Point, top: float, apex_share: float, samples: int
) -> bool:
    size = sketch.settings.cell
    radius = min(LARGE_PLAYER.radius, size / 2 - 1)
    for sample in range(1, samples):
        x, y = _between(start, end, sample / samples)
        soles = top - (top - start[2]) * (sample / samples / apex_share - 1) ** 2
        corners = [(x + east, y + north) for east in (-radius, radius) for north in (-radius, radius)]
        if any(terrain.top((int(cx // size), int(cy // size))) > soles for cx, cy in corners):
            return False
    return True
