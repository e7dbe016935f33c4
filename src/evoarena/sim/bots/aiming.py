"""Where to point a weapon, and the limits that skill puts on getting it there."""

import math

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import either_way
from evoarena.compiled.vectors import Vec, cross, dot, flat, left_of, length, raised, unit
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.skill import Reflexes
from evoarena.sim.engine.body import eye
from evoarena.sim.engine.rulebook import TICK, Weapon

# At the default accuracy, these keep each weapon's hit rate just below that of OpenArena's bots of skill 4.
_RESTING_ERROR = 0.055  # radians: the standard deviation for a still target
_TRACKING_LAG = 0.15  # s: the error grows by the angle that the target sweeps in this time
_MISJUDGED = 0.6  # of a target's speed, when a missile is aimed ahead of it
_DELIBERATE = 0.7  # what is left of the error with a weapon that is slow and hits at once
_SLOW_MS = 1000  # between shots, from which a weapon counts as slow
_UPWARD_ERROR = 0.5  # of the sideways error
_ERROR_KEPT = 0.6  # from one decision to the next
_ERROR_RENEWED = math.sqrt((1 - _ERROR_KEPT * _ERROR_KEPT) * 3 / 2)  # keeps the variance at 1
_CHEST = 0.6  # of a player's height: the usual mark
_FEET = 0.1  # of a player's height: the mark for splash
WIDE_SPLASH = 60.0  # u; with more, it pays to aim at the floor
LONGEST_LEAD = 1.0  # s for which a target is expected to keep its course


@kernel
def drift_aim(mind: Mind) -> None:
    """Let the aim error drift on by one decision."""
    rng = mind.memory.rng
    sideways = either_way(rng) + either_way(rng)
    fresh = Vec(sideways, either_way(rng) + either_way(rng), 0.0)
    mind.memory.aim_error = mind.memory.aim_error * _ERROR_KEPT + fresh * _ERROR_RENEWED


@kernel
def _mean_speed(weapon: Weapon) -> float:
    """The mean speed of the weapon's missile; 0 if it has none."""
    return (weapon.speed + max(weapon.top_speed, weapon.speed)) / 2


@kernel
def usual_error(weapon: Weapon, speed: float, angular_speed: float) -> float:
    """The aim's standard deviation in radians at the default accuracy, for a target that moves so."""
    error = _RESTING_ERROR + _TRACKING_LAG * angular_speed
    if weapon.speed > 0.0:
        return error + _MISJUDGED * speed / _mean_speed(weapon)
    return error * _DELIBERATE if weapon.refire_ms >= _SLOW_MS else error


@kernel
def _line_of_fire(mind: Mind, enemy: int, time: int) -> Vec:
    """The line from the eye to where the shot will meet the enemy, as both will be when it is fired."""
    physics, body, track = mind.rules.physics, mind.percept.body, mind.memory.tracks[enemy]
    weapon = mind.rules.weapons[mind.percept.inventory.weapon]
    rewind_ms = mind.rewind_ms if weapon.speed == 0.0 and not weapon.fires_on_contact else 0
    soles = track.position + track.velocity * ((time - rewind_ms - track.noted_at) / 1000 + TICK)
    level = track.velocity.z == 0.0 and abs(soles.z - body.position.z) < physics.height / 2
    at_floor = level and weapon.splash_radius > WIDE_SPLASH and weapon.bounces == 0
    mark = raised(soles, physics.height * (_FEET if at_floor else _CHEST))
    line = mark - eye(physics, body) - body.velocity * TICK
    if weapon.speed == 0.0:
        return line
    speed = _mean_speed(weapon)
    flight = max(length(line) / speed - weapon.head_start, 0.0)
    line += flat(track.velocity) * min(flight, LONGEST_LEAD)
    flight = length(line) / speed
    return raised(line, weapon.gravity * flight * flight / 2 - weapon.lob * length(line))


@kernel
def aim_at(mind: Mind, enemy: int, time: int) -> Vec:
    """The direction in which to shoot at the enemy, with the bot's aim error in it."""
    line = _line_of_fire(mind, enemy, time)
    true, velocity, error = unit(line), mind.memory.tracks[enemy].velocity, mind.memory.aim_error
    angular_speed = length(velocity - true * dot(velocity, true)) / max(length(line), 1.0)
    weapon = mind.rules.weapons[mind.percept.inventory.weapon]
    misjudged_speed = mind.reflexes.lead_error * length(flat(velocity))
    deviation = mind.reflexes.unsteadiness * usual_error(weapon, misjudged_speed, angular_speed)
    left = unit(left_of(true))
    return unit(true + (left * error.x + cross(true, left) * (error.y * _UPWARD_ERROR)) * deviation)


@kernel
def turn(reflexes: Reflexes, look: Vec, wanted: Vec) -> Vec:
    """The look after turning as far toward `wanted` as one tick allows."""
    cosine = dot(look, wanted)
    if cosine >= reflexes.turn_cos:
        return wanted
    sideways = unit(wanted - look * cosine) if cosine > -0.999 else unit(left_of(look))
    return unit(look * reflexes.turn_cos + sideways * reflexes.turn_sin)
