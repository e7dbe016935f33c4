"""Reading glTF 2, as text or as a binary."""

from pathlib import Path

from evoarena.maps.mesh.gltf.buffers import Buffers
from evoarena.maps.mesh.gltf.document import read_document
from evoarena.maps.mesh.gltf.geometry import Geometry
from evoarena.maps.mesh.gltf.nodes import list_nodes
from evoarena.maps.mesh.scene import Scene


def read_gltf(path: Path) -> Scene:
    document, binary = read_document(path)
    geometry = Geometry(path, document, Buffers(path, document, binary))
    return Scene(list_nodes(document, geometry), faces_backward="godot" in document.asset.generator.lower())
