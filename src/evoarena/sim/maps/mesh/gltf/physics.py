"""The colliders and triggers of the OMI extensions, in each form that Godot has written them."""

from typing import Literal

import numpy as np

from evoarena.sim.maps.geometry import Floats
from evoarena.sim.maps.mesh.convex import box, hull, hull_of
from evoarena.sim.maps.mesh.gltf.document import broken, pick
from evoarena.sim.maps.mesh.gltf.geometry import Geometry
from evoarena.sim.maps.mesh.gltf.schema import GltfDocument, Measures, NodeExtensions, PhysicsShape
from evoarena.sim.maps.mesh.scene import Mesh

_AROUND = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_LATITUDES = np.radians([0, 30, 60, 90])
_ROUND_TRIANGLES = 168  # of a capsule, which has the most


class GltfPhysics:
    def __init__(self, document: GltfDocument, geometry: Geometry) -> None:
        listed = document.extensions
        self._shapes = listed.shapes.shapes if listed and listed.shapes else []
        self._colliders = listed.colliders.colliders if listed and listed.colliders else []
        self._geometry = geometry
        self._made: dict[int, Mesh | None] = {}

    def of_node(self, own: NodeExtensions | None, in_trigger: bool) -> tuple[Mesh | None, Mesh | None]:
        """A node's collider and trigger. In earlier drafts, a body above makes a shape a trigger."""
        if own is None:
            return None, None
        if own.shape and own.shape.shape >= 0:
            shape = pick(self._shapes, own.shape.shape, "physics shape", self._geometry.path)
        elif own.collider and own.collider.collider >= 0:
            shape = pick(self._colliders, own.collider.collider, "collider", self._geometry.path)
        else:
            uses = (own.body.collider, own.body.trigger) if own.body else (None, None)
            collider, trigger = (self._numbered(use.shape) if use else None for use in uses)
            return collider, trigger
        return (None, self._mesh(shape)) if in_trigger or shape.is_trigger else (self._mesh(shape), None)

    def lost_shape(self, own: NodeExtensions | None) -> Literal["", "collider", "trigger"]:
        """What Godot has marked a node as, without writing its shape."""
        if own is None or own.body is None:
            return ""
        if own.body.collider and own.body.collider.shape >= 0 and not self._numbered(own.body.collider.shape):
            return "collider"
        return "trigger" if "trigger" in own.body.model_fields_set and own.body.trigger is None else ""

    def _numbered(self, index: int) -> Mesh | None:
        path = self._geometry.path
        return self._mesh(pick(self._shapes, index, "physics shape", path)) if index >= 0 else None

    def _mesh(self, shape: PhysicsShape) -> Mesh | None:
        if id(shape) not in self._made:
            self._made[id(shape)] = self._make(shape)
        return self._made[id(shape)]

    def _make(self, shape: PhysicsShape) -> Mesh | None:
        if not shape.type:
            return None
        kind = "convex" if shape.type == "hull" else shape.type
        measures: Measures = getattr(shape, kind) or shape
        if kind == "box":
            return box(np.array(measures.size))
        if kind in ("sphere", "capsule", "cylinder"):
            return Mesh(_ROUND_TRIANGLES, lambda: hull(_turned(_outline(kind, measures))))
        if measures.mesh is None:
            raise broken(self._geometry.path, f"has a {kind} collider without a mesh")
        mesh = self._geometry.mesh(measures.mesh)
        return hull_of(mesh) if mesh and kind == "convex" else mesh


def _outline(kind: str, measures: Measures) -> Floats:
    """The profile of a round shape, as pairs of a radius and a height."""
    radii = measures.radius_top, measures.radius_bottom
    top, bottom = (measures.radius if radius is None else radius for radius in radii)
    height = measures.height
    if kind == "cylinder":
        half = (2.0 if height is None else height) / 2
        return np.array([(top, half), (bottom, -half)])
    if kind == "sphere":
        between = 0.0
    elif radii == (None, None):  # with one radius, the height includes the caps
        between = max((2.0 if height is None else height) - 2 * top, 0.0)
    else:
        between = 1.0 if height is None else height
    cap, shift = np.stack([np.cos(_LATITUDES), np.sin(_LATITUDES)], axis=1), np.array([0, between / 2])
    return np.concatenate([cap * top + shift, cap * (bottom, -bottom) - shift])


def _turned(outline: Floats) -> Floats:
    """The points of an outline as it turns about y."""
    radii, heights = outline[:, :1], outline[:, 1:]
    return np.stack(np.broadcast_arrays(radii * np.cos(_AROUND), heights, radii * np.sin(_AROUND)), axis=-1)
