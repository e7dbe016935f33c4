"""Gathering a level's brushes and triangles."""

import functools

import numpy as np

from evoarena.sim.maps.geometry import Floats, Records, bounds, face_normals, has_area
from evoarena.sim.maps.level import BRUSH, SIDE, TRIANGLE, Contents, new_sides, new_triangles
from evoarena.sim.maps.limits import MAX_BRUSHES, MAX_MODELS, MAX_SIDES, check_count
from evoarena.sim.maps.mesh.convex import brush_sides, coarse_hull, is_convex_solid, separate_parts
from evoarena.sim.maps.mesh.placing import Placed
from evoarena.sim.maps.mesh.probing import PLAYER
from evoarena.sim.maps.mesh.scene import SceneNode
from evoarena.sim.maps.mesh.transforms import snapped

FLAT = 1.0  # u of thickness, below which a mesh is a sheet

_SIDES_FOR_SOLIDS = MAX_SIDES // 2  # the rest is kept for volumes, which cannot be triangles
_SMALLEST_ROOM = np.array([128.0, 128.0, 64.0])  # u; a smaller solid around a spawn point is no room
_SHEET_THICKNESS = 8.0  # u, for a flat volume that does not lie level


class Shapes:
    def __init__(self, spawns: Floats, source: str) -> None:
        self.rooms: list[SceneNode] = []  # convex meshes that stay hollow
        self._chests, self._source = spawns + np.array([0, 0, PLAYER.height / 2]), source
        self._sides = [np.zeros(0, SIDE)]
        self._brushes: list[tuple[int, int, int, int]] = []
        self._triangles = [np.zeros(0, TRIANGLE)]
        self._side_count = self._last_model = 0
        self._is_convex = functools.cache(lambda mesh: is_convex_solid(mesh.corners))

    def new_model(self) -> int:
        self._last_model += 1
        check_count(self._last_model + 1, MAX_MODELS, "triggers and movers", self._source)
        return self._last_model

    def add_solid(self, shape: Placed, contents: Contents = Contents.SOLID, model: int = 0) -> None:
        """Add a mesh as triangles or, if it is convex, as a brush, which is quicker and has an inside."""
        has_room = self._side_count < _SIDES_FOR_SOLIDS
        if has_room and self._is_convex(shape.mesh) and not is_flat(shape.corners):
            normals, distances = brush_sides(shape.corners)
            low, high = bounds(shape.corners)
            holds_spawn = (self._chests @ normals.T < distances).all(axis=1).any()
            if not (holds_spawn and (high - low >= _SMALLEST_ROOM).all()):
                self._add_brush(normals, distances, contents, model)
                return
            self.rooms.append(shape.node)
        self._triangles.append(new_triangles(snapped(shape.corners), contents, 0, model))

    def add_volume(self, corners: Floats, contents: Contents, model: int, span: tuple[float, float]) -> int:
        """Add each separate part's hull, and count the level sheets, which are drawn out over `span`."""
        parts, sheets = separate_parts(corners), 0
        check_count(len(self._brushes) + len(parts), MAX_BRUSHES, "brushes", self._source)
        for part in parts:
            if np.ptp(part[..., 2]) < FLAT:
                part, sheets = np.concatenate([part + np.array([0, 0, end]) for end in span]), sheets + 1
            elif is_flat(part):
                shift = _widest_normal(part) * _SHEET_THICKNESS / 2
                part = np.concatenate([part - shift, part + shift])
            if len(wrapping := coarse_hull(part)):
                self._add_brush(*brush_sides(wrapping), contents, model)
        return sheets

    def brushes(self) -> tuple[Records, Records]:
        """The level's sides and its brushes."""
        return np.concatenate(self._sides), np.array(self._brushes, BRUSH)

    def triangles(self) -> tuple[Records, Floats]:
        """The triangles that have an area, and the corners of those that have none."""
        triangles = np.concatenate(self._triangles)
        is_sound = has_area(triangles["corners"])
        return triangles[is_sound], triangles["corners"][~is_sound]

    def _add_brush(self, normals: Floats, distances: Floats, contents: Contents, model: int) -> None:
        self._brushes.append((self._side_count, len(normals), contents, model))
        self._sides.append(new_sides(normals, distances))
        self._side_count += len(normals)
        check_count(self._side_count, MAX_SIDES, "brush sides", self._source)


def is_flat(corners: Floats) -> bool:
    return bool(np.ptp(corners @ _widest_normal(corners)) < FLAT)


def _widest_normal(corners: Floats) -> Floats:
    """The unit normal of the largest triangle, or zero if none has an area."""
    normals = face_normals(corners)
    lengths = np.linalg.norm(normals, axis=1)
    normal: Floats = normals[lengths.argmax()] / max(lengths.max(), 1e-12)
    return normal
