"""Adding the points that a companion file lists to a level, whatever format that came from."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evoarena.sim.maps.classnames import PICKUPS, SPAWN_CLASSES
from evoarena.sim.maps.companion import Addition
from evoarena.sim.maps.geometry import as_text
from evoarena.sim.maps.level import ITEM_HEIGHT, ORIGIN_HEIGHT, Entity, Level, Problem
from evoarena.sim.maps.mesh.names import stated_class
from evoarena.sim.maps.mesh.scene import entity_keys


def count_of(level: Level, starts: tuple[str, ...]) -> int:
    return sum(entity.classname.startswith(starts) for entity in level.entities)


def with_points(level: Level, additions: Sequence[Addition]) -> Level:
    return replace(level, entities=(*level.entities, *(_entity(one, level) for one in additions)))


def with_guesses(level: Level, additions: Sequence[Addition], advice: str) -> Level:
    """The level with the guessed ones of `additions`, unless it has spawn points besides the others."""
    stated = [stated_class(one.classname) for one in additions if not one.guessed]

    def has_own(starts: tuple[str, ...]) -> bool:
        return count_of(level, starts) > sum(name.startswith(starts) for name in stated)

    guesses = [one for one in additions if one.guessed and not has_own(SPAWN_CLASSES)]
    guesses = [
        one for one in guesses if not (stated_class(one.classname).startswith(PICKUPS) and has_own(PICKUPS))
    ]
    if not guesses:
        return level
    spawns = sum(stated_class(one.classname) in SPAWN_CLASSES for one in guesses)
    items = f" and {len(guesses) - spawns} items" if len(guesses) > spawns else ""
    message = f"The map has no spawn point of its own, so {spawns} spawn points{items} are guessed. {advice}"
    level = with_points(level, guesses)
    return replace(
        level,
        remarks=(
            Problem("guessed", "warning", message, level.entities[-len(guesses)].origin),
            *(one for one in level.remarks if one.kind != "guessed"),
        ),
    )


def _entity(addition: Addition, level: Level) -> Entity:
    """An addition as an entity. Its position is on the floor, in the coordinates of the map's file."""
    classname = stated_class(addition.classname)
    height = ORIGIN_HEIGHT if classname in SPAWN_CLASSES else ITEM_HEIGHT
    origin = np.array(addition.position) @ level.axes + (0, 0, height)
    keys = {"classname": classname, "origin": as_text(origin.round(3))}
    east, north, _ = np.array(addition.facing or (0, 0, 0)) @ level.axes
    facing = (
        {"angle": f"{round(math.degrees(math.atan2(north, east)), 2) % 360:g}"} if addition.facing else {}
    )
    own = {key: value for key, value in entity_keys(addition.keys).items() if key != "model"}
    return Entity(facing | own | keys, label=addition.name)
