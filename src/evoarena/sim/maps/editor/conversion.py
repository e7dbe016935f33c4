"""Converting a map's entities to Quake III's, as its dialect says."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from evoarena.compiled.maths import cos, sin
from evoarena.sim.maps.editor.dialects import Conversion, Dialect
from evoarena.sim.maps.geometry import Floats, as_text
from evoarena.sim.maps.level import Entity

_NOT_FOR_ITEMS = ("spawnflags", "targetname")  # in Quake III the one makes an item float, the other hides it
_POINTS_UP = -1  # in place of a yaw
_POINTS_DOWN = -2
ORIGIN_DIGITS = 12  # enough to keep an origin as its editor wrote it
_TOP_SPEED = 2000.0  # units/s along an axis, to which Quake limits a push
_GRAVITY = 800.0  # units/s², unless the map sets its own
_LEAST_RISE = 50.0  # units/s; a flatter push has no arc to speak of
_PUSH_PERIOD = "0.05"  # s, so that it pushes on every tick


def in_deathmatch(blocks: list[Entity], dialect: Dialect) -> list[bool]:
    """Which entities the map's own game keeps in a deathmatch."""
    has_own_spawns = any(block.classname == "info_player_deathmatch" for block in blocks)
    return [
        block.classname == "worldspawn"
        or not (
            _flags(block) & dialect.omitted_flags
            or block.classname.startswith(dialect.omitted_classes)
            or (has_own_spawns and block.classname == dialect.solo_spawn)
        )
        for block in blocks
    ]


def convert(entities: list[Entity], middles: Mapping[int, Floats], dialect: Dialect) -> list[Entity]:
    """The entities as Quake III's. Worldspawn is first, and `middles` has the middle of each model."""
    gravity = entities[0].number("gravity") if entities[0].number("gravity") >= 10 else _GRAVITY
    names = {entity.keys["targetname"] for entity in entities if "targetname" in entity.keys}
    result = []
    for entity in entities:
        is_aimless_push = entity.classname == "trigger_push" and entity.keys.get("target") not in names
        if is_aimless_push and entity.model and dialect.push_scale:
            result += _push(entity, middles[entity.model], gravity, dialect.push_scale)
        elif conversion := dialect.items.get(entity.classname):
            result.append(_converted(entity, conversion, _NOT_FOR_ITEMS))
        else:
            result.append(_converted(entity, dialect.entities.get(entity.classname, Conversion())))
    return result


def _converted(entity: Entity, conversion: Conversion, dropped: tuple[str, ...] = ()) -> Entity:
    keys = {key: value for key, value in entity.keys.items() if key not in dropped}
    keys["classname"] = conversion.becomes.lower() or entity.classname
    if conversion.offset:
        keys["origin"] = as_text(np.add(entity.origin, conversion.offset), ORIGIN_DIGITS)
    if conversion.kept_flags is not None:
        keys["spawnflags"] = str(_flags(entity) & conversion.kept_flags)
    keys |= {key: value for key, value in conversion.defaults.items() if not entity.number(key)}
    flagged = (more for bit, more in conversion.by_flag.items() if _flags(entity) & bit)
    return replace(entity, keys=keys | conversion.keys | next(flagged, {}))


def _push(trigger: Entity, middle: Floats, gravity: float, scale: float) -> list[Entity]:
    """A push along a trigger's angles: if upward, a jump pad aimed at its apex; else a target_push."""
    name, heading = f"evoarena_push_{trigger.model}", _heading(trigger)
    velocity = heading * (trigger.number("speed") or 1000.0) * scale
    velocity = np.clip(velocity, -_TOP_SPEED, _TOP_SPEED)
    trigger = _with(trigger, target=name, spawnflags="0")
    if velocity[2] >= _LEAST_RISE:
        apex = middle + velocity * (1, 1, 0.5) * (velocity[2] / gravity)
        keys = {
            "classname": "target_position",
            "targetname": name,
            "origin": as_text(apex.round(3), ORIGIN_DIGITS),
        }
        return [trigger, Entity(keys, trigger.line)]
    aim = {key: value for key, value in trigger.keys.items() if key in ("angle", "angles")}
    speed = math.copysign(math.sqrt(sum(part * part for part in velocity)), trigger.number("speed"))
    keys = {"classname": "target_push", "targetname": name, "origin": as_text(middle, ORIGIN_DIGITS)}
    pusher = Entity(keys | {"speed": f"{speed:.6g}"} | aim, trigger.line)
    return [_with(trigger, classname="trigger_multiple", wait=_PUSH_PERIOD), pusher]


def _heading(entity: Entity) -> Floats:
    pitch, yaw, _ = entity.point("angles") if "angles" in entity.keys else (0.0, entity.number("angle"), 0.0)
    if pitch == 0 and yaw in (_POINTS_UP, _POINTS_DOWN):
        return np.array([0.0, 0.0, 1.0 if yaw == _POINTS_UP else -1.0])
    pitch, yaw = math.radians(pitch % 360), math.radians(yaw % 360)
    return np.array([cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), -sin(pitch)])


def _flags(entity: Entity) -> int:
    return int(entity.number("spawnflags"))


def _with(entity: Entity, **keys: str) -> Entity:
    return replace(entity, keys={**entity.keys, **keys})
