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
    return MeshScene(list_nodes(document, geometry), faces_backward=is_from_godot)
