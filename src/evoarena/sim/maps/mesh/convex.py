"""Convex solids: making them from points, recognising them, and giving them a brush's sides."""

import itertools

import numpy as np

from evoarena.sim.maps.geometry import AXIAL_NORMALS, Floats, bounds, face_normals
from evoarena.sim.maps.mesh.scene import Mesh
from evoarena.sim.maps.mesh.transforms import snapped

MOST_FACES = 256  # triangles of a solid that becomes one brush

_RELATIVE_TOLERANCE = 1e-5  # of a solid's size; files hold single precision
_ON_PLANE = 0.01  # u within which a point counts as on a plane
_PARALLEL = 1 - 1e-9  # the least dot product of two normals that count as one
_DIRECTIONS = np.array([way for way in itertools.product(range(-2, 3), repeat=3) if any(way)], float)


def hull(points: Floats) -> Floats:
    """The triangles around some points, facing out. There are none if the points lie in a plane."""
    from scipy.spatial import ConvexHull, QhullError

    rows = points.reshape(-1, 3)
    rows = rows[np.isfinite(rows).all(axis=1)]
    try:
        found = ConvexHull(rows)
    except (QhullError, ValueError):
        return np.zeros((0, 3, 3))
    corners: Floats = rows[found.simplices]
    is_inward = (face_normals(corners) * found.equations[:, :3]).sum(axis=1) < 0
    corners[is_inward] = corners[is_inward, ::-1]
    return corners


def coarse_hull(points: Floats) -> Floats:
    """A hull of at most `MOST_FACES` triangles, a little smaller than the true one if that has more."""
    corners = hull(points)
    if len(corners) <= MOST_FACES:
        return corners
    rows = corners.reshape(-1, 3)
    return hull(rows[[(rows @ direction).argmax() for direction in _DIRECTIONS]])


def hull_of(mesh: Mesh) -> Mesh:
    """A mesh's hull, or the mesh itself if it is flat."""
    return Mesh(mesh.triangle_count, lambda: found if len(found := hull(mesh.corners)) else mesh.corners)


def box(size: Floats) -> Mesh:
    """A box of this size with its middle at the origin."""
    return Mesh(12, lambda: hull(np.array(list(itertools.product((-0.5, 0.5), repeat=3)))) * np.abs(size))


def is_convex_solid(corners: Floats) -> bool:
    """Whether a few triangles close around a convex space, and face away from it."""
    if not 4 <= len(corners) <= MOST_FACES:
        return False
    low, high = bounds(corners)
    corners = (corners - (low + high) / 2) / (high - low)  # so that one tolerance serves a slab and a cube
    normals, middles = face_normals(corners), corners.mean(axis=1)
    heights = (normals @ corners.reshape(-1, 3).T).max(axis=1) - (normals * middles).sum(axis=1)
    # By the divergence theorem, only a closed surface gives the same volume along every axis.
    volumes = normals.T @ middles / 2
    gaps = np.append(volumes - volumes[0, 0] * np.eye(3), normals.sum(axis=0))
    is_closed = volumes[0, 0] > _RELATIVE_TOLERANCE and np.abs(gaps).max() < _RELATIVE_TOLERANCE
    return bool(is_closed and heights.max() < _RELATIVE_TOLERANCE)


def brush_sides(corners: Floats) -> tuple[Floats, Floats]:
    """The normals and distances of a convex solid: its bounds, its faces, and the bevels on its edges."""
    points = corners.reshape(-1, 3)
    edges = (np.roll(corners, -1, axis=1) - corners).reshape(-1, 3)
    bevels = np.cross(edges[:, None], AXIAL_NORMALS).reshape(-1, 3)
    normals = np.concatenate([face_normals(corners), bevels])
    anchors = np.concatenate([corners[:, 0], np.repeat(points, len(AXIAL_NORMALS), axis=0)])
    lengths = np.linalg.norm(normals, axis=1)
    is_sound = lengths > _ON_PLANE
    normals, anchors = normals[is_sound] / lengths[is_sound, None], anchors[is_sound]
    touches = (normals @ points.T).max(axis=1) - (normals * anchors).sum(axis=1) < _ON_PLANE
    normals = np.concatenate([AXIAL_NORMALS, normals[touches]])
    normals = normals[~np.tril(normals @ normals.T > _PARALLEL, -1).any(axis=1)]
    return np.round(normals, 12) + 0.0, snapped((normals @ points.T).max(axis=1))


def separate_parts(corners: Floats) -> list[Floats]:
    """The triangles, in groups that share no corner."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    points, numbers = np.unique(snapped(corners).reshape(-1, 3), axis=0, return_inverse=True)
    faces = numbers.reshape(-1, 3)
    joins = (np.ones(2 * len(faces)), (faces[:, :2].ravel(), faces[:, 1:].ravel()))
    _, parts = connected_components(coo_array(joins, shape=(len(points), len(points))), directed=False)
    of_face = parts[faces[:, 0]]
    return np.split(corners[np.argsort(of_face, kind="stable")], np.cumsum(np.bincount(of_face))[:-1])
