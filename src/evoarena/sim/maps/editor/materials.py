"""What a texture makes of a brush: by its shader, Quake 2's flags, the dialect, or else a guess."""

import enum
import re
from dataclasses import dataclass
from typing import NamedTuple

from evoarena.sim.maps.dialects.schema import Dialect
from evoarena.sim.maps.level import Contents, Surface
from evoarena.sim.maps.shaders import Shaders, texture_name
from evoarena.sim.maps.transparency import Look, look_of


class Say(enum.IntEnum):
    """How much a face says of its brush. The first of the faces that say most decides."""

    MOST = 0
    TOOL = 1  # it would make the brush a clip, a pivot or nothing; on one face alone, that is a slip
    LEAST = 2  # it only hides its face


class Material(NamedTuple):
    contents: int = Contents.SOLID
    surface: int = 0
    is_origin: bool = False  # its brush only marks the pivot of an entity
    look: Look = Look.OPAQUE
    is_detail: bool = False  # whatever its brush is marked as
    is_ladder: bool = False
    say: Say = Say.MOST
    guess: str = ""  # in words, if it is one


_LIQUIDS = {"lava": Contents.LAVA, "slime": Contents.SLIME, "water": Contents.WATER}

_CONTENTS_OF_PARAMETER = _LIQUIDS | {"playerclip": Contents.PLAYER_CLIP}
_SURFACE_OF_PARAMETER = {
    "nodamage": Surface.NO_FALL_DAMAGE,
    "slick": Surface.SLICK,
    "noimpact": Surface.NO_IMPACT,
}
_NOT_SOLID = {
    *_CONTENTS_OF_PARAMETER,
    *("nonsolid", "fog", "origin", "trigger", "nodrop", "monsterclip", "botclip", "donotenter"),
    *("areaportal", "clusterportal"),
}

_GUESSES = {
    "clip": Material(Contents.PLAYER_CLIP, look=Look.INVISIBLE, say=Say.TOOL, guess="player clip"),
    "fog": Material(0, say=Say.TOOL, guess="fog, which stops nothing"),
    **{name: Material(contents, guess=name) for name, contents in _LIQUIDS.items()},
}
_BUILDING = re.compile("rock|stone|brick|wall|floor|trim|metal|pipe|tile")  # as in lava_rock

# Quake 2's contents and surface bits. Those of liquids, player clip and slickness are Quake III's too.
_Q2_BLOCKS = 0x1 | 0x2  # solid, window
_Q2_OPEN = 0x40 | 0x20000  # mist, monster clip
_Q2_ORIGIN = 0x1000000
_Q2_LADDER = 0x20000000
_Q2_SKY = 0x4
_Q2_CLEAR = 0x10 | 0x20  # a third opaque, two thirds
_Q2_TOOL = 0x100 | 0x200  # hint, skip
_LARGE_FLAG = re.compile(r"(?<!\S)(\d{9,10})\s++-?\d++\s++-?\d")
_Q2_FLAGS = re.compile(
    r"(?:[^\]]*+\][^\]]*+\](?:\s*+\S++){3}|(?:\s*+\S++){5})\s++(-?\d{1,10})\s++(-?\d{1,10})\s"
)


def quake_2_flags(settings: str) -> tuple[int, int]:
    """The contents and surface bits that follow a texture's alignment, in either notation."""
    found = _Q2_FLAGS.match(settings)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def is_marked_detail(settings: str) -> bool:
    """Whether the first of the three flags that end a face's line has the bit of a detail brush."""
    found = _LARGE_FLAG.search(settings)
    return bool(found and int(found[1]) & Contents.DETAIL)


@dataclass(frozen=True)
class Materials:
    dialect: Dialect
    shaders: Shaders

    def of(self, texture: str, flags: tuple[int, int] = (0, 0)) -> Material:
        name = texture_name(texture)
        if name in self.shaders:
            return _by_shader(self.shaders[name])
        if any(flags):
            return _by_flags(*flags)
        parameters = self.dialect.texture(name)
        return self._by_guess(name.rpartition("/")[2]) if parameters is None else _by_shader(parameters)

    def _by_guess(self, name: str) -> Material:
        parameters = self.dialect.texture(name)
        if parameters and (tool := _by_shader(parameters)).say != Say.MOST:
            return tool._replace(guess=f"the same as common/{name}" if tool.say == Say.TOOL else "")
        words = [] if _BUILDING.search(name) else re.findall("[a-z]+", name)
        for clue, material in _GUESSES.items():
            if any(word.startswith(clue) or word.endswith(clue) for word in words):
                return material
        return Material()


def _by_shader(parameters: frozenset[str]) -> Material:
    contents, surface = (
        sum(bit for name, bit in table.items() if name in parameters)
        for table in (_CONTENTS_OF_PARAMETER, _SURFACE_OF_PARAMETER)
    )
    contents = contents if parameters & _NOT_SOLID else Contents.SOLID
    is_tool = contents in (0, Contents.PLAYER_CLIP) and bool(parameters & {"nodraw", "origin", "playerclip"})
    say = Say.LEAST if "skip" in parameters else Say.TOOL if is_tool else Say.MOST
    is_detail, is_ladder = bool(parameters & {"detail", "trans"}), "ladder" in parameters
    return Material(contents, surface, "origin" in parameters, look_of(parameters), is_detail, is_ladder, say)


def _by_flags(contents: int, surface: int) -> Material:
    if contents & _Q2_ORIGIN:
        return Material(0, is_origin=True, say=Say.TOOL)
    kept = contents & sum(_CONTENTS_OF_PARAMETER.values())
    is_open = (kept or contents & _Q2_OPEN or surface & _Q2_TOOL) and not contents & _Q2_BLOCKS
    return Material(
        kept if is_open else Contents.SOLID,
        surface & Surface.SLICK | (Surface.NO_IMPACT if surface & _Q2_SKY else 0),
        look=Look.CLEAR if surface & _Q2_CLEAR else Look.OPAQUE,
        is_ladder=bool(contents & _Q2_LADDER),
        say=Say.TOOL if is_open and (surface & _Q2_TOOL or kept == Contents.PLAYER_CLIP) else Say.MOST,
    )
