"""A level: the shapes and entities that every map format is read into."""

import enum
import json
import math
import re
from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from evoarena.common.cache import content_key
from evoarena.common.units import METRE
from evoarena.sim.maps.checks import OUT_OF_BOUNDS, check_shapes, damaged
from evoarena.sim.maps.geometry import Floats, Integers, Records, bounds
from evoarena.sim.maps.limits import MAX_COORDINATE, MAX_ENTITIES, MAX_ENTITY_BYTES, MAX_MODELS, check_count
from evoarena.sim.maps.visibility import Visibility, check_visibility


class Contents(enum.IntEnum):
    """What a shape is made of, as bits. The values are Quake III's."""

    SOLID = 0x1
    LAVA = 0x8
    SLIME = 0x10
    WATER = 0x20
    PLAYER_CLIP = 0x10000
    DETAIL = 0x8000000  # with SOLID: a map compiler does not count it as a wall between clusters
    SEE_THROUGH = 0x20000000  # with SOLID: it stops shots and players, but not sight


class Surface(enum.IntEnum):
    """How a face behaves, as bits. The values are Quake III's."""

    NO_FALL_DAMAGE = 0x1
    SLICK = 0x2
    NO_IMPACT = 0x10


# A point p is outside a side if normal . p > distance.
SIDE = np.dtype([("normal", "<f8", 3), ("distance", "<f8"), ("surface", "<i8")])

# A brush is convex. Its first six sides face -x, +x, -y, +y, -z and +z, and the rest include the bevels
# that a swept box needs. Model 0 is the world; an entity with "model" = "*N" owns model N.
BRUSH = np.dtype([("first_side", "<i8"), ("side_count", "<i8"), ("contents", "<i8"), ("model", "<i8")])

# The front of a triangle is the side of (b - a) x (c - a).
TRIANGLE = np.dtype([("corners", "<f8", (3, 3)), ("contents", "<i8"), ("surface", "<i8"), ("model", "<i8")])
ONE_SIDED = 1 << 40  # in a triangle's surface: it stops nothing from behind. No file has so high a bit

ORIGIN_HEIGHT = (
    24.0  # u from a player's soles up to the origin of a spawn point or a teleporter's destination
)
ITEM_HEIGHT = 16.0  # u from the floor up to an item's origin; its box reaches 15, and must start clear
PAD_HEIGHT = 8.0  # u; a player leaves a pad that is no higher within one tick
DEADLY_DAMAGE = "10000"  # as the "dmg" of a trigger_hurt that nobody survives

Point = tuple[float, float, float]

_MAP_AXES = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_LARGEST_NUMBER = 1e9  # so that an entity's number can be squared, or made an integer, without overflow


Severity = Literal["error", "warning", "note"]
ProblemKind = Literal[
    "in-wall", "no-target", "deadly-spawn", "cut-off-spawn", "one-spawn", "unreachable-item",
    "unreachable-flag", "no-way-out", "pad-misses", "never-appears", "not-simulated", "wrong-scale",
    "bad-link", "no-match", "guessed-texture", "degenerate", "decimated", "bad-entity", "unread-script",
    "markers", "colliders", "guessed", "left-out", "unknown-name", "no-volume", "no-arc", "wrong-axis",
    "unknown-class", "leak", "teleporter-loop", "stacked",
]  # fmt: skip


@dataclass(frozen=True)
class LeftOut:
    """Things of one class that bear on play, and that matches here go without."""

    classname: str  # for a brush, its texture; for a mesh's node, its name
    count: int
    are_items: bool = False


@dataclass(frozen=True)
class Problem:
    """Something that a check of a map tells its designer."""

    kind: ProblemKind
    severity: Severity
    message: str
    position: Point
    line: int | None = None  # in the map's file, if that is text
    left_out: tuple[LeftOut, ...] = ()  # what it makes a match go without
    nearest: Point | None = None  # for a place that bots do not reach, the nearest that they do
    others: tuple[Point, ...] = ()  # the positions of like notes that are folded into this one
    subject: str = ""  # the part of its message in which it differs from like notes


@dataclass(frozen=True)
class Entity:
    """A thing placed in a map, in Quake III's vocabulary. Keys and the class name are in lower case."""

    keys: Mapping[str, str]
    line: int | None = field(default=None, compare=False)
    label: str = field(default="", compare=False)  # what the designer called it, such as a mesh's node
    index: int = field(default=0, compare=False)  # among the level's, once it is in play

    @property
    def classname(self) -> str:
        return self.keys.get("classname", "")

    @property
    def origin(self) -> Point:
        return self.point("origin")

    @property
    def model(self) -> int | None:
        """The index of the entity's own shapes, if it has any."""
        found = re.fullmatch(r"\*([0-9]{1,9})", self.keys.get("model", "").strip())
        return int(found[1]) if found else None

    @property
    def flags(self) -> int:
        return int(self.number("spawnflags"))

    def with_keys(self, **keys: str) -> "Entity":
        return replace(self, keys={**self.keys, **keys})

    def number(self, key: str, default: float = 0.0) -> float:
        """A finite number, read as leniently as the game reads it: "3 s" is 3 and "soon" is 0."""
        return _leading_numbers(self.keys[key], 1)[0] if key in self.keys else default

    def point(self, key: str) -> Point:
        """Three finite numbers; those that are missing are 0."""
        x, y, z = _leading_numbers(self.keys.get(key, ""), 3)
        return x, y, z


