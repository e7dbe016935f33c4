"""A level: the shapes and entities that every map format is read into."""

import enum
import json
import re
from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evoarena.common.cache import content_key
from evoarena.sim.maps.checks import check_level


class Contents(enum.IntEnum):
    """What a shape is made of, as bits. The values are Quake III's."""

    SOLID = 0x1
    LAVA = 0x8
    SLIME = 0x10
    WATER = 0x20
    PLAYER_CLIP = 0x10000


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

# The origin of a spawn point or of a teleporter's destination is this far above the player's soles.
ORIGIN_HEIGHT = 24.0

Point = tuple[float, float, float]

_MAP_AXES = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_LARGEST_NUMBER = 1e9  # so that an entity's number can be squared, or made an integer, without overflow


Severity = Literal["error", "warning", "note"]
ProblemKind = Literal[
    "in-wall", "no-target", "deadly-spawn", "cut-off-spawn", "one-spawn", "unreachable-item",
    "unreachable-flag", "no-way-out", "pad-misses", "never-appears", "not-simulated", "wrong-scale",
    "bad-link", "no-match", "guessed-texture", "degenerate", "bad-entity", "unread-script",
    "markers", "colliders", "guessed", "left-out", "unknown-name", "no-volume", "no-arc", "wrong-axis",
]  # fmt: skip


@dataclass(frozen=True)
class LeftOut:
    """Things of one class that bear on play, and that matches here go without."""

    classname: str  # for a brush, its texture; for a mesh's node, its name
    count: int
    are_items: bool = False


@dataclass(frozen=True)
class Problem:
    kind: ProblemKind
    severity: Severity
    message: str
    position: Point
    line: int | None = None  # in the map's file, if that is text
    left_out: tuple[LeftOut, ...] = ()  # what it makes a match go without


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
    sides: NDArray[np.void]
    brushes: NDArray[np.void]
    triangles: NDArray[np.void]
    entities: tuple[Entity, ...]
    rules: str = "openarena"  # the rule set to play by unless the user names another
    # These two serve only for checking a map, and a run does not keep them.
    remarks: tuple[Problem, ...] = ()  # what the reader guessed or skipped
    axes: tuple[Point, Point, Point] = _MAP_AXES  # the file's x, y and z, in map units
    source: InitVar[str] = ""  # the file that errors name

    def __post_init__(self, source: str) -> None:
        for shapes, dtype in ((self.sides, SIDE), (self.brushes, BRUSH), (self.triangles, TRIANGLE)):
            if shapes.dtype != dtype or shapes.ndim != 1:
                raise TypeError(f"Expected a flat array of {dtype}, not {shapes.shape} of {shapes.dtype}.")
            shapes.setflags(write=False)
        check_level(self, source or self.name)

    @cached_property
    def digest(self) -> str:
        """A hash of the shapes and entities, whatever the level is called."""
        entities = json.dumps([dict(entity.keys) for entity in self.entities], sort_keys=True)
        return content_key(self.sides.tobytes(), self.brushes.tobytes(), self.triangles.tobytes(), entities)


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
