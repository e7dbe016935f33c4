"""Where to point a weapon, and the limits that skill puts on getting it there."""

import math

from evoarena.bots.mind import Mind
from evoarena.bots.skill import Reflexes
from evoarena.compiled.dice import either_way
from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, cross, dot, flat, left_of, length, raised, unit
from evoarena.engine.body import eye
from evoarena.engine.rulebook import TICK

_RESTING_ERROR = 0.025  # radians: the standard deviation at the default accuracy, for a still target
_TRACKING_LAG = 0.06  # s: the error grows by the angle that the target sweeps in this time
_UPWARD_ERROR = 0.5  # of the sideways error
_ERROR_KEPT = 0.6  # from one decision to the next
_ERROR_RENEWED = math.sqrt((1 - _ERROR_KEPT * _ERROR_KEPT) * 3 / 2)  # keeps the variance at 1
_CHEST, _FEET = 0.6, 0.1  # of a player's height
_WIDE_SPLASH = 60.0  # u; with more, it pays to aim at the floor
LONGEST_LEAD = 1.0  # s


@kernel
def waver(mind: Mind) -> None:
    """Let the aim error drift on by one decision."""
    dice = mind.memory.dice
    fresh = Vec(either_way(dice) + either_way(dice), either_way(dice) + either_way(dice), 0.0)
    mind.memory.aim_error = mind.memory.aim_error * _ERROR_KEPT + fresh * _ERROR_RENEWED


@kernel
def _line_of_fire(mind: Mind, enemy: int, time: int) -> Vec:
    """From the eye to where the shot will meet the enemy, both as they will be when it is fired."""
    physics, body, track = mind.rules.physics, mind.percept.body, mind.memory.tracks[enemy]
    weapon = mind.rules.weapons[mind.percept.inventory.weapon]
    soles = track.position + track.velocity * ((time - track.noted_at) / 1000 + TICK)
    level = track.velocity.z == 0.0 and abs(soles.z - body.position.z) < physics.height / 2
    at_floor = level and weapon.splash_radius > _WIDE_SPLASH and weapon.bounces == 0
    line = (
        raised(soles, physics.height * (_FEET if at_floor else _CHEST))
        - eye(physics, body)
        - body.velocity * TICK
    )
    if weapon.speed == 0.0:
        return line
    speed = (weapon.speed + max(weapon.top_speed, weapon.speed)) / 2
    flight = max(length(line) / speed - weapon.head_start, 0.0)
    line += flat(track.velocity) * min(flight, LONGEST_LEAD)
    flight = length(line) / speed
    return raised(line, weapon.gravity * flight * flight / 2 - weapon.lob * length(line))


@kernel
def aim_at(mind: Mind, enemy: int, time: int) -> Vec:
    """The direction that the bot believes to be right."""
    line = _line_of_fire(mind, enemy, time)
    true, velocity, error = unit(line), mind.memory.tracks[enemy].velocity, mind.memory.aim_error
    angular_speed = length(velocity - true * dot(velocity, true)) / max(length(line), 1.0)
    deviation = mind.reflexes.unsteadiness * (_RESTING_ERROR + _TRACKING_LAG * angular_speed)
    left = unit(left_of(true))
    return unit(true + (left * error.x + cross(true, left) * (error.y * _UPWARD_ERROR)) * deviation)


@kernel
def turn(reflexes: Reflexes, look: Vec, wanted: Vec) -> Vec:
    """As far toward `wanted` as one tick allows."""
    cosine = dot(look, wanted)
    if cosine >= reflexes.turn_cos:
        return wanted
    sideways = unit(wanted - look * cosine) if cosine > -0.999 else unit(left_of(look))
    return unit(look * reflexes.turn_cos + sideways * reflexes.turn_sin)
