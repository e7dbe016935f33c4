"""A sketch's terrain as brushes, few and large because every brush costs time in play."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from evoarena.sim.maps.geometry import AXIAL_NORMALS, Mask, Records
from evoarena.sim.maps.level import BRUSH, SIDE, Contents, Point
from evoarena.sim.maps.sketch.syntax import Cell, Sketch
from evoarena.sim.maps.sketch.terrain import Ramp, Terrain

_SLAB = 64.0  # units of solid under the lowest ground and over the ceiling

T = TypeVar("T")


class Rectangle(NamedTuple):
    """Cells from `west` and `south` up to but not including `east` and `north`."""

    west: int
    south: int
    east: int
    north: int


@dataclass(frozen=True)
class Brush:
    """A box, with its top perhaps cut by a slope."""

    low: Point
    high: Point
    contents: Contents = Contents.SOLID
    slope: tuple[Point, float] | None = None  # a normal and a distance


def world_brushes(sketch: Sketch, terrain: Terrain) -> list[Brush]:
    size = sketch.settings.cell
    bottom = min(terrain.ground.values(), default=0.0) - _SLAB
    around = {(x + east, y + north) for x, y in sketch.grid for east in (-1, 0, 1) for north in (-1, 0, 1)}
    drawn = {(x, y) for x in range(sketch.columns) for y in range(sketch.rows)}
    walls = (drawn | around) - sketch.grid.keys()  # a wall is added wherever the floor reaches the edge

    brushes = boxes(walls, size, bottom, terrain.ceiling)
    brushes += boxes(drawn, size, terrain.ceiling, terrain.ceiling + _SLAB)
    level = {cell: z for cell, z in terrain.ground.items() if cell not in terrain.ramps}
    for z, cells in sorted(_cells_by_value(level).items()):
        # A floor may run on under walls and higher ground, where it does no harm.
        hidden = walls | {cell for cell, other in terrain.ground.items() if other >= z}
        brushes += [_box(area, size, bottom, z) for area in rectangles(cells, hidden)]
    for ramp, cells in _cells_by_value(terrain.ramps).items():
        brushes += [_wedge(area, ramp, size, bottom) for area in rectangles(cells)]
    for pool, cells in _cells_by_value(terrain.pools).items():
        brushes += [_box(area, size, pool.bed, pool.surface, pool.contents) for area in rectangles(cells)]
    return brushes


def boxes(cells: Collection[Cell], size: float, bottom: float, top: float) -> list[Brush]:
    return [_box(area, size, bottom, top) for area in rectangles(cells)]


def rectangles(cells: Collection[Cell], spare: Iterable[Cell] = ()) -> list[Rectangle]:
    """Few rectangles that cover `cells`. They may overlap, and may cover `spare` cells too."""
    corner = np.min(list(cells), axis=0)
    wanted = np.zeros(np.max(list(cells), axis=0) - corner + 1, dtype=bool)
    wanted[tuple((np.array(list(cells)) - corner).T)] = True
    allowed = wanted.copy()
    extra = np.array(list(spare), dtype=int).reshape(-1, 2) - corner
    allowed[tuple(extra[((extra >= 0) & (extra < wanted.shape)).all(axis=1)].T)] = True

    found = []
    for x, y in np.argwhere(wanted).tolist():
        if wanted[x, y]:
            choices = _grow(allowed, x, y), _grow(allowed.T, y, x)[::-1]
            across, up = max(choices, key=lambda area: np.count_nonzero(wanted[area]))
            gained = np.argwhere(wanted[across, up]) + corner + (across.start, up.start)
            wanted[across, up] = False
            found.append(Rectangle(*gained.min(axis=0).tolist(), *(gained.max(axis=0) + 1).tolist()))
    return found


def pack(models: list[list[Brush]]) -> tuple[Records, Records]:
    """The sides and brushes of a level, from the brushes of each of its models."""
    sides: list[tuple[object, float, int]] = []
    brushes = []
    for model, members in enumerate(models):
        for brush in members:
            distances = np.stack([0.0 - np.array(brush.low), brush.high], axis=1).ravel()
            planes = [*zip(AXIAL_NORMALS, distances, strict=True), *([brush.slope] if brush.slope else [])]
            brushes.append((len(sides), len(planes), brush.contents, model))
            sides += [(normal, distance, 0) for normal, distance in planes]
    return np.array(sides, dtype=SIDE), np.array(brushes, dtype=BRUSH)


def _cells_by_value(values: Mapping[Cell, T]) -> dict[T, list[Cell]]:
    groups = defaultdict(list)
    for cell, value in values.items():
        groups[value].append(cell)
    return groups


def _grow(allowed: Mask, first: int, second: int) -> tuple[slice, slice]:
    """The allowed rectangle about a cell that reaches furthest along the first axis, then the second."""
    along = _run(allowed[:, second], first)
    return along, _run(np.all(allowed[along], axis=0), second)


def _run(allowed: Mask, index: int) -> slice:
    marks = allowed.tobytes() + b"\0"
    return slice(marks.rfind(0, 0, index) + 1, marks.find(0, index))


def _box(area: Rectangle, size: float, bottom: float, top: float, fill: Contents = Contents.SOLID) -> Brush:
    west, south, east, north = (edge * size for edge in area)
    return Brush((west, south, bottom), (east, north, top), fill)


def _wedge(area: Rectangle, ramp: Ramp, size: float, bottom: float) -> Brush:
    """A ramp's brush. A slope along an axis needs no bevels but the six sides of its bounding box."""
    box = _box(area, size, bottom, max(ramp.start_z, ramp.stop_z))
    run, rise = (ramp.stop - ramp.start) * size, ramp.stop_z - ramp.start_z
    length = math.sqrt(run * run + rise * rise)
    back, up = -rise / length, run / length
    normal = (back, 0.0, up) if ramp.axis == 0 else (0.0, back, up)
    return Brush(box.low, box.high, slope=(normal, back * ramp.start * size + up * ramp.start_z))
