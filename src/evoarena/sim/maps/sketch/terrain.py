"""The height of every cell of a sketch, worked out from the floors that are drawn."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from evoarena.sim.maps.classnames import LIFT
from evoarena.sim.maps.level import Contents
from evoarena.sim.maps.sketch.symbols import FLOORS, LAVA, PIT, RAMPS, WATER
from evoarena.sim.maps.sketch.syntax import Cell, Sketch, neighbours

_WALKABLE_NORMAL_Z = 0.7  # of the steepest floor that players walk up
_WATER_DROP = 8.0  # units from the bank to the surface: little enough for a swimmer to climb out
_LAVA_DEPTH = 48.0  # units from the surface to the bed
_PIT_DEPTH = 512.0  # units below the lowest floor
LIFT_RECESS = 8.0  # units by which a lift's shaft is sunk, so that a rider stands on the lift alone


@dataclass(frozen=True)
class Ramp:
    """A slope along one axis, over the cells from `start` up to but not including `stop`."""

    axis: int
    start: int
    stop: int
    start_z: float
    stop_z: float


@dataclass(frozen=True)
class Pool:
    contents: Contents
    bed: float
    surface: float


@dataclass(frozen=True)
class Lift:
    cells: list[Cell]
    bottom: float
    top: float


@dataclass
class Terrain:
    ground: dict[Cell, float]  # z of the solid under every cell but the walls; a ramp's lower end
    ramps: dict[Cell, Ramp] = field(default_factory=dict)
    pools: dict[Cell, Pool] = field(default_factory=dict)
    lifts: list[Lift] = field(default_factory=list)
    ceiling: float = 0.0

    def top(self, cell: Cell) -> float:
        """The highest solid point of a cell, which is infinite for a wall."""
        if ramp := self.ramps.get(cell):
            lower = cell[ramp.axis] - ramp.start
            slope = (ramp.stop_z - ramp.start_z) / (ramp.stop - ramp.start)
            return ramp.start_z + max(slope * lower, slope * (lower + 1))
        return self.ground.get(cell, math.inf)


def terrain_of(sketch: Sketch) -> Terrain:
    floors = _floors(sketch)
    terrain = Terrain(dict(floors), ceiling=max(floors.values(), default=0.0) + sketch.settings.ceiling)
    for cell, symbol in sketch.grid.items():
        if symbol in RAMPS and cell not in terrain.ramps:
            _add_ramp(sketch, floors, terrain, cell)
    lowest = min(floors.values(), default=0.0)
    for symbol, cells in regions(sketch):
        banks = [floors[other] for cell in cells for other in neighbours(cell) if other in floors]
        if symbol == PIT:
            terrain.ground |= dict.fromkeys(cells, lowest - _PIT_DEPTH)
        elif symbol in (WATER, LAVA):
            pool = _pool(sketch, symbol, min(banks, default=lowest))
            terrain.pools |= dict.fromkeys(cells, pool)
            terrain.ground |= dict.fromkeys(cells, pool.bed)
        elif _is_lift(sketch, symbol):
            terrain.lifts.append(_lift(sketch, cells, banks))
            terrain.ground |= dict.fromkeys(cells, terrain.lifts[-1].bottom - LIFT_RECESS)
    return terrain


def regions(sketch: Sketch) -> Iterator[tuple[str, list[Cell]]]:
    """Each group of adjoining cells with the same symbol, other than floors and ramps."""
    seen: set[Cell] = set()
    for first, symbol in sketch.grid.items():
        if first in seen or symbol in FLOORS or symbol in RAMPS:
            continue
        seen.add(first)
        cells = [first]
        for cell in cells:
            alike = (other for other in neighbours(cell) if sketch.grid.get(other) == symbol)
            joined = [other for other in alike if other not in seen]
            seen.update(joined)
            cells += joined
        yield symbol, cells


def _is_lift(sketch: Sketch, symbol: str) -> bool:
    return symbol in sketch.legend and sketch.legend[symbol].classname == LIFT


def _floors(sketch: Sketch) -> dict[Cell, float]:
    """The z of every level floor: those that are drawn, and those under letters."""
    floors: dict[Cell, float] = {}
    pending: set[Cell] = set()
    for cell, symbol in sketch.grid.items():
        if symbol in FLOORS:
            floors[cell] = FLOORS[symbol] * sketch.settings.step
        elif symbol in sketch.legend and not _is_lift(sketch, symbol):
            if (height := sketch.legend[symbol].floor) is None:
                pending.add(cell)
            else:
                floors[cell] = height * sketch.settings.step
    heights = set(floors.values()) or {0.0}
    if len(heights) == 1:
        return floors | dict.fromkeys(pending, min(heights))

    # Letters take their height from the floors beside them, and then pass it on to other letters.
    candidates = pending
    while settled := {cell: z for cell in candidates if (z := _usual_height(cell, floors)) is not None}:
        floors |= settled
        pending -= settled.keys()
        candidates = {other for cell in settled for other in neighbours(cell) if other in pending}
    if pending:
        cell = next(cell for cell in sketch.grid if cell in pending)
        letter = sketch.grid[cell]
        raise sketch.error(
            cell,
            f"the floors beside '{letter}' do not settle how high it stands. Move it, or give the height in "
            f"the legend, as in '{letter} = {sketch.legend[letter].classname} floor=2'.",
        )
    return floors


def _usual_height(cell: Cell, floors: dict[Cell, float]) -> float | None:
    """The height that is commonest beside `cell`, if one is."""
    votes = Counter(floors[other] for other in neighbours(cell) if other in floors).most_common(2)
    if not votes or (len(votes) == 2 and votes[0][1] == votes[1][1]):
        return None
    return votes[0][0]


def _add_ramp(sketch: Sketch, floors: dict[Cell, float], terrain: Terrain, cell: Cell) -> None:
    symbol = sketch.grid[cell]
    axis = 0 if RAMPS[symbol][0] else 1

    def along(index: int) -> Cell:
        return (index, cell[1]) if axis == 0 else (cell[0], index)

    start, stop = cell[axis], cell[axis] + 1
    while sketch.grid.get(along(start - 1)) == symbol:
        start -= 1
    while sketch.grid.get(along(stop)) == symbol:
        stop += 1
    if along(start - 1) not in floors or along(stop) not in floors:
        sides = ("left and right", "top and bottom")[axis]
        raise sketch.error(cell, f"this ramp needs a level floor at its {sides} ends. Draw one at each.")
    ramp = Ramp(axis, start, stop, floors[along(start - 1)], floors[along(stop)])
    rise = (ramp.stop_z - ramp.start_z) * RAMPS[symbol][axis]
    if rise == 0:
        raise sketch.error(cell, "this ramp joins two floors of the same height. Change one, or draw floor.")
    if rise < 0:
        reverse = {">": "<", "<": ">", "^": "v", "v": "^"}[symbol]
        raise sketch.error(cell, f"a ramp's arrow points uphill, and this one points down. Use '{reverse}'.")
    needed = math.ceil(rise / math.tan(math.acos(_WALKABLE_NORMAL_Z)) / sketch.settings.cell)
    if stop - start < needed:
        raise sketch.error(cell, f"this ramp is too steep to walk up. Make it {needed} cells long, or more.")
    for index in range(start, stop):
        terrain.ramps[along(index)] = ramp
        terrain.ground[along(index)] = min(ramp.start_z, ramp.stop_z)


def _pool(sketch: Sketch, symbol: str, bank: float) -> Pool:
    if symbol == WATER:
        return Pool(Contents.WATER, bank - _WATER_DROP - sketch.settings.water_depth, bank - _WATER_DROP)
    surface = bank - sketch.settings.lava_drop
    return Pool(Contents.LAVA, surface - _LAVA_DEPTH, surface)


def _lift(sketch: Sketch, cells: list[Cell], banks: list[float]) -> Lift:
    floor = sketch.legend[sketch.grid[cells[0]]].floor
    bottom = min(banks, default=0.0) if floor is None else floor * sketch.settings.step
    if not banks or max(banks) <= bottom:
        problem = "this lift has nowhere to go. Draw a lower and a higher floor beside it."
        raise sketch.error(cells[0], problem)
    return Lift(cells, bottom, max(banks))
