"""Bringing meshes into the map's coordinates, within the limit on triangles."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from evoarena.common.errors import InputError
from evoarena.sim.maps.geometry import Floats
from evoarena.sim.maps.limits import MAX_MESH_TRIANGLES
from evoarena.sim.maps.mesh.names import stem_of
from evoarena.sim.maps.mesh.remarks import quoted
from evoarena.sim.maps.mesh.roles import Piece
from evoarena.sim.maps.mesh.scene import Mesh, SceneNode
from evoarena.sim.maps.mesh.transforms import moved


class Placed(NamedTuple):
    node: SceneNode
    mesh: Mesh
    corners: Floats  # at least one triangle, and all finite


class Placer:
    def __init__(self, to_map: Floats, source: str) -> None:
        self.to_map, self.source = to_map, source
        self.not_finite = 0  # triangles
        self._counts = Counter[str]()

    def matrix(self, node: SceneNode) -> Floats:
        matrix = self.to_map @ node.matrix
        if not np.isfinite(matrix).all():
            raise InputError(f"{self.source}: {quoted(node)} has no finite position or size. Place it anew.")
        return matrix

    def place(self, pieces: list[Piece]) -> list[Placed]:
        self._count(pieces)
        placed = []
        for node, mesh in pieces:
            corners = moved(mesh.corners, self.matrix(node))
            if not np.isfinite(corners).all():
                corners = corners[np.isfinite(corners).all(axis=(1, 2))]
                self.not_finite += len(mesh.corners) - len(corners)
            if len(corners):
                placed.append(Placed(node, mesh, corners))
        return placed

    def _count(self, pieces: list[Piece]) -> None:
        for node, mesh in pieces:
            self._counts[stem_of(node.name)] += mesh.triangle_count
        if self._counts.total() > MAX_MESH_TRIANGLES:
            ((name, count),) = self._counts.most_common(1)
            raise InputError(
                f"{self.source}: has {self._counts.total():,} triangles with every instance counted, and the "
                f"limit is {MAX_MESH_TRIANGLES:,}. Nodes called {name[:60]!r} have {count:,}. Give the map "
                "colliders, or leave decoration out with 'ignore' under [mesh] in its companion file."
            )


def all_corners(placed: list[Placed]) -> Floats:
    return np.concatenate([np.zeros((0, 3, 3)), *(one.corners for one in placed)])
