"""Dividing the open space of a map into clusters, for a map that was not compiled with any.

A lattice of points fills the map, and is cut into blocks. The points of one block that are joined by
free lines are a cluster. Both are centred on the map, so a symmetric map gets symmetric clusters.
"""

import math
from dataclasses import astuple
from typing import Annotated

import numpy as np

from evoarena.compiled.kernels import kernel, usual_program
from evoarena.compiled.native import native
from evoarena.compiled.records import SHARED, Array, Int32, Record, Value, as_numpy, dtype_of, fill
from evoarena.compiled.vectors import ZERO, Vec
from evoarena.sim.engine.arena import Arena
from evoarena.sim.engine.clipping import BoxSweep
from evoarena.sim.engine.collision import trace_fixed
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.engine.shapes import floats, set_floats
from evoarena.sim.engine.sight import STOPS_SOUND
from evoarena.sim.maps.geometry import Floats

BLOCK = 12  # points along the side of a block; even, and chosen by benchmarks/hearing.py blocks
MOST_POINTS = 2_000_000  # a larger map gets a wider lattice, which bounds time and memory
MOST_CLUSTERS = 4096  # a map with more gets larger blocks, which bounds the table to 2 MiB

_WIDENING = 8.0  # u by which the spacing grows until the points are few enough
_RIM = 2  # points beyond the outermost walls, for a player who stands on top of those
_WAITING = -2  # in place of the cluster of a point that has been reached from another block


class Cell(Value):
    """A point of the lattice, by its column, row and layer."""

    x: int
    y: int
    z: int


class Lattice(Record):
    centre: Vec  # of the map, and of a block; it lies midway between eight points
    beyond_centre: Cell  # the one of those eight that is highest on each axis
    spacing: Vec
    size: Cell
    block: int  # points along the side of a block
    cluster_count: int
    clusters: Array[Int32]  # of each point; NOBODY in a wall, or where no player gets


class _Flood(Record):
    arena: Annotated[Arena, SHARED]
    lattice: Annotated[Lattice, SHARED]
    places: Array[Vec]
    waiting: Array[Int32]  # points from which a cluster may start
    waiting_count: int
    growing: Array[Int32]  # points of the present cluster whose neighbours are yet to be tried


def find_clusters(arena: Arena, places: Floats, spacing: float) -> Lattice:
    """The clusters of all the space that is open to `places`, as far as a block beyond those."""
    shapes = as_numpy(arena.shapes)
    walls = shapes[["low", "high"]][shapes["contents"] & STOPS_SOUND != 0]
    bounds = np.array([floats(walls["low"]).min(axis=0), floats(walls["high"]).max(axis=0)])
    reached, spacings = np.array([places.min(axis=0), places.max(axis=0)]), np.full(3, spacing)
    while math.prod(astuple((lattice := _laid_out(bounds, reached, spacings)).size)) > MOST_POINTS:
        spacings[:2] += _WIDENING  # with layers farther apart, all the points by a floor could lie in it
    count, points = math.prod(astuple(lattice.size)), np.zeros(len(places), dtype_of(Vec))
    set_floats(points, places)
    waiting, growing = np.empty((2, count), np.int32)
    while True:
        fill(lattice, clusters=np.full(count, NOBODY, np.int32), cluster_count=0)
        flood = _Flood(arena=arena, lattice=lattice, places=points, waiting=waiting, growing=growing)
        if native(_flood)(flood) or lattice.block > 2 * max(astuple(lattice.size)):
            return lattice
        lattice.block *= 2


