"""Reading a sketch's text: its settings, its legend and its grid."""

import dataclasses
import difflib
import math
import re
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from evoarena.common.errors import InputError, comma_hint, suggestion
from evoarena.common.settings import Settings, check
from evoarena.sim.maps.classnames import FAMILIAR_CLASSES, PAD, TELEPORTER
from evoarena.sim.maps.limits import MAX_SKETCH_CELLS
from evoarena.sim.maps.sketch import symbols
from evoarena.sim.maps.sketch.symbols import OUTSIDE, WALL

VERSION = 1

Cell = tuple[int, int]  # cells east and north of the bottom-left one

_ASSIGNMENT = re.compile(r"\s*(\w+|[^\s#])\s*[=:]\s*")
_HASH_COMMENT = re.compile(r"\s*#+ +[^\W\d].*[^#]")
_KEY_AND_VALUE = re.compile(r"""\s+(\w+)\s*=\s*(?:"([^"]*)"|([^\s"]+))""")
_ENTITY_NUMBERS = ("angle", "count", "dmg", "height", "lip", "random", "spawnflags", "speed", "wait")
_LEGEND_NUMBERS = {"floor": (-100, 100), "tall": (1, 16384)}


def _size(default: float, least: int, most: int) -> Any:
    remedy = f"Give a plain number from {least} to {most}."
    return Field(default=default, ge=least, le=most, json_schema_extra={"allowed": remedy})


class SketchSettings(Settings):
    """What the lines `name = value` of a sketch may set."""

    version: int = VERSION
    description: str = ""
    rules: str = "openarena"
    cell: float = _size(64.0, 32, 256)  # units along a cell's side
    step: float = _size(32.0, 1, 512)  # units between one floor height and the next
    ceiling: float = _size(256.0, 96, 16384)  # units above the highest floor
    water_depth: float = _size(96.0, 1, 1024)  # units from the surface to the bed
    lava_drop: float = _size(8.0, 0, 1024)  # units from the bank down to the surface


@dataclass(frozen=True)
class LegendEntry:
    """What a letter stands for."""

    classname: str
    keys: dict[str, str] = dataclasses.field(default_factory=dict)  # for the entity
    floor: float | None = None  # the floor height under it, in steps
    to: str = ""  # the letter that a pad or a teleporter leads to
    tall: float = 128.0  # units, for a class that has a shape


@dataclass(frozen=True)
class Sketch:
    source: str
    settings: SketchSettings
    legend: dict[str, LegendEntry]
    grid: dict[Cell, str]  # in reading order, without the walls
    columns: int
    rows: int
    lines: list[int]  # the line number of each row, from the south
    indent: int

    def error(self, cell: Cell, problem: str) -> InputError:
        return _Line(self.source, self.lines[cell[1]], "").error(self.indent + cell[0], problem)

    def place(self, cell: Cell) -> tuple[int, int]:
        """A cell's line and column in the file, both from 1."""
        return self.lines[cell[1]], self.indent + cell[0] + 1

    def centre(self, cell: Cell) -> tuple[float, float]:
        return (cell[0] + 0.5) * self.settings.cell, (cell[1] + 0.5) * self.settings.cell


@dataclass(frozen=True)
class _Line:
    source: str
    number: int
    text: str

    def place(self, index: int) -> str:
        return f"{self.source}, line {self.number}, column {index + 1}"

    def error(self, index: int, problem: str) -> InputError:
        return InputError(f"{self.place(index)}: {problem}")


def read_sketch(text: str, source: str) -> Sketch:
    assignments, rows = _sort_lines(text, source)
    settings, legend = _read_assignments(assignments)
    if not rows:
        raise InputError(f"{source}: has no grid. Draw one with # for walls, . for floor and S for spawns.")
    indent = min(len(row.text) - len(row.text.lstrip(OUTSIDE)) for row in rows)
    columns = max(len(row.text) for row in rows) - indent
    if max(columns, len(rows)) > MAX_SKETCH_CELLS:
        raise InputError(
            f"{source}: its grid is {columns} by {len(rows)} cells, and the limit is {MAX_SKETCH_CELLS} "
            "each way. Draw fewer cells, and set 'cell' larger."
        )
    drawn = {
        (x, len(rows) - 1 - down): symbol
        for down, row in enumerate(rows)
        for x, symbol in enumerate(row.text[indent:].ljust(columns, OUTSIDE))
    }
    grid = {cell: symbol for cell, symbol in drawn.items() if symbol not in (WALL, OUTSIDE)}
    lines = [row.number for row in reversed(rows)]
    legend = _complete(legend, set(grid.values()))
    sketch = Sketch(source, settings, legend, grid, columns, len(rows), lines, indent)
    _check_grid(sketch, drawn)
    return sketch