@dataclass(frozen=True, eq=False)
class Level:
    """A map that has passed every check: making one from unsound parts raises an `InputError`."""

    name: str
    sides: Records
    brushes: Records
    triangles: Records
    entities: tuple[Entity, ...]
    rules: str = "openarena"  # the rule set to play by unless the user names another
    # These two, and the last two, serve only for checking a map. A run does not keep them.
    remarks: tuple[Problem, ...] = ()  # what the reader guessed or skipped
    axes: tuple[Point, Point, Point] = _MAP_AXES  # the file's x, y and z, in map units
    visibility: Visibility | None = None  # only a compiled map has one, which a run keeps
    dialect: str | None = None  # in which an editor file or a compiled map was read
    is_sealed: bool = False  # whether its game needs it to have no hole to the outside
    source: InitVar[str] = ""  # the file that errors name

    def __post_init__(self, source: str) -> None:
        for shapes, dtype in ((self.sides, SIDE), (self.brushes, BRUSH), (self.triangles, TRIANGLE)):
            if shapes.dtype != dtype or shapes.ndim != 1:
                raise TypeError(f"Expected a flat array of {dtype}, not {shapes.shape} of {shapes.dtype}.")
            shapes.setflags(write=False)
        check_shapes(self.sides, self.brushes, self.triangles, source or self.name)
        _check_entities(self.entities, source or self.name)
        if self.visibility:
            check_visibility(self.visibility, source or self.name)

    @property
    def unit(self) -> float:
        """Map units to one unit of the map's own file."""
        return math.hypot(*self.axes[0])

    def in_file(self, position: ArrayLike) -> Point:
        """A position in the coordinates of the map's own file."""
        x, y, z = (
            np.linalg.solve(np.transpose(self.axes), np.array(position, float)).round(3) + 0.0
        ).tolist()
        return x, y, z

    def in_map(self, position: ArrayLike) -> Point:
        """The reverse of `in_file`."""
        x, y, z = (np.array(position, float) @ self.axes).tolist()
        return x, y, z

    def length_text(self, length: float) -> str:
        """A length in map units, as the map's designer measures it."""
        return f"{length / METRE:.2f} m" if self.unit == METRE else f"{length / self.unit:.0f} units"

    @cached_property
    def model_bounds(self) -> dict[int, Floats]:
        """The lowest and the highest corner of each entity's shapes, by its model."""
        brushes, triangles = (shapes[shapes["model"] > 0] for shapes in (self.brushes, self.triangles))
        boxes = self.sides["distance"][brushes["first_side"][:, None] + np.arange(6)]
        points = np.concatenate([-boxes[:, ::2], boxes[:, 1::2], triangles["corners"].reshape(-1, 3)])
        models = np.concatenate([brushes["model"], brushes["model"], triangles["model"].repeat(3)])
        return {model: np.array(bounds(points[models == model])) for model in np.unique(models).tolist()}

    @cached_property
    def digest(self) -> str:
        """A hash of the shapes, entities and visibility, whatever the level is called."""
        entities = json.dumps([dict(entity.keys) for entity in self.entities], sort_keys=True)
        shapes = self.sides.tobytes(), self.brushes.tobytes(), self.triangles.tobytes()
        return content_key(*shapes, entities, *(self.visibility.parts() if self.visibility else ()))


def new_sides(normals: Floats, distances: ArrayLike, surfaces: ArrayLike = 0) -> Records:
    """An array of `SIDE`."""
    sides = np.zeros(len(normals), SIDE)
    sides["normal"], sides["distance"], sides["surface"] = normals, distances, surfaces
    return sides


def new_brushes(side_counts: Integers, contents: ArrayLike, models: ArrayLike) -> Records:
    """An array of `BRUSH`, for sides that lie in the same order."""
    brushes = np.zeros(len(side_counts), BRUSH)
    brushes["first_side"], brushes["side_count"] = np.cumsum(side_counts) - side_counts, side_counts
    brushes["contents"], brushes["model"] = contents, models
    return brushes


def new_triangles(corners: Floats, contents: int, surface: int, model: int) -> Records:
    """An array of `TRIANGLE` that differ only in their corners."""
    triangles = np.zeros(len(corners), TRIANGLE)
    triangles["corners"], triangles["model"] = corners, model
    triangles["contents"], triangles["surface"] = contents, surface
    return triangles


def _check_entities(entities: tuple[Entity, ...], source: str) -> None:
    check_count(len(entities), MAX_ENTITIES, "entities", source)
    text_length = sum(len(key) + len(value) for entity in entities for key, value in entity.keys.items())
    check_count(text_length, MAX_ENTITY_BYTES, "bytes of entities", source)
    if not entities or entities[0].classname != "worldspawn":
        raise damaged(source, "its first entity is not worldspawn")
    for index, entity in enumerate(entities):
        which = f"entity {index} ({entity.classname[:40]!r})"
        model = entity.keys.get("model", "").strip()
        if model.startswith("*") and not 1 <= (entity.model or 0) < MAX_MODELS:
            raise damaged(source, f"{which} has model {model[:40]!r}, outside *1 to *{MAX_MODELS - 1}")
        if max(map(abs, entity.origin)) > MAX_COORDINATE:
            raise damaged(source, f"{which} {OUT_OF_BOUNDS}")


def _leading_numbers(text: str, count: int) -> list[float]:
    """The `count` numbers that start `text`, with zeros from where it stops making sense."""
    numbers = [0.0] * count
    position = 0
    for index in range(count):
        if not (found := _NUMBER.match(text, position)):
            break
        numbers[index] = max(-_LARGEST_NUMBER, min(float(found[0]), _LARGEST_NUMBER))
        position = found.end()
    return numbers