def _laid_out(bounds: Floats, reached: Floats, spacings: Floats) -> Lattice:
    """A lattice without clusters, within the map's `bounds`, of whole blocks around the box `reached`."""
    centre, outward = bounds.mean(axis=0), np.array([[-1], [1]])
    blocks = np.round((reached - centre) / (spacings * BLOCK)) + outward
    farthest = np.ceil((bounds[1] - centre) / spacings) + _RIM
    first, end = np.clip(blocks * BLOCK + outward * BLOCK // 2, -farthest, farthest).astype(np.int64)
    cells = {"size": Cell(*(end - first).tolist()), "beyond_centre": Cell(*(-first).tolist())}
    return Lattice(centre=Vec(*centre.tolist()), spacing=Vec(*spacings.tolist()), block=BLOCK, **cells)


@kernel
def _steps_from_centre(offset: float, spacing: float) -> int:
    """The nearest point along one axis. A tie goes outward, so that it favours neither side of a map."""
    steps = int(abs(offset) / spacing)
    return steps if offset >= 0.0 else -1 - steps


@kernel
def number_of(lattice: Lattice, cell: Cell) -> int:
    """A point's index, or NOBODY if the lattice does not reach there."""
    size = lattice.size
    is_inside = 0 <= cell.x < size.x and 0 <= cell.y < size.y and 0 <= cell.z < size.z
    return (cell.z * size.y + cell.y) * size.x + cell.x if is_inside else NOBODY


@kernel
def cell_of(lattice: Lattice, number: int) -> Cell:
    size = lattice.size
    return Cell(number % size.x, number // size.x % size.y, number // (size.x * size.y))


@kernel
def offset_of(lattice: Lattice, cell: Cell) -> Vec:
    """Where a point is, from the centre."""
    first, spacing = lattice.beyond_centre, lattice.spacing
    x, y, z = cell.x - first.x + 0.5, cell.y - first.y + 0.5, cell.z - first.z + 0.5
    return Vec(x * spacing.x, y * spacing.y, z * spacing.z)


@kernel
def _nearest_cell(lattice: Lattice, place: Vec) -> Cell:
    offset, first = place - lattice.centre, lattice.beyond_centre
    return Cell(
        first.x + _steps_from_centre(offset.x, lattice.spacing.x),
        first.y + _steps_from_centre(offset.y, lattice.spacing.y),
        first.z + _steps_from_centre(offset.z, lattice.spacing.z),
    )


@kernel
def cluster_at(lattice: Lattice, place: Vec) -> int:
    """The cluster of the nearest point; below 0 if that has none."""
    number = number_of(lattice, _nearest_cell(lattice, place))
    return NOBODY if number == NOBODY else lattice.clusters[number]


@kernel
def neighbour_of(cell: Cell, way: int) -> Cell:
    """One of a point's six neighbours. The first three lie onward along the axes."""
    step, axis = 1 if way < 3 else -1, way % 3
    return Cell(cell.x + step * (axis == 0), cell.y + step * (axis == 1), cell.z + step * (axis == 2))


@kernel
def sound_ray(start: Vec, end: Vec) -> BoxSweep:
    return BoxSweep(start, end, ZERO, STOPS_SOUND)


@kernel
def is_open_to(arena: Arena, lattice: Lattice, start: Vec, cell: Cell) -> bool:
    """Whether no wall lies between a place and a point of the lattice."""
    return trace_fixed(arena, sound_ray(start, lattice.centre + offset_of(lattice, cell))).fraction == 1.0


@kernel
def _block_of(lattice: Lattice, cell: Cell) -> Cell:
    first, side = lattice.beyond_centre, lattice.block
    x, y, z = cell.x - first.x + side // 2, cell.y - first.y + side // 2, cell.z - first.z + side // 2
    return Cell(x // side, y // side, z // side)


@kernel
def _put_off(flood: _Flood, number: int) -> None:
    flood.lattice.clusters[number], flood.waiting[flood.waiting_count] = _WAITING, number
    flood.waiting_count += 1


@kernel
def _grow_cluster(flood: _Flood, first: int) -> None:
    """Make a cluster of all that is joined to a point within its block."""
    lattice, growing = flood.lattice, flood.growing
    block = _block_of(lattice, cell_of(lattice, first))
    lattice.clusters[first], growing[0], count = lattice.cluster_count, first, 1
    while count > 0:
        count -= 1
        cell = cell_of(lattice, growing[count])
        here = lattice.centre + offset_of(lattice, cell)
        for way in range(6):
            beside = neighbour_of(cell, way)
            number = number_of(lattice, beside)
            if number == NOBODY or lattice.clusters[number] >= 0:
                continue
            other = _block_of(lattice, beside)
            is_within = other.x == block.x and other.y == block.y and other.z == block.z
            is_wanted = is_within or lattice.clusters[number] == NOBODY
            if not (is_wanted and is_open_to(flood.arena, lattice, here, beside)):
                continue
            if is_within:
                lattice.clusters[number], growing[count] = lattice.cluster_count, number
                count += 1
            else:
                _put_off(flood, number)
    lattice.cluster_count += 1


@usual_program
def _flood(flood: _Flood) -> bool:
    """Find the clusters. False if they are too many, which leaves some points without one."""
    lattice = flood.lattice
    for index in range(len(flood.places)):
        cell = _nearest_cell(lattice, flood.places[index])
        number = number_of(lattice, cell)
        is_new = number != NOBODY and lattice.clusters[number] == NOBODY
        if is_new and is_open_to(flood.arena, lattice, flood.places[index], cell):
            _put_off(flood, number)
    while flood.waiting_count > 0:
        flood.waiting_count -= 1
        number = flood.waiting[flood.waiting_count]
        if lattice.clusters[number] == _WAITING:
            if lattice.cluster_count == MOST_CLUSTERS:
                return False
            _grow_cluster(flood, number)
    return True
