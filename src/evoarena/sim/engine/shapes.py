"""A level's brushes and triangles as convex shapes, and the grids that find them."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.records import dtype_of, fill
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.arena import Grid, Shape, Side
from evoarena.sim.maps.level import ONE_SIDED, Level
from evoarena.sim.maps.limits import MAX_MODELS

Floats = NDArray[np.float64]
Whole = NDArray[np.int64]

_TRIANGLE_THICKNESS = 0.25  # u behind its face
_MOST_TRIANGLE_SIDES = 17  # six along the axes, two faces, and three bevels on each edge
_MOST_CELLS = 2_000_000  # of one grid, beyond which its cells grow
_MOST_ENTRIES = 4_000_000  # likewise
# A player's box touches even a tiny triangle from some 25 cells. Larger cells would save few entries for
# such a shape, and would only lengthen the list that each sweep goes through.
_ENTRIES_PER_SHAPE = 40
_TRIANGLES_AT_ONCE = 2048  # which bounds the memory of intermediate arrays
_ENTRIES_AT_ONCE = 1_000_000  # likewise
_AXES = np.array([[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]], np.float64)


class _Shapes(NamedTuple):
    """Some shapes, and the sides of one after the other."""

    owners: NDArray[Any]  # brushes or triangles
    counts: Whole
    normals: Floats
    distances: Floats
    surfaces: Whole


def floats(vectors: NDArray[Any]) -> Floats:
    """An array of `Vec` as rows of three numbers."""
    return np.stack([vectors["x"], vectors["y"], vectors["z"]], axis=-1)


def set_floats(vectors: NDArray[Any], rows: Floats) -> None:
    vectors["x"], vectors["y"], vectors["z"] = rows.T


def convex_shapes(level: Level, offsets: dict[int, Vec]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The sides and the shapes, sorted by model, with each model moved by its offset."""
    shifts = np.zeros((MAX_MODELS, 3))
    for model, offset in offsets.items():
        shifts[model] = offset.x, offset.y, offset.z
    # Room for the most that there can be: pages that are never written take no memory.
    most_sides = level.brushes["side_count"].sum() + _MOST_TRIANGLE_SIDES * len(level.triangles)
    sides = np.zeros(most_sides, dtype_of(Side))
    shapes = np.zeros(len(level.brushes) + len(level.triangles), dtype_of(Shape))
    side_count = shape_count = 0
    for batch in _batches(level):
        _write(batch, shifts, sides, side_count, shapes[shape_count : shape_count + len(batch.counts)])
        side_count, shape_count = side_count + len(batch.normals), shape_count + len(batch.counts)
    return sides[:side_count], shapes[np.argsort(shapes["model"][:shape_count], kind="stable")]


def _batches(level: Level) -> Iterator[_Shapes]:
    counts = level.brushes["side_count"]
    own = level.sides[np.repeat(level.brushes["first_side"], counts) + _counting(counts)]
    yield _Shapes(level.brushes, counts, own["normal"], own["distance"], own["surface"])
    for start in range(0, len(level.triangles), _TRIANGLES_AT_ONCE):
        triangles = level.triangles[start : start + _TRIANGLES_AT_ONCE]
        triangles = triangles[_has_area(triangles["corners"])]
        normals, distances, counts = _bevel(triangles["corners"], triangles["surface"] & ONE_SIDED != 0)
        yield _Shapes(triangles, counts, normals, distances, np.repeat(triangles["surface"], counts))


def _write(
    batch: _Shapes, shifts: Floats, sides: NDArray[Any], first_side: int, shapes: NDArray[Any]
) -> None:
    """Fill `shapes`, and `sides` from `first_side` on."""
    models, starts = batch.owners["model"], np.cumsum(batch.counts) - batch.counts
    distances = batch.distances + _dot(batch.normals, np.repeat(shifts[models], batch.counts, axis=0))
    own = sides[first_side : first_side + len(distances)]
    set_floats(own["normal"], batch.normals)
    own["distance"], own["surface"] = distances, batch.surfaces

    shapes["first_side"], shapes["end_side"] = first_side + starts, first_side + starts + batch.counts
    shapes["contents"], shapes["model"] = batch.owners["contents"], models
    axial = distances[starts[:, None] + np.arange(6)]
    set_floats(shapes["low"], -axial[:, 0::2])
    set_floats(shapes["high"], axial[:, 1::2])


