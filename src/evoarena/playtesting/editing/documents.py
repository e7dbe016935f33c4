"""A map's file, as something to edit. A document never changes: an edit gives a new one."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from evoarena.common.text import plain_text, read_bytes
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps import edits as edit_lists
from evoarena.sim.maps.edits import Edit, applied, edits_text
from evoarena.sim.maps.level import Entity, Level
from evoarena.sim.maps.limits import MAX_EDITOR_BYTES

_GRID = 16.0  # u
_BLOCK = 48.0  # u
_RAIL_WIDTH = 32.0  # u; a gap of half this is too narrow to fall through


@dataclass(frozen=True)
class Document(ABC):
    level: Level

    @property
    @abstractmethod
    def suffix(self) -> str:
        """Of the file that it is saved as."""

    @abstractmethod
    def edited(self, edits: Sequence[Edit]) -> Self:
        """The document after the edits, with the level that its file gives. It may raise `InputError`."""

    @abstractmethod
    def content(self, path: Path) -> bytes:
        """Its file, to be saved there."""

    def preview(self, edits: Sequence[Edit]) -> Level:
        """The level after the edits, by the quickest way."""
        return applied(self.level, edits)

    def can_edit(self, entity: Entity) -> bool:
        return True

    @property
    def block(self) -> float:
        """The side of a block of cover."""
        return _BLOCK

    @property
    def rail_width(self) -> float:
        """The side of the squares that a rail is made of."""
        return _RAIL_WIDTH

    def snapped(self, points: Floats) -> Floats:
        """The points, moved level to where an entity may stand."""
        return np.column_stack([(points[:, :2] / _GRID).round() * _GRID, points[:, 2]])


@dataclass(frozen=True)
class EditList(Document):
    """For a compiled map or a mesh, which stays as it is."""

    map: str
    edits: tuple[Edit, ...] = ()

    @property
    def suffix(self) -> str:
        return edit_lists.SUFFIX

    def edited(self, edits: Sequence[Edit]) -> Self:
        return replace(self, level=self.preview(edits), edits=(*self.edits, *edits))

    def content(self, path: Path) -> bytes:
        return edits_text(self.map, path.parent, self.level, self.edits).encode()


@dataclass(frozen=True)
class Lines:
    """A text file's lines, which keep their own ends and are saved in the file's own encoding."""

    lines: tuple[str, ...]
    encoding: str

    @classmethod
    def of(cls, path: Path) -> Self:
        data = read_bytes(path, MAX_EDITOR_BYTES)
        encoding = json.detect_encoding(data)
        return cls(
            tuple(re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", data.decode(encoding, "surrogateescape"))),
            encoding,
        )

    @property
    def text(self) -> str:
        """As a reader takes it."""
        return plain_text(self.content.decode(self.encoding, "replace"))

    @property
    def content(self) -> bytes:
        return "".join(self.lines).encode(self.encoding, "surrogateescape")

    def ended(self, *lines: str) -> list[str]:
        """New lines, with the line end that the file uses."""
        end = re.search(r"\r\n?|\n", self.lines[0])
        return [line + (end[0] if end else "\n") for line in lines]
