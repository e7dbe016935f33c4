"""Reading glTF 2, as text or as a binary."""

from pathlib import Path

from evoarena.sim.maps.mesh.gltf.buffers import Buffers
from evoarena.sim.maps.mesh.gltf.document import read_document
from evoarena.sim.maps.mesh.gltf.geometry import Geometry
from evoarena.sim.maps.mesh.gltf.nodes import list_nodes
from evoarena.sim.maps.mesh.scene import MeshScene


def read_gltf(path: Path) -> MeshScene:
    document, binary = read_document(path)
    geometry = Geometry(path, document, Buffers(path, document, binary))
    is_from_godot = "godot" in document.asset.generator.lower()
    nodes = list_nodes(document, geometry)
    if document.asset.generator.startswith("Godot Engine") and any(node.collider for node in nodes):
        for node in nodes:  # it writes no collider for CSG, which only a name can give away
            node.collider = node.collider or (node.drawn if node.name.lower().startswith("csg") else None)
    return MeshScene(nodes, faces_backward=is_from_godot)