def _dot(a: Floats, b: Floats) -> Floats:
    """Dot products, written out because a library may sum in another order on another processor."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def _largest(a: Floats, b: Floats, c: Floats) -> Floats:
    """The largest of three, several times quicker than a maximum along an axis."""
    return np.maximum(np.maximum(a, b), c)


def _counting(counts: NDArray[Any]) -> NDArray[np.int64]:
    """A range for each count, joined: 0, 1, 2, 0, 1 for the counts 3 and 2."""
    result: NDArray[np.int64] = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return result


def _face_normals(corners: Floats) -> Floats:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _has_area(corners: Floats) -> NDArray[np.bool_]:
    return _dot(_face_normals(corners), _face_normals(corners)) > 1e-6


def _bevel(corners: Floats, is_one_sided: NDArray[np.bool_]) -> tuple[Floats, Floats, NDArray[np.int64]]:
    """Every plane that can part a triangle from a box: the axes, its faces, and each edge by each axis."""
    face = _face_normals(corners)
    face /= np.sqrt(_dot(face, face))[:, None]
    edges, opposite = np.roll(corners, -1, axis=1) - corners, np.roll(corners, -2, axis=1) - corners
    bevels = np.cross(edges[:, :, None], _AXES[1::2])
    bevels *= np.where(_dot(bevels, opposite[:, :, None]) > 0, -1.0, 1.0)[..., None]
    axes = np.broadcast_to(_AXES, (len(corners), 6, 3))
    normals = np.concatenate([axes, face[:, None], -face[:, None], bevels.reshape(-1, 9, 3)], axis=1)
    normals /= np.maximum(np.sqrt(_dot(normals, normals)), 1e-6)[..., None]
    distances = _largest(*(_dot(normals, corners[:, None, corner]) for corner in range(3)))
    distances += np.maximum(-_dot(normals, face[:, None]), 0.0) * _TRIANGLE_THICKNESS
    needed = (_largest(*np.moveaxis(np.abs(normals), 2, 0)) < 1 - 1e-9) & (_dot(normals, normals) > 0.99)
    needed[:, :6] = True
    needed[:, 6] |= is_one_sided
    return normals[needed], distances[needed], needed.sum(axis=1)


class Entries(NamedTuple):
    """What a grid is to list, in order, with the bounds of each."""

    numbers: Whole
    low: Floats
    high: Floats


def entries_of(boxes: NDArray[Any], chosen: NDArray[np.bool_] | None = None) -> Entries:
    """Records that have a `low` and a `high`, by their indexes."""
    indexes = np.arange(len(boxes)) if chosen is None else np.flatnonzero(chosen)
    return Entries(indexes, floats(boxes["low"][indexes]), floats(boxes["high"][indexes]))


def fill_grid(grid: Grid, entries: Entries, reach: Vec, size: float, slack: float = 0.0) -> None:
    """List each entry in every cell within `reach` of its bounds. Large maps get larger cells."""
    indexes, margin = entries.numbers, np.array([reach.x, reach.y, reach.z]) + slack + 1.0
    low, high = entries.low - margin, entries.high + margin
    high = np.maximum(low, high)
    origin, corner = (low.min(axis=0), high.max(axis=0)) if len(indexes) else (np.zeros(3), np.zeros(3))
    most_entries = max(_MOST_ENTRIES, _ENTRIES_PER_SHAPE * len(indexes))
    while True:
        dimensions = ((corner - origin) / size).astype(np.int64) + 1
        first = ((low - origin) / size).astype(np.int64)
        spans = ((high - origin) / size).astype(np.int64) - first + 1
        if dimensions.prod() <= _MOST_CELLS and spans.prod(axis=1).sum() <= most_entries:
            break
        size *= 2
    columns, rows, layers = map(int, dimensions)
    starts, listed = _list_by_cell(first, spans, dimensions)
    listed = indexes.astype(np.int32)[listed]
    fill(grid, origin=Vec(*origin), far_corner=Vec(*corner), cell_size=size, cells_per_unit=1 / size)
    fill(grid, columns=columns, rows=rows, layers=layers, slack=slack, starts=starts, listed=listed)


def _list_by_cell(
    first: Whole, spans: Whole, dimensions: Whole
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Where each cell's list starts, and the lists, each in rising order."""
    counts, (columns, rows, _) = spans.prod(axis=1), dimensions
    ends, sizes = np.cumsum(counts), np.zeros(dimensions.prod(), np.int64)
    entries = np.empty(counts.sum(), np.int64)  # a cell in the upper half, and an entry in the lower
    cuts = np.flatnonzero(np.diff(ends // _ENTRIES_AT_ONCE)) + 1
    for owners in filter(len, np.split(np.arange(len(counts)), cuts)):
        place = slice(ends[owners[0]] - counts[owners[0]], ends[owners[-1]])
        cells = first[owners] @ np.array([1, columns, rows * columns])
        for axis, stride in ((2, rows * columns), (1, columns), (0, 1)):
            steps = spans[owners, axis]
            owners, cells = np.repeat(owners, steps), np.repeat(cells, steps) + _counting(steps) * stride
        sizes += np.bincount(cells, minlength=len(sizes))
        entries[place] = cells << 32 | owners
    entries.sort()
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32), entries.astype(np.int32)


def cells_near(grid: Grid, low: Floats, high: Floats, reach: Vec) -> NDArray[np.bool_]:
    """For each cell, whether it would list any of these boxes."""
    margin, origin = np.add(astuple(reach), grid.slack + 1.0), astuple(grid.origin)
    first = ((low - margin - origin) // grid.cell_size).clip(0).astype(np.int64)
    end = ((high + margin - origin) // grid.cell_size + 1).clip(0).astype(np.int64)
    is_near = np.zeros((grid.layers, grid.rows, grid.columns), np.bool_)
    for starts, ends in zip(first[:, ::-1].tolist(), end[:, ::-1].tolist(), strict=True):
        is_near[tuple(map(slice, starts, ends))] = True
    return is_near.ravel()
