"""What an editor file says, before any of it is given a meaning."""

from dataclasses import dataclass

from evoarena.sim.maps.geometry import Floats, Integers
from evoarena.sim.maps.level import Entity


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

    @property
    def is_sound(self) -> bool:
        """Whether its width and height are odd and at least 3, as quadratic curves need."""
        return all(size >= 3 and size % 2 == 1 for size in self.control.shape[:2])


@dataclass(frozen=True)
class EditorDocument:
    source: str
    game: str  # in lower case, if the editor named one
    blocks: list[Entity]  # the file's entities, which include groups and lights
    brush_blocks: Integers
    brush_lines: Integers
    faces: BrushFaces
    patches: list[Patch]
