"""What an editor file says, before any of it is given a meaning."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evoarena.sim.maps.level import Entity

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class BrushFaces:
    """The faces of all brushes, in the file's order."""

    brush: Integers
    normal: Floats  # outward and of length 1, or 0 if the face's points lie on a line
    point: Floats  # any on the plane
    texture: list[str]
    settings: list[str]  # the rest of the line: the texture's alignment, and perhaps three flags


@dataclass(frozen=True)
class Patch:
    block: int
    line: int
    texture: str
    control: Floats  # height x width x 3


@dataclass(frozen=True)
class EditorDocument:
    source: str
    game: str  # in lower case, if the editor named one
    blocks: list[Entity]  # the file's entities, which include groups and lights
    brush_blocks: Integers
    brush_lines: Integers
    faces: BrushFaces
    patches: list[Patch]
