"""The file beside a map, in which its designer says what the map's own format cannot."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import tomlkit
from pydantic import Field, field_validator

from evoarena.common.settings import Settings, check
from evoarena.common.text import read_text, write_file
from evoarena.common.toml import parse_toml
from evoarena.sim.maps.guessed_entries import without_unedited_guesses
from evoarena.sim.maps.level import ProblemKind
from evoarena.sim.maps.limits import MAX_COORDINATE, MAX_ENTITIES

_VERSION = 1
_MOST = 512  # entries of one list or table

_Coordinate = Annotated[float, Field(ge=-1000 * MAX_COORDINATE, le=1000 * MAX_COORDINATE)]
Position = tuple[_Coordinate, _Coordinate, _Coordinate]  # in the coordinates of the map's own file


class Shortcut(Settings):
    """A way that the designer says a person can take, though bots find none."""

    start: Position
    end: Position


class Accepted(Settings):
    """A problem that the designer knows of and accepts."""

    kind: ProblemKind
    position: Position | None = None


class MeshSettings(Settings):
    """How to read a mesh. What is left unset is assumed, and the mesh is checked against the assumption."""

    scale: float | None = Field(default=None, ge=0.001, le=100_000)  # map units to one unit of the file
    up: Literal["x", "y", "z"] | None = None
    forward: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None  # the axis along which a node faces
    rules: str = "openarena"
    collision: Literal["auto", "colliders", "drawn", "both"] = "auto"
    ignore: list[str] = Field(default=[], max_length=_MOST)  # patterns of names
    classes: dict[str, str] = Field(default={}, max_length=_MOST)  # by pattern of names


class Addition(Settings):
    """An entity that is added to the map."""

    classname: str = Field(min_length=1)
    position: Position
    name: str = ""
    facing: Position | None = None
    size: Position | None = None  # of a box with `position` at its middle
    target: Position | None = None
    keys: dict[str, Any] = Field(default={})
    guessed: bool = False  # it counts only while the map's own file has no spawn point

    @field_validator("size")
    @classmethod
    def _has_room(cls, size: Position | None) -> Position | None:
        if size and min(size) <= 0:
            raise ValueError("must be above 0 along each axis. Give the box's whole extent.")
        return size

    @field_validator("keys")
    @classmethod
    def _are_plain(cls, keys: dict[str, Any]) -> dict[str, Any]:
        for key, value in keys.items():
            if not isinstance(value, str | int | float):
                raise ValueError(f"'{key}' is neither a number nor text. Put it in quotes.")
        return keys


class Companion(Settings):
    version: Literal[1] = 1
    dialect: str | None = None  # a bundled one, or a file
    mesh: MeshSettings = MeshSettings()
    entities: list[Addition] = Field(default=[], max_length=MAX_ENTITIES)
    links: list[Shortcut] = Field(default=[], max_length=_MOST)
    accept: list[Accepted] = Field(default=[], max_length=_MOST)


def companion_path(map_file: Path) -> Path:
    """The file beside a map, in the letter case that it has if it exists."""
    wanted = map_file.with_name(f"{map_file.name}.toml")
    return next(
        (one for one in wanted.parent.glob("*.*.*") if one.name.lower() == wanted.name.lower()), wanted
    )


def read_companion(map_file: Path) -> Companion:
    """The settings in the file beside a map; the defaults if there is none."""
    if not (path := companion_path(map_file)).exists():
        return Companion()
    text = without_unedited_guesses(read_text(path), keeps_lines=True)  # those are made anew
    return check(Companion, parse_toml(text, str(path), _VERSION), str(path), text)


def copy_companion(map_file: Path, copy: Path) -> None:
    """Give a copy of a map the file beside the original, if that has one and the copy has none."""
    if (source := companion_path(map_file)).exists() and not (target := companion_path(copy)).exists():
        document = tomlkit.parse(read_text(source))
        for key in (key for key in document if key.lower() == "dialect"):
            if (file := source.parent / str(document[key])).is_file():
                document[key] = Path(os.path.relpath(file, target.parent)).as_posix()
        write_file(target, document.as_string())