def neighbours(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]


def _sort_lines(text: str, source: str) -> tuple[list[_Line], list[_Line]]:
    """The lines that set something, and the rows of the grid."""
    assignments: list[_Line] = []
    rows: list[_Line] = []
    in_grid = False
    for number, whole in enumerate(re.split(r"\r\n?|\n", text), start=1):
        line = _Line(source, number, re.split(r"(?<!:)//", whole)[0].rstrip())
        if whole.lstrip().startswith("//") or (not in_grid and _HASH_COMMENT.fullmatch(line.text)):
            continue
        if _ASSIGNMENT.match(line.text):
            assignments.append(line)
            in_grid = False
        elif not line.text:
            in_grid = False
        elif rows and not in_grid:
            raise line.error(
                0,
                f"this is set apart from the grid that starts on line {rows[0].number}. A sketch has one "
                "grid, without empty lines; a setting reads name = value, and a comment starts with //.",
            )
        else:
            rows.append(line)
            in_grid = True
    return assignments, _without_shared_tabs(rows)


def _without_shared_tabs(rows: list[_Line]) -> list[_Line]:
    """The rows with the tabs that indent them all made blanks. Other tabs have no certain width."""
    tabs = min((len(row.text) - len(row.text.lstrip("\t")) for row in rows), default=0)
    return [dataclasses.replace(row, text=row.text.replace("\t", OUTSIDE, tabs)) for row in rows]


def _read_assignments(lines: list[_Line]) -> tuple[SketchSettings, dict[str, LegendEntry]]:
    settings = SketchSettings()
    legend: dict[str, LegendEntry] = {}
    seen: dict[str, int] = {}
    # The version goes first, so that a later format is not refused for its unknown settings.
    for line in sorted(lines, key=lambda line: not line.text.lstrip().lower().startswith("version")):
        head = _ASSIGNMENT.match(line.text)
        assert head is not None
        key = head[1] if len(head[1]) == 1 else head[1].lower()
        if seen.setdefault(key, line.number) != line.number:
            raise line.error(head.start(1), f"'{key}' is already set on line {seen[key]}. Keep one.")
        if key != "description":
            line = dataclasses.replace(line, text=re.split(r"\s#\s", line.text)[0].rstrip())
        if len(key) > 1:
            settings = _with_setting(settings, key, line, head.end())
        elif key in symbols.TERRAIN or key in "/=:":
            raise line.error(head.start(1), f"'{key}' has a fixed meaning. Choose another letter.")
        else:
            legend[key] = _read_entry(line, head.end())
    return settings, legend


def _with_setting(settings: SketchSettings, key: str, line: _Line, start: int) -> SketchSettings:
    value = line.text[start:]
    if len(value) > 1 and value[0] in "\"'\u201c\u2018" and value[-1] in "\"'\u201d\u2019":
        value = value[1:-1]
    if key == "version" and value.removesuffix(".0") != str(VERSION):
        remedy = "Upgrade evoarena, or correct the number."
        raise line.error(start, f"the format version is {value[:20]!r}, and this reads {VERSION}. {remedy}")
    if key == "rules" and not re.fullmatch(r"[\w-]+", value := value.lower()):
        raise line.error(start, "rules should be the name of a rule set, such as openarena or ut2004.")
    where = line.place(start if key in SketchSettings.model_fields else line.text.lower().find(key))
    try:
        return check(SketchSettings, settings.model_dump() | {key[:40]: value}, where)
    except InputError as error:
        raise InputError(f"{error}{comma_hint(value)}") from None


def _number(line: _Line, start: int, key: str, value: str, bounds: tuple[int, int]) -> float:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not bounds[0] <= number <= bounds[1]:
        remedy = f"Give a plain number from {bounds[0]} to {bounds[1]}.{comma_hint(value)}"
        raise line.error(start, f"{key} is {value[:20]!r}. {remedy}")
    return number


