"""Other games' jump pads as Quake III's, which aim at the apex of their arc."""

import math
from dataclasses import replace

import numpy as np

from evoarena.compiled.maths import atan2, cos, sin
from evoarena.sim.maps.classnames import PAD, TARGET
from evoarena.sim.maps.dialects.schema import Dialect
from evoarena.sim.maps.geometry import ORIGIN_DIGITS, Floats, as_text, length
from evoarena.sim.maps.level import ORIGIN_HEIGHT, Entity, Level

_POINTS_UP = -1  # in place of a yaw
_POINTS_DOWN = -2
_TOP_SPEED = 2000.0  # u/s along an axis, to which Quake limits a push
_GRAVITY = 800.0  # u/s², unless the map sets its own
_LEAST_RISE = 50.0  # u/s; a flatter push has no arc to speak of
_SHORTEST_FLIGHT = 0.05  # s
_PUSH_PERIOD = "0.05"  # s, so that it pushes on every tick


def with_pads(level: Level, dialect: Dialect) -> Level:
    gravity = level.entities[0].number("gravity")
    gravity = gravity if gravity >= 10 else _GRAVITY
    named = {
        one.keys["targetname"].lower(): one for one in reversed(level.entities) if "targetname" in one.keys
    }
    result = []
    for entity in level.entities:
        if entity.classname != PAD or entity.model not in level.model_bounds:
            result.append(entity)
            continue
        box, target = level.model_bounds[entity.model] + entity.origin, entity.keys.get("target", "").lower()
        if target in named and dialect.pads_have_height:
            start = np.append(box.mean(axis=0)[:2], box[0, 2] + ORIGIN_HEIGHT)
            velocity = _through(named[target].origin - start, entity.number("height"), gravity)
        elif target not in named and dialect.push_scale and not (target and dialect.pads_have_height):
            velocity = _heading(entity) * (entity.number("speed") or 1000.0) * dialect.push_scale
            velocity = np.clip(velocity, -_TOP_SPEED, _TOP_SPEED)
        else:
            result.append(entity)
            continue
        result += _push(entity, box.mean(axis=0), velocity, gravity)
    return replace(level, entities=tuple(result))


def _through(way: Floats, height: float, gravity: float) -> Floats:
    """The velocity of an arc that peaks so high over its higher end; if that is negative, outside the way."""
    above_start = abs(height) + max(way[2], 0.0)
    rise, fall = math.sqrt(2 * above_start / gravity), math.sqrt(2 * (above_start - way[2]) / gravity)
    if height < 0 and way[2] < 0:
        rise = -rise
    seconds = rise - fall if height < 0 and way[2] > 0 else rise + fall
    return np.append(way[:2] / max(seconds, _SHORTEST_FLIGHT), rise * gravity)


def _push(trigger: Entity, middle: Floats, velocity: Floats, gravity: float) -> list[Entity]:
    """A push as a jump pad that is aimed at its apex or, if it is not upward, as a target_push."""
    name = f"evoarena_push_{trigger.model}"
    trigger = trigger.with_keys(target=name, spawnflags="0")
    if velocity[2] >= _LEAST_RISE:
        apex = middle + velocity * (1, 1, 0.5) * (velocity[2] / gravity)
        keys = {"classname": TARGET, "targetname": name, "origin": as_text(apex.round(3), ORIGIN_DIGITS)}
        return [trigger, Entity(keys, trigger.line)]
    x, y, z = velocity.tolist()
    angles = math.degrees(atan2(-z, math.sqrt(x * x + y * y))), math.degrees(atan2(y, x)) % 360, 0
    keys = {"classname": "target_push", "targetname": name, "origin": as_text(middle, ORIGIN_DIGITS)}
    keys |= {"speed": f"{length(velocity):.6g}", "angles": as_text(np.round(angles, 3))}
    return [trigger.with_keys(classname="trigger_multiple", wait=_PUSH_PERIOD), Entity(keys, trigger.line)]


def _heading(entity: Entity) -> Floats:
    pitch, yaw, _ = entity.point("angles") if "angles" in entity.keys else (0.0, entity.number("angle"), 0.0)
    if pitch == 0 and yaw in (_POINTS_UP, _POINTS_DOWN):
        return np.array([0.0, 0.0, 1.0 if yaw == _POINTS_UP else -1.0])
    pitch, yaw = math.radians(pitch % 360), math.radians(yaw % 360)
    return np.array([cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), -sin(pitch)])
