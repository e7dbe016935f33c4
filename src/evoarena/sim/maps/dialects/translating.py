"""Turning a level in a game's own terms into one in Quake III's, as its dialect says."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evoarena.sim.maps.classnames import FAMILIAR_CLASSES, PICKUPS, WRITTEN_AS
from evoarena.sim.maps.dialects.mechanisms import linked_doors, with_relays
from evoarena.sim.maps.dialects.pushes import with_pads
from evoarena.sim.maps.dialects.schema import NOTHING, WORLD, Conversion, Dialect, ModeFilter
from evoarena.sim.maps.geometry import ORIGIN_DIGITS, as_text
from evoarena.sim.maps.level import Entity, Level
from evoarena.sim.maps.reshaping import moved_models, scaled, with_boxes


def in_deathmatch(entities: Sequence[Entity], dialect: Dialect) -> list[bool]:
    """Which entities the map's own game keeps in a match, and that are more than decoration."""
    classes = {entity.classname for entity in entities}
    omitted = {name for name in classes if dialect.conversion(name).becomes.lower() == NOTHING}
    omitted |= {dialect.solo_spawn or NOTHING} if "info_player_deathmatch" in classes else set()
    return [
        entity.classname == WORLD or not (entity.flags & dialect.omitted_flags or entity.classname in omitted)
        for entity in entities
    ]


def translated(level: Level, dialect: Dialect) -> Level:
    world, *things = level.entities
    things = [one for one, stays in zip(things, in_deathmatch(things, dialect), strict=True) if stays]
    things = linked_doors(things, level.model_bounds, dialect.unlinked_door_flag)
    by_class = {name: _conversion(name, dialect) for name in {entity.classname for entity in things}}
    conversions = [by_class[entity.classname] for entity in things]
    things = [
        _in_modes(_converted(*pair), dialect.mode_filter) for pair in zip(things, conversions, strict=True)
    ]
    level = replace(level, entities=(world, *things), rules=dialect.rules, dialect=dialect.name)
    level = with_pads(_reshaped(level, conversions), dialect)
    entities = with_relays(level.entities) if dialect.delays_targets else level.entities
    return scaled(replace(level, entities=entities, is_sealed=dialect.sealed), dialect.scale)


def _conversion(classname: str, dialect: Dialect) -> Conversion:
    own = dialect.conversion(classname)
    if classname.startswith(PICKUPS) or own.becomes.lower().startswith(PICKUPS):
        own = dialect.pickups.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})
    lengths = {"offset": own.offset, "box": own.box}  # in map units, while the level is still in the file's
    return own.model_copy(
        update={key: np.divide(value, dialect.scale).tolist() for key, value in lengths.items() if value}
    )


def _converted(entity: Entity, conversion: Conversion) -> Entity:
    keys = dict(entity.keys)
    if conversion.kept_flags is not None:
        keys.pop("spawnflags", None)
        keys |= {"spawnflags": str(kept)} if (kept := entity.flags & conversion.kept_flags) else {}
    for old, new in conversion.renamed_keys.items():
        keys |= {new: value} if (value := keys.pop(old, "")) and new else {}
    becomes = conversion.becomes.lower()
    keys["classname"] = "func_static" if becomes == WORLD else becomes or entity.classname  # once compiled
    if becomes.startswith(PICKUPS) and entity.classname not in FAMILIAR_CLASSES:
        keys[WRITTEN_AS] = entity.classname
    if conversion.offset:
        keys["origin"] = as_text(np.add(entity.origin, conversion.offset), ORIGIN_DIGITS)
    keys |= {key: value for key, value in conversion.defaults.items() if not entity.number(key)}
    flagged = (more for bit, more in conversion.by_flag.items() if entity.flags & bit)
    return replace(entity, keys=keys | conversion.keys | next(flagged, {}))


def _in_modes(entity: Entity, modes: ModeFilter | None) -> Entity:
    """The entity with its filter as Quake III's list of game types."""
    if modes is None or not (text := entity.keys.get(modes.key, "").strip().lower()):
        return entity
    listed, ours = (
        set(re.findall(r"\w+", text)),
        {"ffa": modes.deathmatch, "team": modes.team, "ctf": modes.ctf},
    )
    allowed = [name for name, words in ours.items() if listed.isdisjoint(words) == text.startswith("-")]
    return entity.with_keys(gametype=" ".join(allowed) or NOTHING)


def _reshaped(level: Level, conversions: list[Conversion]) -> Level:
    """The level with the pivots and volumes that its entities' conversions ask for."""
    entities, shifts, boxes = list(level.entities), {}, {}
    for index, conversion in enumerate(conversions, start=1):
        entity = entities[index]
        if conversion.moves_by_corner and entity.model in level.model_bounds:
            shifts[entity.model] = -level.model_bounds[entity.model][0]
            entities[index] = entity.with_keys(
                origin=as_text(entity.origin - shifts[entity.model], ORIGIN_DIGITS)
            )
        if conversion.box and entity.model is None:
            boxes[index] = np.array(conversion.box)
    return with_boxes(moved_models(replace(level, entities=tuple(entities)), shifts), boxes)
