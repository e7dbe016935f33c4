"""Deriving which clusters hear each other, for a map that was not compiled with such a table.

As in a compiled map, two clusters do if some place in one can be seen from some place in the other. Each is
stood for by its outermost points, which are chosen and tried in a way that no direction or order can sway.
"""

import io
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from evoarena.common import cache
from evoarena.compiled.kernels import kernel, usual_program
from evoarena.compiled.native import native
from evoarena.compiled.records import SHARED, Array, Byte, Record, as_numpy, fill, zeros
from evoarena.compiled.vectors import ZERO, Vec, dot, highest, lowest
from evoarena.sim.engine import building
from evoarena.sim.engine.arena import Arena
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.clipping import UNTOUCHED, clip_to_shape
from evoarena.sim.engine.collision import trace_fixed
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.engine.shapes import floats
from evoarena.sim.engine.sight import STOPS_SOUND
from evoarena.sim.maps.geometry import Floats
from evoarena.sim.match import sound_lattice
from evoarena.sim.match.sound_lattice import (
    Cell,
    Lattice,
    cell_of,
    find_clusters,
    is_open_to,
    neighbour_of,
    number_of,
    offset_of,
    sound_ray,
)
from evoarena.sim.navigation.baking import LOADING
from evoarena.sim.navigation.graph import Graph

_CORNERS = 8  # the diagonal directions, in each of which a cluster's farthest point is a sample
_SAMPLES = _CORNERS + 1  # with its middle
_ROWS_AT_ONCE = 256  # between chances to notice Ctrl-C


@dataclass(frozen=True)
class DerivedTable:
    lattice: Lattice
    rows: NDArray[np.uint8]  # laid out as those of a compiled map


class _Sample(Record):
    """The mean of those points of a cluster that lie farthest in some direction."""

    reach: float
    total: Vec
    count: int  # 0 in the end if the mean lies in a wall
    place: Vec


class _Cluster(Record):
    samples: Annotated[Array[_Sample], _SAMPLES]
    low: Vec  # of its points, from the lattice's centre
    high: Vec


class _Survey(Record):
    arena: Annotated[Arena, SHARED]
    lattice: Annotated[Lattice, SHARED]
    clusters: Array[_Cluster]
    rows: Array[Byte]
    row_bytes: int
    earshot: float  # u between clusters beyond which they are not tried
    blocker: int  # the shape that stopped the last ray, or NOBODY


def derived_table(compiled_map: CompiledMap, graph: Graph) -> DerivedTable | None:
    """The table for a map with that graph, from the cache if it is there. None if the map needs none."""
    combat, movement = compiled_map.rules.combat, compiled_map.rules.movement
    has_walls = (as_numpy(compiled_map.arena.shapes)["contents"] & STOPS_SOUND).any()
    if combat.hearing_kind == "distance" or compiled_map.level.visibility or not has_walls:
        return None
    places = floats(as_numpy(graph.nodes)["position"])
    sources = [
        *sorted(Path(building.__file__).parent.glob("*.py")),
        Path(sound_lattice.__file__),
        Path(__file__),
    ]
    setup = repr((movement.radius, movement.height, combat.hearing, combat.footstep_hearing))
    key = cache.content_key(
        compiled_map.level.digest, setup, places.tobytes(), *map(Path.read_bytes, sources)
    )
    if stored := cache.fetch("graphs", key):
        return unpack_table(stored)
    table = derive(compiled_map, places)
    cache.keep("graphs", {key: pack_table(table)})
    return table


