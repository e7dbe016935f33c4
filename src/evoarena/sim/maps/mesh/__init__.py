"""Meshes as maps: glTF, GLB, OBJ and Godot's scenes. docs/meshes.md is the manual."""

from pathlib import Path

import numpy as np

from evoarena.sim.maps.companion import Addition, MeshSettings
from evoarena.sim.maps.level import Level
from evoarena.sim.maps.mesh.building import LevelBuilder
from evoarena.sim.maps.mesh.gltf import read_gltf
from evoarena.sim.maps.mesh.godot import SCENE_SUFFIXES, read_scene
from evoarena.sim.maps.mesh.obj import read_obj

MESH_SUFFIXES = (".glb", ".gltf", ".obj", *SCENE_SUFFIXES)


def load_mesh(path: Path, settings: MeshSettings, additions: list[Addition]) -> Level:
    suffix = path.suffix.lower()
    read = read_obj if suffix == ".obj" else read_scene if suffix in SCENE_SUFFIXES else read_gltf
    with np.errstate(all="ignore"):  # a file may hold any number; what is not finite is skipped or refused
        return LevelBuilder(path, read(path), settings, additions).build()
