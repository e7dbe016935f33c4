"""A glTF scene's tree of nodes as a list, with every instance a node of its own."""

import numpy as np

from evoarena.sim.maps.geometry import Floats
from evoarena.sim.maps.limits import MAX_MESH_DEPTH, MAX_MESH_NODES, check_count
from evoarena.sim.maps.mesh.gltf.document import broken, pick
from evoarena.sim.maps.mesh.gltf.geometry import Geometry
from evoarena.sim.maps.mesh.gltf.physics import GltfPhysics
from evoarena.sim.maps.mesh.gltf.schema import GltfDocument, Instancing, NodeEntry
from evoarena.sim.maps.mesh.scene import SceneNode, entity_keys
from evoarena.sim.maps.mesh.transforms import compose

_INSTANCE_PARTS = (
    ("TRANSLATION", "VEC3", (0, 0, 0)),
    ("ROTATION", "VEC4", (0, 0, 0, 1)),
    ("SCALE", "VEC3", (1, 1, 1)),
)


def list_nodes(document: GltfDocument, geometry: Geometry) -> list[SceneNode]:
    walk = _Walk(document, geometry)
    for root in _roots(document, geometry):
        walk.visit(root, None, depth=1, in_trigger=False)
    return walk.nodes


def _roots(document: GltfDocument, geometry: Geometry) -> list[int]:
    if document.scenes:
        return pick(document.scenes, document.scene, "scene", geometry.path).nodes
    children = {child for entry in document.nodes for child in entry.children}
    return [index for index in range(len(document.nodes)) if index not in children]


class _Walk:
    def __init__(self, document: GltfDocument, geometry: Geometry) -> None:
        self.nodes: list[SceneNode] = []
        self._entries, self._geometry, self._path = document.nodes, geometry, geometry.path
        self._meshes = document.meshes
        self._physics = GltfPhysics(document, geometry)
        self._bones = {joint for skin in document.skins for joint in skin.joints}
        self._seen: set[int] = set()

    def visit(self, index: int, parent: SceneNode | None, depth: int, in_trigger: bool) -> None:
        entry = pick(self._entries, index, "node", self._path)
        if index in self._seen:
            raise broken(self._path, f"node {index} has two parents, or is its own ancestor")
        self._seen.add(index)
        check_count(depth, MAX_MESH_DEPTH, "nodes within nodes", str(self._path))
        extensions = entry.extensions
        if extensions and extensions.body and extensions.body.type:
            in_trigger = extensions.body.type == "trigger"
        node = self._node(index, entry, parent)
        node.collider, node.trigger = self._physics.of_node(extensions, in_trigger)
        node.lost_shape = self._physics.lost_shape(extensions)
        node.mesh_name = "" if entry.mesh is None else self._meshes[entry.mesh].name
        self.nodes.append(node)
        if extensions and extensions.instancing and extensions.instancing.attributes:
            self._multiply(node, extensions.instancing)
        for child in entry.children:
            self.visit(child, node, depth + 1, in_trigger)

    def _node(self, index: int, entry: NodeEntry, parent: SceneNode | None) -> SceneNode:
        is_light = entry.extensions is not None and entry.extensions.light is not None
        return SceneNode(
            entry.name.strip() or f"node {index}",
            parent,
            parent.matrix @ _own_matrix(entry) if parent else _own_matrix(entry),
            drawn=None if entry.mesh is None else self._geometry.mesh(entry.mesh),
            keys=entity_keys(entry.extras),
            has_axes=True,
            is_equipment=is_light or index in self._bones or (entry.camera, entry.skin) != (None, None),
        )

    def _multiply(self, node: SceneNode, instancing: Instancing) -> None:
        """Give a node one child for each instance, and pass its mesh on to them."""
        counts = {self._geometry.count(index) for index in instancing.attributes.values()}
        if len(counts) > 1:
            raise broken(self._path, f"the instances of {node.name[:60]!r} have arrays of different lengths")
        (count,) = counts
        check_count(len(self.nodes) + count, MAX_MESH_NODES, "nodes and instances", str(self._path))
        parts = [
            self._geometry.numbers(instancing.attributes[name], kind).tolist()
            if name in instancing.attributes
            else [default] * count
            for name, kind, default in _INSTANCE_PARTS
        ]
        for placing in zip(*parts, strict=True):
            matrix = node.matrix @ compose(*placing)
            self.nodes.append(SceneNode(node.name, node, matrix, node.drawn, keys=node.keys, has_axes=True))
        node.drawn = None


def _own_matrix(entry: NodeEntry) -> Floats:
    if entry.matrix:
        return np.array(entry.matrix).reshape(4, 4).T
    return compose(entry.translation, entry.rotation, entry.scale)
