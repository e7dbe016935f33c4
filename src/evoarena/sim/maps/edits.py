"""Small edits to a level, and the .edits file that lists them for a map whose own file cannot be edited."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import tomlkit
from pydantic import Field

from evoarena.common.errors import InputError
from evoarena.common.settings import Settings, check
from evoarena.common.text import read_text
from evoarena.common.toml import parse_toml
from evoarena.common.wording import place_text
from evoarena.sim.maps.companion import Position
from evoarena.sim.maps.geometry import AXIAL_NORMALS, ORIGIN_DIGITS, as_text
from evoarena.sim.maps.level import Contents, Entity, Level, Point, new_brushes, new_sides
from evoarena.sim.maps.limits import MAX_ENTITIES
from evoarena.sim.maps.mesh.scene import entity_keys

SUFFIX = ".edits"
BOXES = "cover", "clip"

_VERSION = 1
_SAME_SPOT = 2.0  # u

Action = Literal["move", "copy", "remove", "set", "cover", "clip"]


@dataclass(frozen=True)
class Edit:
    """One edit, in map units. A box lies between `at` and `to`. A clip stops players, but not shots."""

    action: Action
    at: Point  # the entity's origin, or the middle of its brushes
    to: Point | None = None
    classname: str = ""
    keys: tuple[tuple[str, str], ...] = ()  # to set; an empty value removes a key


class _Entry(Settings):
    action: Action
    at: Position
    to: Position | None = None
    classname: str = ""
    keys: dict[str, Any] = Field(default={})


class _EditsFile(Settings):
    version: Literal[1] = 1
    map: str
    edits: list[_Entry] = Field(default=[], max_length=MAX_ENTITIES)


def middle_of(level: Level, entity: Entity) -> Point:
    shapes = level.model_bounds[entity.model].mean(axis=0) if entity.model in level.model_bounds else 0
    x, y, z = np.add(entity.origin, shapes).tolist()
    return x, y, z


def entity_at(level: Level, classname: str, point: Point, within: float = _SAME_SPOT) -> Entity | None:
    alike = (one for one in level.entities[1:] if one.classname == classname)
    return next((one for one in alike if math.dist(middle_of(level, one), point) <= within), None)


def with_changed_keys(keys: dict[str, str], edit: Edit) -> dict[str, str]:
    return {
        key: value for key, value in (keys | dict(edit.keys)).items() if value or key not in dict(edit.keys)
    }


def applied(level: Level, edits: Sequence[Edit], source: str = "") -> Level:
    """The level after the edits, in their order. Errors name `source`."""
    for number, edit in enumerate(edits, start=1):
        where = f"{source or level.name}, edit {number}"
        if edit.to is None and edit.action not in ("remove", "set"):
            raise InputError(f"{where}: '{edit.action}' needs 'to'. Add it.")
        level = _with_box(level, edit, where) if edit.action in BOXES else _with_entity(level, edit, where)
    return level


def _with_entity(level: Level, edit: Edit, where: str) -> Level:
    if (old := entity_at(level, edit.classname, edit.at)) is None:
        place = place_text(level.in_file(edit.at))
        raise InputError(
            f"{where}: the map has no '{edit.classname[:60]}' at {place}. Correct the edit, or remove it."
        )
    keys = with_changed_keys(dict(old.keys), edit)
    if edit.to:
        keys["origin"] = as_text(np.add(old.origin, np.subtract(edit.to, edit.at)), ORIGIN_DIGITS)
    new = replace(old, keys=keys)
    if edit.action == "copy":
        return replace(level, entities=(*level.entities, new))
    kept = (one for one in level.entities if one is not old or edit.action != "remove")
    return replace(level, entities=tuple(new if one is old else one for one in kept))


def _with_box(level: Level, edit: Edit, where: str) -> Level:
    corners = np.sort([edit.at, edit.to or edit.at], axis=0)
    if np.ptp(corners, axis=0).min() < 1:
        raise InputError(f"{where}: the box is flat. Give two opposite corners as 'at' and 'to'.")
    sides = new_sides(AXIAL_NORMALS, np.stack([-corners[0], corners[1]], axis=1).ravel() + 0.0)
    brush = new_brushes(
        np.array([6]), Contents.PLAYER_CLIP if edit.action == "clip" else Contents.SOLID | Contents.DETAIL, 0
    )
    brush["first_side"] += len(level.sides)
    return replace(
        level, sides=np.concatenate([level.sides, sides]), brushes=np.concatenate([level.brushes, brush])
    )


def read_edits(path: Path) -> tuple[str, list[Edit]]:
    """The name of the map that a file edits, and its edits, still in the coordinates of that map's file."""
    text = read_text(path)
    file = check(_EditsFile, parse_toml(text, str(path), _VERSION), str(path), text)
    if file.map.strip().lower().endswith(SUFFIX):
        raise InputError(f"{path}: names another list of edits as its map. Join the two lists.")
    edits = [
        Edit(one.action, one.at, one.to, one.classname.lower(), tuple(entity_keys(one.keys).items()))
        for one in file.edits
    ]
    return file.map, edits


def in_map(edit: Edit, level: Level) -> Edit:
    return replace(edit, at=level.in_map(edit.at), to=edit.to and level.in_map(edit.to))


def edits_text(map: str, folder: Path, level: Level, edits: Sequence[Edit]) -> str:
    """A file of these edits to the named map, to be saved in that folder."""
    name = (
        Path(os.path.relpath(map, folder)).as_posix() if Path(map).anchor == folder.resolve().anchor else map
    )
    entries = (
        {
            "action": one.action,
            "classname": one.classname,
            "at": level.in_file(one.at),
            "to": one.to and level.in_file(one.to),
            "keys": dict(one.keys),
        }
        for one in edits
    )
    return tomlkit.dumps(
        {
            "version": _VERSION,
            "map": name,
            "edits": [{key: x for key, x in one.items() if x} for one in entries],
        }
    )
