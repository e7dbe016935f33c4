"""Reading Wavefront OBJ: its vertices, its faces, and the objects and groups that name them."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from evoarena.common.errors import InputError
from evoarena.common.text import read_text
from evoarena.sim.maps import limits
from evoarena.sim.maps.mesh.polygons import mend_concave
from evoarena.sim.maps.mesh.scene import Mesh, MeshScene, SceneNode
from evoarena.sim.maps.mesh.transforms import compose

_NUMBER = r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf)"
_VERTEX = re.compile(rf"{_NUMBER} {_NUMBER} {_NUMBER}", re.ASCII | re.IGNORECASE)
_UNNAMED = ("", "default", "off", "(null)")  # what exporters call the absence of a group
_MOST_VERTICES = 3 * limits.MAX_MESH_TRIANGLES  # if no two triangles share one


@dataclass(frozen=True)
class _ObjGroup:
    """An object or a group, and how many vertices and triangles come before it."""

    node: SceneNode
    vertices: int
    triangles: int


def read_obj(path: Path) -> MeshScene:
    text = read_text(path, limits.MAX_MESH_TEXT_BYTES)
    limits.check_count(text.count("\nf "), limits.MAX_MESH_TRIANGLES, "triangles", str(path))
    limits.check_count(text.count("\nv "), _MOST_VERTICES, "vertices", str(path))
    reader, held = _ObjReader(path), ""
    for number, found in enumerate(re.finditer(r"(.*)\n?", text), start=1):
        line = found[1].partition("#")[0].rstrip()
        held += line.removesuffix("\\") + " "
        if not line.endswith("\\"):
            reader.read(held.split(maxsplit=limits.MAX_FACE_CORNERS + 1), number)
            held = ""
    if not reader.triangles:
        raise InputError(f"{path}: has no faces. Export the level's meshes as a Wavefront OBJ file.")
    return MeshScene(_nodes(reader))


class _ObjReader:
    def __init__(self, path: Path) -> None:
        self.source = str(path)
        self.vertices: list[str] = []
        self.triangles: list[tuple[int, int, int]] = []  # of vertices, which count from 1
        self.fan_sizes: list[int] = []
        self.sections = [_ObjGroup(SceneNode("default"), 0, 0)]
        self._object: SceneNode | None = None

    def read(self, words: list[str], line: int) -> None:
        match words:
            case ["v", *numbers]:
                self._vertex(" ".join(numbers[:3]), line)
            case ["f", *corners]:
                self._face(corners, line)
            case ["o", *name]:
                self._object = self._begin(" ".join(name), None)
            case ["g", *name] if not self._goes_on(" ".join(name)):
                self._begin(" ".join(name), self._object)

    def _vertex(self, numbers: str, line: int) -> None:
        if not _VERTEX.fullmatch(numbers):
            remedy = "Export it with decimal points, not commas." if "," in numbers else "Export it again."
            raise InputError(f"{self.source}, line {line}: {numbers[:60]!r} is not three numbers. {remedy}")
        self.vertices.append(numbers)
        limits.check_count(len(self.vertices), _MOST_VERTICES, "vertices", self.source)

    def _face(self, words: list[str], line: int) -> None:
        known = len(self.vertices)
        try:
            corners = [int(word.partition("/")[0]) for word in words[: limits.MAX_FACE_CORNERS]]
        except ValueError:
            corners = []
        corners = [corner if corner >= 0 else known + 1 + corner for corner in corners]
        if len(corners) < 3 or min(corners) < 1 or max(corners) > known:
            raise InputError(
                f"{self.source}, line {line}: a face needs three or more of the {known:,} vertices above it. "
                "Export the file again."
            )
        if len(words) > limits.MAX_FACE_CORNERS:
            raise InputError(
                f"{self.source}, line {line}: a face has more than the limit of {limits.MAX_FACE_CORNERS:,} "
                "corners. Export it triangulated."
            )
        self.triangles += [(corners[0], b, c) for b, c in pairwise(corners[1:])]
        self.fan_sizes.append(len(corners) - 2)
        limits.check_count(len(self.triangles), limits.MAX_MESH_TRIANGLES, "triangles", self.source)

    def _goes_on(self, group: str) -> bool:
        """Whether a `g` line continues the last group, as some exporters write one for each material."""
        last = self.sections[-1]
        is_same = last.node.name == group and last.node is not self._object
        return is_same and last.vertices == len(self.vertices)

    def _begin(self, name: str, parent: SceneNode | None) -> SceneNode:
        self.sections.append(_ObjGroup(SceneNode(name, parent), len(self.vertices), len(self.triangles)))
        limits.check_count(len(self.sections), limits.MAX_MESH_NODES, "objects and groups", self.source)
        return self.sections[-1].node


def _nodes(reader: _ObjReader) -> list[SceneNode]:
    """A node for each object and group. A named one without faces is a point amid its vertices."""
    vertices = np.fromstring(" ".join(reader.vertices), sep=" ").reshape(-1, 3)
    corners = mend_concave(vertices[np.array(reader.triangles) - 1], np.array(reader.fan_sizes))
    kept: set[SceneNode | None] = set()
    end = _ObjGroup(SceneNode(""), len(vertices), len(corners))
    for section, following in pairwise([*reader.sections, end]):
        node, own = section.node, corners[section.triangles : following.triangles]
        if len(own):
            node.drawn = Mesh(len(own), partial(np.asarray, own))
            kept |= {node, node.parent}
        elif node.name not in _UNNAMED and following.vertices > section.vertices:
            node.matrix = compose(vertices[section.vertices : following.vertices].mean(axis=0))
            kept |= {node, node.parent}
    return [section.node for section in reader.sections if section.node in kept]
