"""What the reader tells a designer about what it preferred, guessed or left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evoarena.sim.maps.geometry import Floats
from evoarena.sim.maps.level import LeftOut, Point, Problem, ProblemKind, Severity
from evoarena.sim.maps.limits import MAX_COORDINATE
from evoarena.sim.maps.mesh.names import stem_of
from evoarena.sim.maps.mesh.scene import SceneNode

GIVE_THE_SCENE = "Give evoarena the .tscn scene itself, in place of an export."

_MOST_NAMED = 4  # nodes in one remark
_UNNAMED = "CollisionShape3D", "CollisionPolygon3D", "MeshInstance3D"


class Remarks:
    def __init__(self, to_map: Floats) -> None:
        self.problems: list[Problem] = []
        self._to_map = to_map

    def add(
        self, kind: ProblemKind, severity: Severity, message: str, position: Floats | Point = (0, 0, 0)
    ) -> None:
        x, y, z = np.nan_to_num(np.array(position, float)).clip(-MAX_COORDINATE, MAX_COORDINATE).tolist()
        self.problems.append(Problem(kind, severity, message, (x, y, z)))

    def about(
        self, nodes: Sequence[SceneNode], kind: ProblemKind, message: str, severity: Severity = "note"
    ) -> None:
        """One remark for all of `nodes`, if there are any. Their names take the place of "{}"."""
        if nodes:
            position = (self._to_map @ nodes[0].matrix)[:3, 3]
            self.add(kind, severity, message.replace("{}", listed(nodes)), position)

    def leave_out(
        self, nodes: Sequence[SceneNode], kind: ProblemKind, message: str, severity: Severity = "note"
    ) -> None:
        """As `about`, for nodes that their designer most likely meant to have a part in play."""
        self.about(nodes, kind, message, severity)
        if nodes:
            counts = Counter(stem_of(_own_name(node))[:60] for node in nodes)
            left_out = tuple(LeftOut(name, count) for name, count in counts.items())
            self.problems[-1] = replace(self.problems[-1], left_out=left_out)


def quoted(node: SceneNode) -> str:
    return repr(_own_name(node)[:60])


def _own_name(node: SceneNode) -> str:
    """The node's name, or its parent's if it still has the one that Godot gave it."""
    return node.parent.name if node.parent and node.name.startswith(_UNNAMED) else node.name


def listed(nodes: Sequence[SceneNode]) -> str:
    more = f" and {len(nodes) - _MOST_NAMED:,} more" if len(nodes) > _MOST_NAMED else ""
    return ", ".join(map(quoted, nodes[:_MOST_NAMED])) + more