def derive(compiled_map: CompiledMap, places: Floats) -> DerivedTable:
    """The table for all the space that is open to players whose soles are at `places`."""
    combat, movement = compiled_map.rules.combat, compiled_map.rules.movement
    # At this spacing, a player's box holds the point that is nearest to its middle, or all but.
    middles = places + np.array([0, 0, movement.height / 2])
    lattice = find_clusters(compiled_map.arena, middles, spacing=2 * movement.radius + 2)
    count = lattice.cluster_count
    rows = np.zeros((count, (count + 7) // 8), np.uint8)
    survey = _Survey(arena=compiled_map.arena, lattice=lattice, clusters=zeros(_Cluster, count))
    earshot = max(combat.hearing, combat.footstep_hearing) + 2 * lattice.spacing.x + movement.height
    fill(survey, rows=rows.ravel(), row_bytes=rows.shape[1], earshot=earshot, blocker=NOBODY)
    native(_survey_points)(survey)
    for first in range(0, count, _ROWS_AT_ONCE):
        native(_fill_rows)(survey, first, min(first + _ROWS_AT_ONCE, count))
    return DerivedTable(lattice, rows)


def pack_table(table: DerivedTable) -> bytes:
    """A table as bytes, which `unpack_table` reads."""
    lattice, buffer = table.lattice, io.BytesIO()
    cells = astuple(lattice.beyond_centre), astuple(lattice.size)
    measures = astuple(lattice.centre), astuple(lattice.spacing)
    np.savez_compressed(buffer, cells, measures, as_numpy(lattice.clusters), table.rows)
    return buffer.getvalue()


def unpack_table(stored: bytes) -> DerivedTable:
    with LOADING, np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
        cells, measures, clusters, rows = arrays.values()
    beyond_centre, size = (Cell(*cell) for cell in cells.tolist())
    centre, spacing = (Vec(*vector) for vector in measures.tolist())
    lattice = Lattice(centre=centre, beyond_centre=beyond_centre, spacing=spacing, size=size)
    fill(lattice, clusters=clusters, cluster_count=len(rows))
    return DerivedTable(lattice, rows)


@kernel
def _mark(survey: _Survey, one: int, other: int) -> None:
    survey.rows[one * survey.row_bytes + other // 8] |= 1 << other % 8
    survey.rows[other * survey.row_bytes + one // 8] |= 1 << one % 8


@kernel
def _is_marked(survey: _Survey, one: int, other: int) -> bool:
    return survey.rows[one * survey.row_bytes + other // 8] & (1 << other % 8) != 0


@kernel
def _add_point(cluster: _Cluster, offset: Vec) -> None:
    is_first = cluster.samples[_CORNERS].count == 0
    cluster.low = offset if is_first else lowest(cluster.low, offset)
    cluster.high = offset if is_first else highest(cluster.high, offset)
    for index in range(_SAMPLES):
        way = Vec(1.0 - 2 * (index & 1), 1.0 - (index & 2), 1.0 - (index & 4) / 2)
        sample, reach = cluster.samples[index], dot(offset, way) if index < _CORNERS else 0.0
        if is_first or reach > sample.reach:
            sample.reach, sample.total, sample.count = reach, offset, 1
        elif reach == sample.reach:
            sample.total, sample.count = sample.total + offset, sample.count + 1


@kernel
def _whole(length: float) -> float:
    """A length cut toward zero, so that adding it to the centre is exact on both sides of that."""
    return float(int(length))


@kernel
def _settle(survey: _Survey, sample: _Sample) -> None:
    total, count = sample.total, sample.count
    mean = Vec(_whole(total.x / count), _whole(total.y / count), _whole(total.z / count))
    sample.place = survey.lattice.centre + mean
    sample.count = 0 if trace_fixed(survey.arena, sound_ray(sample.place, sample.place)).stuck else count


@usual_program
def _survey_points(survey: _Survey) -> None:
    """Find each cluster's samples, and mark the clusters that open into each other."""
    lattice = survey.lattice
    for number in range(len(lattice.clusters)):
        own = lattice.clusters[number]
        if own < 0:
            continue
        cell = cell_of(lattice, number)
        _add_point(survey.clusters[own], offset_of(lattice, cell))
        for way in range(6):
            beside = number_of(lattice, neighbour_of(cell, way))
            other = NOBODY if beside == NOBODY else lattice.clusters[beside]
            if other >= 0 and other != own and not _is_marked(survey, own, other):
                here = lattice.centre + offset_of(lattice, cell)
                if is_open_to(survey.arena, lattice, here, neighbour_of(cell, way)):
                    _mark(survey, own, other)
    for own in range(len(survey.clusters)):
        _mark(survey, own, own)
        for index in range(_SAMPLES):
            _settle(survey, survey.clusters[own].samples[index])


@kernel
def _is_free(survey: _Survey, start: Vec, end: Vec) -> bool:
    line, blocker = sound_ray(start, end), survey.blocker
    if blocker != NOBODY and clip_to_shape(survey.arena, blocker, line, UNTOUCHED).fraction < 1.0:
        return False
    hit = trace_fixed(survey.arena, line)
    survey.blocker = hit.shape
    return hit.fraction == 1.0


@kernel
def _see_each_other(survey: _Survey, one: _Cluster, other: _Cluster) -> bool:
    """Whether a line is free between any of their samples; both ways, as one that grazes may not be."""
    for index in range(_SAMPLES * _SAMPLES):
        here, there = one.samples[index // _SAMPLES], other.samples[index % _SAMPLES]
        exist = here.count > 0 and there.count > 0
        if exist and _is_free(survey, here.place, there.place) and _is_free(survey, there.place, here.place):
            return True
    return False


@usual_program
def _fill_rows(survey: _Survey, first: int, end: int) -> None:
    for own in range(first, end):
        one = survey.clusters[own]
        for number in range(own):
            other = survey.clusters[number]
            gap = highest(highest(one.low - other.high, other.low - one.high), ZERO)
            is_near = dot(gap, gap) <= survey.earshot * survey.earshot
            if is_near and not _is_marked(survey, own, number) and _see_each_other(survey, one, other):
                _mark(survey, own, number)
