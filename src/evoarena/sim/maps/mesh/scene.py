"""What a mesh file holds, whatever its format: named nodes, in the file's own coordinates."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from evoarena.sim.maps.geometry import Floats
from evoarena.sim.maps.level import Point


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles that are counted before they are read, so that none over a limit is ever decoded."""

    triangle_count: int
    read: Callable[[], Floats]

    @cached_property
    def corners(self) -> Floats:
        """The corners, of shape (triangles, 3, 3), anticlockwise from the front."""
        return self.read()


@dataclass(eq=False)
class SceneNode:
    name: str
    parent: "SceneNode | None" = None
    matrix: Floats = field(default_factory=lambda: np.eye(4))  # from its own coordinates to the file's
    drawn: Mesh | None = None
    collider: Mesh | None = None
    trigger: Mesh | None = None
    keys: Mapping[str, str] = field(default_factory=dict)
    has_axes: bool = False  # whether the designer chose its origin and rotation
    facing: Point | None = None  # stated outright, in the file's coordinates
    mesh_name: str = ""  # which can hold a hint for Godot too
    lost_shape: Literal["", "collider", "trigger"] = ""  # one that its editor had, and left out of the file
    is_equipment: bool = False  # a camera, a light, a bone or a skinned character

    @property
    def has_shape(self) -> bool:
        return bool(self.drawn or self.collider or self.trigger)

    def lineage(self) -> Iterator["SceneNode"]:
        """This node, its parent, and so on up to a root."""
        node: SceneNode | None = self
        while node:
            yield node
            node = node.parent


@dataclass(frozen=True)
class MeshScene:
    nodes: list[SceneNode]  # each after its parent
    faces_backward: bool = False  # whether its editor has nodes look along -z


def entity_keys(properties: object) -> dict[str, str]:
    """A designer's properties as an entity's keys. Tables are an editor's own records, and are dropped."""
    pairs = properties.items() if isinstance(properties, dict) else ()
    return {key.strip().lower(): text for key, value in pairs if (text := _as_text(value))}


def _as_text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(part, int | float) for part in value):
        return " ".join(map(_as_text, value))
    if isinstance(value, float):
        return f"{value:.7g}"  # editors keep single precision
    if isinstance(value, int):
        return str(int(value))
    return value.strip() if isinstance(value, str) else ""