def _read_entry(line: _Line, start: int) -> LegendEntry:
    """A legend's entry, which reads `class_name key=value key="two words" ...`."""
    name = re.compile(r"\w+").match(line.text, start)
    if name is None:
        raise line.error(start, "expected a class name, without quotes, such as item_health.")
    classname = name[0].lower()
    _check_spelling(classname, line, start)
    keys: dict[str, str] = {}
    options: dict[str, Any] = {}
    position = name.end()
    while position < len(line.text):
        pair = _KEY_AND_VALUE.match(line.text, position)
        if pair is None:
            index = len(line.text) - len(line.text[position:].lstrip())
            raise line.error(index, 'expected key=value, or key="a value with spaces".')
        key, value, position = pair[1].lower(), pair[2] or pair[3] or "", pair.end()
        if key in keys or key in options:
            raise line.error(pair.start(1), f"'{key}' is given twice. Keep one.")
        if key in ("classname", "origin", "model"):
            raise line.error(pair.start(1), f"'{key}' follows from the sketch. Remove it.")
        if key in _LEGEND_NUMBERS:
            options[key] = _number(line, pair.start(1), key, value, _LEGEND_NUMBERS[key])
        elif key != "to":
            _check_key(key, value, line, pair.start(1))
            keys[key] = value
        elif classname in (PAD, TELEPORTER) and len(value) == 1 and value not in symbols.TERRAIN:
            options[key] = value
        else:
            raise line.error(pair.start(1), f"'to' takes one letter, after {PAD} or {TELEPORTER}.")
    return LegendEntry(classname, keys, **options)


def _check_key(key: str, value: str, line: _Line, start: int) -> None:
    """Refuse a misspelt key or a word for a number, which a game would ignore or read as 0."""
    if key in _ENTITY_NUMBERS:
        _number(line, start, key, value, (-1_000_000, 1_000_000))
    elif key != "angles" and (
        match := difflib.get_close_matches(key[:100], (*_ENTITY_NUMBERS, *_LEGEND_NUMBERS), n=1, cutoff=0.75)
    ):
        raise line.error(start, f"unknown key '{key}'. Did you mean '{match[0]}'?")


def _check_spelling(classname: str, line: _Line, start: int) -> None:
    """Refuse a misspelt class, which a game would skip without a word."""
    if classname in FAMILIAR_CLASSES or classname == symbols.MARK:
        return
    if match := difflib.get_close_matches(classname[:100], FAMILIAR_CLASSES, n=1, cutoff=0.9):
        raise line.error(start, f"unknown class '{classname}'. Did you mean '{match[0]}'?")
    if "_" not in classname:
        containing = [known for known in FAMILIAR_CLASSES if classname in known]
        choices = containing or FAMILIAR_CLASSES
        raise line.error(start, f"'{classname[:40]}' is not a class name. {suggestion(classname, choices)}")


def _complete(own: dict[str, LegendEntry], used: set[str]) -> dict[str, LegendEntry]:
    """The sketch's own legend over the standard one, with the letters that pads and teleporters lead to."""
    legend = {letter: LegendEntry(classname) for letter, classname in symbols.LETTERS.items()} | own
    for letter, entry in list(legend.items()):
        if letter in used and entry.classname in (PAD, TELEPORTER):
            legend[letter] = dataclasses.replace(entry, to=entry.to or letter.swapcase())
            if legend[letter].to not in symbols.TERRAIN:
                legend.setdefault(legend[letter].to, LegendEntry(symbols.MARK))
    return legend


def _check_grid(sketch: Sketch, drawn: dict[Cell, str]) -> None:
    for cell, symbol in drawn.items():
        if symbol == OUTSIDE and any(other in sketch.grid for other in neighbours(cell)):
            raise sketch.error(
                cell,
                "a blank or the end of a short row is next to the floor. Fill it with . for floor or # for "
                "wall. (A comment starts with //.)",
            )
        if symbol not in symbols.TERRAIN and symbol not in sketch.legend:
            raise sketch.error(cell, _unknown_symbol(symbol, sketch.legend))


def _unknown_symbol(symbol: str, legend: dict[str, LegendEntry]) -> str:
    if symbol.isspace():
        return "a tab or other wide blank is in the grid. Use one character for each cell."
    if symbol == "\u2026":
        return "an editor has joined three dots into one character. Type ... again."
    problem = f"{symbol!r} has no meaning."
    if symbol.swapcase() in legend or symbol.swapcase() in symbols.TERRAIN:
        problem += f" Did you mean '{symbol.swapcase()}'?"
    return f"{problem} A line such as '{symbol} = item_health' gives it one, and a comment starts with //."
