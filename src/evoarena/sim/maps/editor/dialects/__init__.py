"""Dialects: what a game's .map files mean, in Quake III's terms. Each TOML file in this folder is one."""

import functools
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from pydantic import Field

from evoarena.common.settings import Settings, check
from evoarena.common.text import read_text
from evoarena.common.toml import parse_toml
from evoarena.sim.maps.editor.document import EditorDocument
from evoarena.sim.maps.level import Point
from evoarena.sim.maps.shaders import Shaders, texture_name

_FOLDER = Path(__file__).parent
_DEFAULT = "quake3"  # it renames nothing, so a rule file can give an unknown game's classes a meaning

SurfaceParm = Literal[
    "nonsolid",
    "playerclip",
    "water",
    "slime",
    "lava",
    "origin",
    "slick",
    "nodamage",
    "noimpact",
    "see-through",
]


class Signs(Settings):
    """What gives a game away if the file does not name it. One sign is enough."""

    order: int = 0  # dialects are tried from the lowest up
    classes: tuple[str, ...] = ()  # starts of class names that only this game has
    textures: tuple[str, ...] = ()  # patterns such as "e1u1/*", in lower case
    patches: bool = False  # any curved patch
    wad: bool = False  # a "wad" key, if no texture has a folder and the file names no game


class Conversion(Settings):
    """How the entities of one class become Quake III's."""

    becomes: str = ""  # the new class name, if it differs
    offset: Point | None = None  # units to add to the origin
    kept_flags: int | None = None  # the spawnflags that mean the same in Quake III; unset keeps all
    defaults: dict[str, str] = Field(default={})  # keys to set where they are missing or 0
    keys: dict[str, str] = Field(default={})  # keys to set
    by_flag: dict[int, dict[str, str]] = Field(default={})  # keys for the first of these spawnflags set


class Dialect(Settings):
    """One game's classes, keys, flags and textures. A class that it does not list is kept as it is."""

    game: str = Field(min_length=1)  # as in TrenchBroom's first line, "// Game: Quake"
    signs: Signs = Signs()
    shader_scripts: bool = False  # whether Quake III's scripts say what its textures are made of
    face_flags: bool = False  # whether its faces end in Quake 2's contents and surface bits
    textures: dict[str, frozenset[SurfaceParm]] = Field(default={})  # by pattern; the first match counts
    omitted_flags: int = 0  # spawnflags that keep an entity out of a deathmatch
    omitted_classes: tuple[str, ...] = ()  # starts of the names of classes that are only decoration
    solo_spawn: str | None = None  # a class that counts only if there is no info_player_deathmatch
    corner_pivots: tuple[str, ...] = ()  # classes that move by their lowest corner, not by their origin
    push_scale: float = 0  # units/s for each unit of "speed" of a trigger_push without a target; 0 for none
    items: dict[str, Conversion] = Field(default={})  # by class; they lose spawnflags and targetname
    entities: dict[str, Conversion] = Field(default={})  # by class

    def shaders_for(self, document: EditorDocument) -> Shaders:
        """What `textures` says of those that a document uses, in the form of shaders."""
        shaders: Shaders = {}
        for name in map(texture_name, {*document.faces.texture, *(one.texture for one in document.patches)}):
            for pattern, parameters in self.textures.items():
                if fnmatchcase(name, pattern):
                    shaders.setdefault(name, parameters)
        return shaders


def dialect_of(document: EditorDocument) -> Dialect:
    """The dialect of the game that the file names, or else the first whose signs it shows."""
    known = _read_dialects(_FOLDER)
    dialects = sorted(known.values(), key=lambda dialect: dialect.signs.order)
    named = [dialect for dialect in dialects if dialect.game.lower() == document.game]
    shown = (dialect for dialect in dialects if _shows(document, dialect.signs))
    return named[0] if named else next(shown, known[_DEFAULT])


@functools.cache
def _read_dialects(folder: Path) -> dict[str, Dialect]:
    texts = {path: read_text(path) for path in sorted(folder.glob("*.toml"))}
    return {
        path.stem: check(Dialect, parse_toml(text, str(path)), str(path), text)
        for path, text in texts.items()
    }


def _shows(document: EditorDocument, signs: Signs) -> bool:
    textures = set(document.faces.texture)
    has_wad = any("wad" in block.keys for block in document.blocks)
    return (
        any(block.classname.startswith(signs.classes) for block in document.blocks)
        or any(fnmatchcase(name.lower(), pattern) for name in textures for pattern in signs.textures)
        or (signs.patches and bool(document.patches))
        or (signs.wad and has_wad and not document.game and not any("/" in name for name in textures))
    )
