"""Meshes as maps: glTF, GLB and OBJ. docs/meshes.md is the manual."""

from pathlib import Path

import numpy as np

from evoarena.sim.maps.companion import read_companion
from evoarena.sim.maps.level import Level
from evoarena.sim.maps.mesh.building import LevelBuilder
from evoarena.sim.maps.mesh.gltf import read_gltf
from evoarena.sim.maps.mesh.obj import read_obj

MESH_SUFFIXES = (".glb", ".gltf", ".obj")


def load_mesh(path: Path) -> Level:
    companion = read_companion(path)
    with np.errstate(all="ignore"):  # a file may hold any number; what is not finite is skipped or refused
        scene = read_obj(path) if path.suffix.lower() == ".obj" else read_gltf(path)
        return LevelBuilder(path, scene, companion).build()
