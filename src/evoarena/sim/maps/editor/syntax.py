"""The grammar of .map files. A face is one pattern, which makes reading several times faster than tokens."""

import re

import numpy as np

from evoarena.common.errors import InputError
from evoarena.sim.maps import limits
from evoarena.sim.maps.editor.document import BrushFaces, EditorDocument, Patch
from evoarena.sim.maps.editor.scanner import Scanner, token
from evoarena.sim.maps.geometry import Floats, Integers, Mask, length, unit
from evoarena.sim.maps.level import Entity, Point
from evoarena.sim.maps.limits import check_count, too_far

_NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?+\d++)?+"
_THREE = rf"{_NUMBER}\s++{_NUMBER}\s++{_NUMBER}"
_POINT = rf"\(\s*+{_THREE}\s*+\)\s*+"
_MATRIX = r"\(\s*+\([^()\n]*+\)\s*+\([^()\n]*+\)\s*+\)"
_TEXTURE = r'("[^"\n]*+"|[^\s("]\S*+)'
_LOOK = rf'(?:{_MATRIX})?[ \t]*{_TEXTURE}([^\n(){{}}/";]*+)'
# An editor escapes a quote inside a value, but not a backslash at its end.
_STRING = r'"((?:[^"\n]++|(?<=\\)"(?![ \t]*+(?:[\n}]|//|\Z)))*+)"'

_OPEN = token(r"\{")
_CLOSE = token(r"\}")
_OPEN_LIST = token(r"\(")
_CLOSE_LIST = token(r"\)")
_VERSION = token(r"version[ \t]++\d++")
_PAIR = token(rf'"([^"\n]*+)"[ \t]*+{_STRING}')
_FACE_BY_POINTS = token(rf"({_POINT}{_POINT}{_POINT}){_LOOK}")
_FACE_BY_EQUATION = token(rf"(\(\s*+{_THREE}\s++{_NUMBER}\s*+\))\s*+{_LOOK}")
_KEYWORD = token(r"(brushdef3?|patchdef[23])\b")
_PATCH_TEXTURE = token(_TEXTURE)
_PATCH_SIZE = token(r"\(\s*+(\d{1,6})\s++(\d{1,6})\s[^()]*+\)")
_CONTROL_POINT = token(rf"\(\s*+({_THREE})(?:\s[^()\n]*+)?\)")
_GAME = re.compile(r"^//[ \t]*game:(.*)", re.IGNORECASE | re.MULTILINE)

# As editors lay them out. Counting these refuses a huge map in a fraction of the time that reading takes.
_BRUSH_START = re.compile(r"\n[ \t]*+(\{)\s*+\( ?[-\d]")
_FACE_START = re.compile(r"\n[ \t]*+(\() ?[-\d][^()\n]*+\) ?\(")

_A_FACE = "a face such as ( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) texture 0 0 0 1 1"
_AN_EQUATION = 'a face such as ( 0 0 1 -64 ) ( ( 1 0 0 ) ( 0 1 0 ) ) "texture" 0 0 0'
_NO_BRACKETS = str.maketrans("()", "  ")
_LARGEST_NUMBER = 1e9  # a face's points need not be near its brush, but their products must not overflow
_NO_TILT = 1e-7  # a smaller part of a normal is the editor's rounding


def read_document(text: str, source: str) -> EditorDocument:
    check_count(len(_BRUSH_START.findall(text)), limits.MAX_BRUSHES, "brushes", source)
    check_count(len(_FACE_START.findall(text)), limits.MAX_SIDES, "brush sides", source)
    return _MapReader(Scanner(text, source)).read()


