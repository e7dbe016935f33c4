"""A level's brushes and triangles as convex shapes, and the grids that find them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.records import dtype_of, fill
from evoarena.compiled.vectors import Vec
from evoarena.engine.arena import Grid, Shape, Side
from evoarena.maps.level import Level

Floats = NDArray[np.float64]

_TRIANGLE_THICKNESS = 0.25  # u behind its face
_MOST_CELLS = 2_000_000
_MOST_ENTRIES = 4_000_000
_AXES = np.array([[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]], np.float64)


def floats(vectors: NDArray[Any]) -> Floats:
    """An array of `Vec` as rows of three numbers."""
    return np.stack([vectors["x"], vectors["y"], vectors["z"]], axis=-1)


def set_floats(vectors: NDArray[Any], rows: Floats) -> None:
    vectors["x"], vectors["y"], vectors["z"] = rows.T


def convex_shapes(level: Level, offsets: dict[int, Vec]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The sides and the shapes, sorted by model, with each model moved by its offset."""
    brushes, triangles = level.brushes, level.triangles[_has_area(level.triangles["corners"])]
    own = np.repeat(brushes["first_side"], brushes["side_count"]) + _counting(brushes["side_count"])
    normals, distances, counts = _bevel(triangles["corners"])
    normals = np.concatenate([level.sides["normal"][own], normals])
    distances = np.concatenate([level.sides["distance"][own], distances])
    surfaces = np.concatenate([level.sides["surface"][own], np.repeat(triangles["surface"], counts)])
    counts = np.concatenate([brushes["side_count"], counts])

    shapes = np.zeros(len(counts), dtype_of(Shape))
    shapes["end_side"] = np.cumsum(counts)
    shapes["first_side"] = shapes["end_side"] - counts
    for field in ("contents", "model"):
        shapes[field] = np.concatenate([brushes[field], triangles[field]])
    shifts = np.zeros((len(shapes), 3))
    for model, offset in offsets.items():
        shifts[shapes["model"] == model] = offset.x, offset.y, offset.z
    distances += _dot(normals, np.repeat(shifts, counts, axis=0))
    axial = distances[shapes["first_side"][:, None] + np.arange(6)]
    set_floats(shapes["low"], -axial[:, 0::2])
    set_floats(shapes["high"], axial[:, 1::2])

    sides = np.zeros(len(normals), dtype_of(Side))
    set_floats(sides["normal"], normals)
    sides["distance"], sides["surface"] = distances, surfaces
    return sides, shapes[np.argsort(shapes["model"], kind="stable")]


def _dot(a: Floats, b: Floats) -> Floats:
    """Written out, because a library may sum in another order on another processor."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def _counting(counts: NDArray[Any]) -> NDArray[np.int64]:
    """0, 1, 2, 0, 1 for the counts 3 and 2."""
    result: NDArray[np.int64] = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return result


def _face_normals(corners: Floats) -> Floats:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _has_area(corners: Floats) -> NDArray[np.bool_]:
    return _dot(_face_normals(corners), _face_normals(corners)) > 1e-6


def _bevel(corners: Floats) -> tuple[Floats, Floats, NDArray[np.int64]]:
    """Every plane that can part a triangle from a box: the axes, its faces, and each edge by each axis."""
    face = _face_normals(corners)
    face /= np.sqrt(_dot(face, face))[:, None]
    edges, opposite = np.roll(corners, -1, axis=1) - corners, np.roll(corners, -2, axis=1) - corners
    bevels = np.cross(edges[:, :, None], _AXES[1::2])
    bevels *= np.where(_dot(bevels, opposite[:, :, None]) > 0, -1.0, 1.0)[..., None]
    axes = np.broadcast_to(_AXES, (len(corners), 6, 3))
    normals = np.concatenate([axes, face[:, None], -face[:, None], bevels.reshape(-1, 9, 3)], axis=1)
    normals /= np.maximum(np.sqrt(_dot(normals, normals)), 1e-6)[..., None]
    distances = _dot(normals[:, :, None], corners[:, None]).max(axis=2)
    distances += np.maximum(-_dot(normals, face[:, None]), 0.0) * _TRIANGLE_THICKNESS
    needed = (np.abs(normals).max(axis=2) < 1 - 1e-9) & (_dot(normals, normals) > 0.99)
    needed[:, :6] = True
    return normals[needed], distances[needed], needed.sum(axis=1)


def fill_grid(
    grid: Grid, shapes: NDArray[Any], chosen: NDArray[np.bool_], reach: Vec, size: float, slack: float = 0.0
) -> None:
    """List each chosen shape in every cell that comes within `reach` of it. Large maps get larger cells."""
    indexes = np.flatnonzero(chosen)
    margin = np.array([reach.x, reach.y, reach.z]) + slack + 1.0
    low, high = floats(shapes["low"])[indexes] - margin, floats(shapes["high"])[indexes] + margin
    high = np.maximum(low, high)
    origin, corner = (low.min(axis=0), high.max(axis=0)) if len(indexes) else (np.zeros(3), np.zeros(3))
    while True:
        dimensions = ((corner - origin) / size).astype(np.int64) + 1
        first = ((low - origin) / size).astype(np.int64)
        spans = ((high - origin) / size).astype(np.int64) - first + 1
        counts = spans.prod(axis=1)
        if dimensions.prod() <= _MOST_CELLS and counts.sum() <= _MOST_ENTRIES:
            break
        size *= 2
    owner, place = np.repeat(np.arange(len(indexes)), counts), _counting(counts)
    place, x = np.divmod(place, spans[owner, 0])
    z, y = np.divmod(place, spans[owner, 1])
    columns, rows, layers = map(int, dimensions)
    cells = ((z + first[owner, 2]) * rows + y + first[owner, 1]) * columns + x + first[owner, 0]
    starts = np.concatenate([[0], np.cumsum(np.bincount(cells, minlength=columns * rows * layers))])
    fill(grid, origin=Vec(*origin), far_corner=Vec(*corner), cell_size=size, slack=slack)
    fill(grid, columns=columns, rows=rows, layers=layers, starts=starts.astype(np.int32))
    fill(grid, shapes=indexes[owner[np.argsort(cells, kind="stable")]].astype(np.int32))
