"""Editing a sketch: its characters, and new lines of its legend."""

import itertools
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from evoarena.common.errors import InputError
from evoarena.playtesting.editing.documents import Document, Lines
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.edits import BOXES, Edit, with_changed_keys
from evoarena.sim.maps.level import Entity, Level, Point
from evoarena.sim.maps.sketch import parse_sketch, symbols
from evoarena.sim.maps.sketch.syntax import Cell, LegendEntry, Sketch, read_sketch
from evoarena.sim.maps.sketch.terrain import regions, terrain_of

_RAIL = LegendEntry("func_static", tall=48)  # too high to jump onto, and low enough to shoot over
_RAIL_LETTERS = "|"


@dataclass(frozen=True)
class SketchDocument(Document):
    path: Path
    file: Lines

    @cached_property
    def _sketch(self) -> Sketch:
        return read_sketch(self.file.text, str(self.path))

    @property
    def suffix(self) -> str:
        return self.path.suffix

    @property
    def block(self) -> float:
        return self._sketch.settings.cell

    @property
    def rail_width(self) -> float:
        return self.block

    def snapped(self, points: Floats) -> Floats:
        return np.column_stack([(points[:, :2] // self.block + 0.5) * self.block, points[:, 2]])

    def can_edit(self, entity: Entity) -> bool:
        return entity.line is not None

    def preview(self, edits: Sequence[Edit]) -> Level:
        return self.edited(edits).level

    def content(self, path: Path) -> bytes:
        return self.file.content

    def edited(self, edits: Sequence[Edit]) -> Self:
        drawing = _Drawing(self._sketch)
        for edit in edits:
            drawing.make(edit)
        lines = list(self.file.lines)
        for cell, symbol in drawing.changed.items():
            row, column = (one - 1 for one in self._sketch.place(cell))
            lines[row] = lines[row][:column] + symbol + lines[row][column + 1 :]
        top = min(self._sketch.lines) - 1
        top -= top > 0 and not lines[top - 1].strip()  # above the empty line that precedes the grid
        lines[top:top] = self.file.ended(*(_legend_line(*one) for one in drawing.letters.items()))
        file = replace(self.file, lines=tuple(lines))
        level = parse_sketch(file.text, self.level.name, str(self.path))
        added = (one for one in self.level.entities[1:] if one.line is None)  # by the file beside the map
        return replace(self, level=replace(level, entities=(*level.entities, *added)), file=file)


class _Drawing:
    """The cells and the letters that some edits change."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch, self._ground = sketch, terrain_of(sketch).ground
        self._is_level = (
            len({symbols.FLOORS[one] for one in sketch.grid.values() if one in symbols.FLOORS}) <= 1
        )
        self.changed, self.letters = dict[Cell, str](), dict[str, LegendEntry]()

    def make(self, edit: Edit) -> None:
        if edit.action in BOXES:
            self._box(edit)
            return
        cell = self._cell(edit.at)
        entry = self._sketch.legend.get(letter := self._sketch.grid.get(cell, ""))
        if entry is None or entry.classname != edit.classname:
            raise InputError(f"{self._sketch.source}: has no {edit.classname} there to edit.")
        if edit.action != "copy":
            own = next(cells for _, cells in regions(self._sketch) if cell in cells) if entry.to else [cell]
            self._clear(own)
            if (
                entry.to
                and self._sketch.legend[entry.to].classname == symbols.MARK
                and all(self._symbol(one) != letter for one in self._sketch.grid)
            ):
                self._clear([one for one, symbol in self._sketch.grid.items() if symbol == entry.to])
        if edit.action != "remove":
            target = self._cell(edit.to or edit.at)
            if self._symbol(target) not in symbols.FLOORS:
                raise InputError(f"{self._sketch.source}: has no free floor there.")
            self.changed[target] = self._letter(
                replace(entry, keys=with_changed_keys(entry.keys, edit)), self._ground[target]
            )

    def _box(self, edit: Edit) -> None:
        """Cover turns floor into wall, and a clip turns the rim of a pit or of lava into a rail."""
        assert edit.to
        (west, south), (east, north) = (
            self._cell(np.add(edit.at, 1).tolist()),
            self._cell(np.subtract(edit.to, 1).tolist()),
        )
        for cell in itertools.product(range(west, east + 1), range(south, north + 1)):
            if edit.action == "cover" and self._symbol(cell) in symbols.FLOORS:
                self.changed[cell] = symbols.WALL
            elif edit.action == "clip" and self._symbol(cell) in (symbols.PIT, symbols.LAVA):
                self.changed[cell] = self._letter(_RAIL, edit.at[2])

    def _clear(self, cells: list[Cell]) -> None:
        for cell in cells:
            self.changed[cell] = str(
                min(max(round(self._ground[cell] / self._sketch.settings.step), 0), 9)
            ).replace("0", ".")

    def _cell(self, point: Point) -> Cell:
        return int(point[0] // self._sketch.settings.cell), int(point[1] // self._sketch.settings.cell)

    def _symbol(self, cell: Cell) -> str:
        return self.changed.get(cell) or self._sketch.grid.get(cell, symbols.WALL)

    def _letter(self, entry: LegendEntry, height: float) -> str:
        """The letter that stands for an entry on a floor of that height, which may be a new one."""
        entry = replace(entry, floor=None if self._is_level else round(height / self._sketch.settings.step))
        legend = self._sketch.legend | self.letters
        if letter := next((letter for letter, known in legend.items() if known == entry), None):
            return letter
        tried = _RAIL_LETTERS * (entry.classname == _RAIL.classname) + string.ascii_letters + "$%&@?"
        free = (
            one
            for one in tried
            if one not in legend and one not in symbols.TERRAIN and one.swapcase() not in "JT"
        )
        if (letter := next(free, None)) is None:
            raise InputError(f"{self._sketch.source}: has no letter left for a new entry of its legend.")
        self.letters[letter] = entry
        return letter


def _legend_line(letter: str, entry: LegendEntry) -> str:
    keys = entry.keys | ({} if entry.floor is None else {"floor": f"{entry.floor:g}"})
    keys |= {"tall": f"{entry.tall:g}"} if entry.tall != LegendEntry.tall else {}
    pairs = (f'{key}="{value}"' if " " in value else f"{key}={value}" for key, value in keys.items())
    return " ".join([letter, "=", entry.classname, *pairs, "// by evoarena repair"])
