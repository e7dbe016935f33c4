"""Markers in the map's coordinates: where each is, which way it faces, and the space that it fills."""

import math
from dataclasses import dataclass

import numpy as np

from evoarena.sim.maps.classnames import SPAWN_CLASSES
from evoarena.sim.maps.companion import Addition
from evoarena.sim.maps.geometry import Floats, bounds
from evoarena.sim.maps.jump_pads import Box
from evoarena.sim.maps.limits import MAX_ENTITIES, check_count
from evoarena.sim.maps.mesh.convex import box
from evoarena.sim.maps.mesh.placing import Placed, Placer, all_corners
from evoarena.sim.maps.mesh.probing import Probe
from evoarena.sim.maps.mesh.roles import Roles
from evoarena.sim.maps.mesh.scene import SceneNode, entity_keys
from evoarena.sim.maps.mesh.transforms import compose

_AROUND_MESH = np.array([8.0, 8.0, 64.0])  # u from its mesh within which an origin is meant; models hover
_SUNK = 8.0  # u that the middle of a marker's mesh may lie under the floor
_LYING_FLAT = 0.2  # the most z of a unit vector that points sideways


@dataclass(frozen=True, eq=False)
class Marker:
    node: SceneNode
    classname: str
    position: Floats
    yaw: float | None  # degrees
    shapes: list[Placed]
    has_lost_shape: bool  # its editor had one, and left it out of the file

    @property
    def is_spawn(self) -> bool:
        return self.classname in SPAWN_CLASSES

    def soles(self, probe: Probe, size: Box) -> Floats:
        """Where something of this size stands. A marker with a mesh means the floor that the mesh is on."""
        soles = self.position.copy()
        if self.shapes:
            floor = probe.floor(soles, all_corners(self.shapes)[..., 2].min() - _SUNK, soles[2] + _SUNK)
            soles[2] = soles[2] if floor is None else floor
        return probe.with_room(soles, size)


@dataclass(frozen=True)
class MarkerReader:
    """Makes markers of nodes. `forward` and `up` are axes of a node itself."""

    roles: Roles
    placer: Placer
    forward: Floats
    up: Floats

    def markers(self) -> dict[SceneNode, Marker]:
        check_count(len(self.roles.classes), MAX_ENTITIES, "markers", self.placer.source)
        return {node: self.marker(node, classname) for node, classname in self.roles.classes.items()}

    def marker(self, node: SceneNode, classname: str) -> Marker:
        matrix, shapes = self.placer.matrix(node), self.placer.place(self.roles.pieces[node].best)
        position = matrix[:3, 3]
        if shapes:
            low, high = bounds(all_corners(shapes))
            is_near = (low - _AROUND_MESH <= position).all() and (position <= high + _AROUND_MESH).all()
            position = position if node.has_axes and is_near else (low + high) / 2
        has_lost_shape = self.roles.pieces[node].has_lost_trigger and not shapes
        return Marker(node, classname, position, self._yaw(node, matrix[:3, :3]), shapes, has_lost_shape)

    def _yaw(self, node: SceneNode, turn: Floats) -> float | None:
        if node.facing:
            way = self.placer.to_map[:3, :3] @ node.facing
        elif node.has_axes:
            # Blender draws an arrow along a node's up axis, so one that is laid flat points the way.
            arrow = turn @ self.up
            way = arrow if abs(arrow[2]) < _LYING_FLAT * np.linalg.norm(arrow) else turn @ self.forward
        else:
            return None
        return math.degrees(math.atan2(way[1], way[0])) if way[:2].any() else None


def added_nodes(entities: list[Addition]) -> list[SceneNode]:
    """The companion file's entities, as if the mesh had them."""
    nodes = []
    for number, entity in enumerate(entities, start=1):
        node = SceneNode(
            entity.name or f"entity {number}",
            matrix=compose(entity.position),
            trigger=box(np.array(entity.size)) if entity.size else None,
            keys=entity_keys(entity.keys) | {"classname": entity.classname},
            facing=entity.facing,
        )
        nodes.append(node)
        if entity.target:
            nodes.append(SceneNode("target", node, compose(entity.target), facing=entity.facing))
    return nodes
