"""What a dialect's file may say. docs/dialects.md is the manual."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, TypeVar

from pydantic import ConfigDict, Field, model_validator

from evoarena.common.settings import Settings

T = TypeVar("T")

WORLD = "worldspawn"  # as a new class: the entity's brushes are part of the world
NOTHING = "none"  # the entity is only decoration

_MOST = 1024  # entries of one table or list
_Length = Annotated[float, Field(ge=-4096, le=4096)]
_Offset = tuple[_Length, _Length, _Length]

SurfaceParm = Literal[
    "nonsolid", "playerclip", "water", "slime", "lava", "ladder", "origin", "skip",
    "slick", "nodamage", "noimpact", "nodraw", "trans", "see-through",
]  # fmt: skip


class Signs(Settings):
    """What gives a game away if the file does not name it. One sign is enough."""

    order: int = 0  # dialects are tried from the lowest up
    classes: tuple[str, ...] = ()  # starts of class names that only this game has
    share: float = Field(default=0, ge=0, le=1)  # of the map's pickups, that the dialect must then list
    keys: tuple[str, ...] = ()  # of any entity
    textures: tuple[str, ...] = ()  # patterns such as "e1u1/*"
    patches: bool = False  # any curved patch
    wad: bool = False  # a "wad" key, if no texture has a folder and the file names no game


class Conversion(Settings):
    """How the entities of one class become Quake III's. A bare name stands for `becomes`."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    becomes: str = ""  # the new class name, if it differs
    offset: _Offset | None = None  # map units to add to the origin
    box: tuple[_Offset, _Offset] | None = None  # the corners, from the origin, of a volume that it fills
    moves_by_corner: bool = False  # along a path, and not by its origin
    kept_flags: int | None = None  # the spawnflags that mean the same in Quake III; unset keeps all
    renamed_keys: dict[str, str] = Field(default={})  # a key that is renamed to "" is dropped
    defaults: dict[str, str] = Field(default={})  # keys to set where they are missing or 0
    keys: dict[str, str] = Field(default={})  # keys to set
    by_flag: dict[int, dict[str, str]] = Field(default={})  # keys for the first of these spawnflags set

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, table: Any) -> Any:
        return {"becomes": table} if isinstance(table, str) else table

    @model_validator(mode="after")
    def _has_room(self) -> "Conversion":
        if self.box and any(low >= high for low, high in zip(*self.box, strict=True)):
            raise ValueError("the first corner of a box must be below the second on each axis. Swap them.")
        return self


class ModeFilter(Settings):
    """A key whose value is + or - and a list of modes, with the words that stand for each of ours."""

    key: str
    deathmatch: tuple[str, ...] = ()
    team: tuple[str, ...] = ()
    ctf: tuple[str, ...] = ()


class Dialect(Settings):
    """One game's classes, keys, flags and textures. A class that it does not list is kept as it is."""

    version: Literal[1] = 1
    lineage: tuple[str, ...]  # its own name, and those of the dialects that it extends
    games: tuple[str, ...] = ()  # as in TrenchBroom's first line, "// Game: Quake"
    signs: Signs = Signs()
    rules: str = "openarena"  # to play by, unless others are asked for
    scale: float = Field(default=1, ge=0.01, le=100)  # map units to one unit of the file
    sealed: bool = True  # whether its compiler needs a map without leaks
    shader_scripts: bool = False  # whether Quake III's scripts say what its textures are made of
    face_flags: bool = False  # whether its faces end in Quake 2's contents and surface bits
    tool_folders: tuple[str, ...] = ()  # patterns of folders in which a texture goes by its bare name
    textures: dict[str, frozenset[SurfaceParm]] = Field(default={}, max_length=_MOST)  # by pattern
    omitted_flags: int = 0  # spawnflags that keep an entity out of a deathmatch
    mode_filter: ModeFilter | None = None
    solo_spawn: str | None = None  # a class that counts only if there is no info_player_deathmatch
    push_scale: float = Field(default=0, ge=0, le=100)  # u/s for each unit of an aimless push's "speed"
    pads_have_height: bool = False  # a pad's arc passes its target, and peaks by its "height" above that
    unlinked_door_flag: int = 0  # doors that touch open together, unless they have this spawnflag
    delays_targets: bool = False  # whether "delay", and "target2" to "target4", work on all that fires
    pickups: Conversion = Conversion()  # for every pickup, under what its class says
    classes: dict[str, Conversion] = Field(default={}, max_length=_MOST)  # by pattern

    @property
    def name(self) -> str:
        return self.lineage[0]

    def conversion(self, classname: str) -> Conversion:
        return _look_up(self.classes, classname) or Conversion()

    def texture(self, name: str) -> frozenset[SurfaceParm] | None:
        folder, _, bare = name.rpartition("/")
        found = _look_up(self.textures, name)
        is_tool = found is None and any(fnmatchcase(folder, pattern) for pattern in self.tool_folders)
        return _look_up(self.textures, bare) if is_tool else found


def _look_up(table: Mapping[str, T], name: str) -> T | None:
    """The entry of that very name, or else the last whose pattern matches. A wildcard spans no folders."""
    if name in table:
        return table[name]
    patterns = (one for one in reversed(list(table)) if "*" in one or "?" in one)
    matching = (one for one in patterns if one.count("/") == name.count("/") and fnmatchcase(name, one))
    return next((table[pattern] for pattern in matching), None)
