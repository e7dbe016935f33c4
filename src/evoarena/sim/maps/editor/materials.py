"""What a texture makes of a brush: by its shader, Quake 2's flags, a tool's name, or else a guess."""

import re
from typing import NamedTuple

from evoarena.sim.maps.level import Contents, Surface
from evoarena.sim.maps.shaders import Shaders
from evoarena.sim.maps.transparency import Look, look_of


class Material(NamedTuple):
    contents: int = Contents.SOLID
    surface: int = 0
    is_origin: bool = False  # its brush only marks the pivot of an entity
    look: Look = Look.OPAQUE
    is_detail: bool = False  # whatever its brush is marked as
    guess: str = ""  # in words, if it is one


HIDDEN_FACE = "skip"  # of Quake 1, where it is solid unless the other faces say otherwise

_AIR = Material(0, look=Look.INVISIBLE)
_CLIP = Material(Contents.PLAYER_CLIP, look=Look.INVISIBLE)
_SKY = Material(surface=Surface.NO_IMPACT)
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

# The usual meaning of the textures in common/, which Quake 1 and 2 keep in no folder or in several.
_TOOLS = {
    **dict.fromkeys(("clip", "playerclip", "player_clip", "metalclip", "full_clip", "fullclip"), _CLIP),
    "missileclip": _CLIP,
    **dict.fromkeys(("caulk", "trigger"), Material(look=Look.HIDDEN)),
    **dict.fromkeys(("weapclip", "invisible"), Material(look=Look.INVISIBLE, is_detail=True)),
    **dict.fromkeys(("nodraw", "nodrawnonsolid", "nodrop", "hint", "skip", "hintskip", "lightgrid"), _AIR),
    **dict.fromkeys(("botclip", "monsterclip", "monster_clip", "clip_mon", "donotenter"), _AIR),
    **dict.fromkeys(("areaportal", "clusterportal", "antiportal", "visportal"), _AIR),
    **{f"{name}caulk": Material(contents) for name, contents in _LIQUIDS.items()},
    "slick": Material(surface=Surface.SLICK),
    "cushion": Material(surface=Surface.NO_FALL_DAMAGE),
    "origin": Material(0, is_origin=True),
}

_GUESSES = {
    "clip": _CLIP._replace(guess="player clip"),
    "fog": Material(0, guess="fog, which stops nothing"),
    **{name: Material(contents, guess=name) for name, contents in _LIQUIDS.items()},
}
_BUILDING = re.compile("rock|stone|brick|wall|floor|trim|metal|pipe|tile")  # as in lava_rock

# Quake 2's contents and surface bits. Those of liquids, player clip and slickness are Quake III's too.
_Q2_BLOCKS = 0x1 | 0x2  # solid, window
_Q2_OPEN = 0x40 | 0x20000  # mist, monster clip
_Q2_ORIGIN = 0x1000000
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


def material_of(texture: str, shaders: Shaders, flags: tuple[int, int] = (0, 0)) -> Material:
    """What a texture is made of. Its name must be spelt as `texture_name` does."""
    if texture in shaders:
        return _by_shader(shaders[texture])
    if any(flags):
        return _by_flags(*flags)
    return _by_convention(texture) or _by_guess(texture.rpartition("/")[2])


def _by_shader(parameters: frozenset[str]) -> Material:
    contents, surface = (
        sum(bit for name, bit in table.items() if name in parameters)
        for table in (_CONTENTS_OF_PARAMETER, _SURFACE_OF_PARAMETER)
    )
    contents = contents if parameters & _NOT_SOLID else Contents.SOLID
    is_detail = bool(parameters & {"detail", "trans"})
    return Material(contents, surface, "origin" in parameters, look_of(parameters), is_detail)


def _by_flags(contents: int, surface: int) -> Material:
    if contents & _Q2_ORIGIN:
        return _TOOLS["origin"]
    kept = contents & sum(_CONTENTS_OF_PARAMETER.values())
    is_open = kept or contents & _Q2_OPEN or surface & _Q2_TOOL
    return Material(
        kept if is_open and not contents & _Q2_BLOCKS else Contents.SOLID,
        surface & Surface.SLICK | (Surface.NO_IMPACT if surface & _Q2_SKY else 0),
        look=Look.CLEAR if surface & _Q2_CLEAR else Look.OPAQUE,
    )


def _by_convention(texture: str) -> Material | None:
    folder, _, name = texture.rpartition("/")
    if name.startswith("*"):
        return Material(next((_LIQUIDS[one] for one in _LIQUIDS if name[1:].startswith(one)), Contents.WATER))
    if folder == "skies" or (not folder and name.startswith("sky")):
        return _SKY
    if texture == HIDDEN_FACE:
        return Material(look=Look.HIDDEN)
    if name.startswith("{"):  # Quake 1's mark of a texture with holes
        return Material(look=Look.CLEAR)
    return _TOOLS.get(name) if re.fullmatch(r"|common|e\du\d", folder) else None


def _by_guess(name: str) -> Material:
    if name in _TOOLS and (tool := _TOOLS[name]).contents != Contents.SOLID:
        return tool._replace(guess=f"the same as common/{name}")
    words = [] if _BUILDING.search(name) else re.findall("[a-z]+", name)
    for clue, material in _GUESSES.items():
        if any(word.startswith(clue) or word.endswith(clue) for word in words):
            return material
    return Material()