class _MapReader:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.source = scanner, scanner.source
        self.blocks: list[Entity] = []
        self.patches: list[Patch] = []
        self.brushes: list[tuple[int, int, int, bool]] = []  # block, line, faces, whether by equations
        self.planes: list[str] = []
        self.textures: list[str] = []
        self.settings: list[str] = []
        self.key_count = self.face_pairs = self.control_points = 0

    def read(self) -> EditorDocument:
        scanner = self.scanner
        game = _GAME.search(scanner.text, 0, scanner.position)
        scanner.take(_VERSION)
        if scanner.at_end:
            raise InputError(f"{self.source}: is empty. Save a map to it from TrenchBroom or a Radiant.")
        while not scanner.at_end:
            self._entity()
        blocks, lines, counts, by_equation = np.array(self.brushes, dtype=np.int64).reshape(-1, 4).T
        brush = np.repeat(np.arange(len(counts)), counts)
        normal, point = self._planes(blocks[brush], lines[brush], by_equation[brush] == 1)
        faces = BrushFaces(brush, normal, point, self.textures, self.settings)
        name = game[1].strip().lower() if game else ""
        return EditorDocument(self.source, name, self.blocks, blocks, lines, faces, self.patches)

    def _entity(self) -> None:
        scanner, line = self.scanner, self.scanner.line
        scanner.expect(_OPEN, "the { that starts an entity of a TrenchBroom or Radiant map")
        keys: dict[str, str] = {}
        while not scanner.take(_CLOSE):
            if pair := scanner.take(_PAIR):
                keys[pair[1].strip().lower()] = pair[2]
                self.key_count += 1
                check_count(self.key_count, limits.MAX_KEYS, "keys of entities", self.source)
            else:
                self._primitive(line)
        self.blocks.append(Entity(keys | {"classname": keys.get("classname", "").strip().lower()}, line))
        check_count(len(self.blocks), limits.MAX_BLOCKS, "entities, lights and groups", self.source)

    def _primitive(self, entity_line: int) -> None:
        scanner, line = self.scanner, self.scanner.line
        if not scanner.take(_OPEN):
            raise scanner.unexpected(f'"key" "value", a brush, or the }} of the entity on line {entity_line}')
        if scanner.text.startswith('"', scanner.position):
            problem = f"an entity starts inside that of line {entity_line}. Add a }} before it."
            raise scanner.error(problem, line)
        if not (keyword := scanner.take(_KEYWORD)):
            self._brush(line, by_equation=False)
            return
        scanner.expect(_OPEN, f"a {{ after {keyword[1]}")
        if keyword[1].lower().startswith("patch"):
            self._patch(line)
        else:
            self._brush(line, by_equation=keyword[1].endswith("3"))
        scanner.expect(_CLOSE, f"the second }} of the {keyword[1]} on line {line}")

    def _brush(self, line: int, by_equation: bool) -> None:
        scanner, count = self.scanner, 0
        while face := scanner.take(_FACE_BY_EQUATION if by_equation else _FACE_BY_POINTS):
            plane, texture, settings = face.groups()
            self.planes.append(f"{plane} 0 0 0 0 0" if by_equation else plane)
            self.textures.append(texture)
            self.settings.append(settings)
            count += 1
            if count > limits.MAX_FACES_OF_A_BRUSH:
                limit = f"the limit of {limits.MAX_FACES_OF_A_BRUSH:,} faces"
                raise scanner.error(f"this brush has more than {limit}. Split it.", line)
        if not scanner.take(_CLOSE):
            example = _AN_EQUATION if by_equation else _A_FACE
            raise scanner.unexpected(f"{example}, or the }} of the brush on line {line}")
        self.brushes.append((len(self.blocks), line, count, by_equation))
        self.face_pairs += count * count
        check_count(len(self.brushes), limits.MAX_BRUSHES, "brushes", self.source)
        check_count(len(self.planes), limits.MAX_SIDES, "brush sides", self.source)
        check_count(self.face_pairs, limits.MAX_FACE_PAIRS, "pairs of faces within brushes", self.source)

    def _patch(self, line: int) -> None:
        scanner = self.scanner
        texture = scanner.expect(_PATCH_TEXTURE, "the patch's texture")[1]
        width, height = map(int, scanner.expect(_PATCH_SIZE, "a size such as ( 3 3 0 0 0 )").groups())
        self.control_points += width * max(height, 1)  # empty rows take time too
        check_count(self.control_points, limits.MAX_CONTROL_POINTS, "control points of patches", self.source)
        scanner.expect(_OPEN_LIST, "the ( that starts the patch's rows")
        points = [point for _ in range(width) for point in self._row(width, height)]
        scanner.expect(_CLOSE_LIST, f"a ) after the patch's {width} rows")
        scanner.expect(_CLOSE, f"the }} of the patch on line {line}")
        control = _numbers(points).reshape(width, height, 3).swapaxes(0, 1)
        if not (np.abs(control) <= limits.MAX_COORDINATE).all():
            raise too_far("patch", self.source, line)
        self.patches.append(Patch(len(self.blocks), line, texture, control))
        check_count(len(self.patches), limits.MAX_PATCHES, "patches", self.source)

    def _row(self, width: int, height: int) -> list[str]:
        self.scanner.expect(_OPEN_LIST, f"the ( of one of the patch's {width} rows")
        wanted = f"one of the row's {height} points ( x y z s t )"
        points = [self.scanner.expect(_CONTROL_POINT, wanted)[1] for _ in range(height)]
        self.scanner.expect(_CLOSE_LIST, f"a ) after the row's {height} points")
        return points

    def _planes(self, blocks: Integers, lines: Integers, by_equation: Mask) -> tuple[Floats, Floats]:
        """Each face's normal, and a point on it."""
        numbers = _numbers(self.planes).reshape(-1, 3, 3)
        for face in np.flatnonzero(np.abs(numbers).max(axis=(1, 2)) > _LARGEST_NUMBER):
            raise too_far("brush", self.source, lines[face])
        first, second, third = numbers.swapaxes(0, 1)
        normal = unit(np.where(by_equation[:, None], first, np.cross(third - first, second - first)))
        point = first.copy()
        if by_equation.any():  # a x + b y + c z + d = 0, measured from the entity's origin
            origins = np.array([_pivot(block) for block in self.blocks])[blocks]
            distance = -second[:, 0] / np.maximum(length(first), 1e-9)
            point[by_equation] = (origins + normal * distance[:, None])[by_equation]
        return unit(np.where(np.abs(normal) < _NO_TILT, 0.0, normal)), point


def _pivot(block: Entity) -> Point:
    return (0.0, 0.0, 0.0) if block.classname == "worldspawn" else block.origin


def _numbers(texts: list[str]) -> Floats:
    return np.fromstring(" ".join(texts).translate(_NO_BRACKETS), sep=" ") if texts else np.zeros(0)
