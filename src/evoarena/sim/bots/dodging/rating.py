"""A dodger of model 4, whose network rates a direction by what would come of running that way."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp, exp
from evoarena.compiled.vectors import Vec, dot, flat, left_of, length, unit
from evoarena.networks.running import propagate
from evoarena.sim.bots.dodging.models import Sense
from evoarena.sim.bots.dodging.steering import HALF_OFFSET, HALF_RAY, OUTPUT, Steering, by_arctan
from evoarena.sim.bots.mind import Mind

_SLIDING = 0.16  # s in which friction takes most of a runner's sideways speed
_SPEEDING_UP = 0.09  # s in which it gains most of the speed that it wishes for


@kernel
def soles_after(mind: Mind, way: Vec, room: float, seconds: float) -> Vec:
    """Where the bot will be if it runs that way."""
    body, physics = mind.percept.body, mind.rules.physics
    speed = dot(body.velocity, way)
    ahead = physics.speed * seconds + (speed - physics.speed) * _SPEEDING_UP * (
        1 - exp(-seconds / _SPEEDING_UP)
    )
    aside = (flat(body.velocity) - way * speed) * (_SLIDING * (1 - exp(-seconds / _SLIDING)))
    return body.position + way * min(ahead, room - physics.radius) + aside


@kernel
def _gap(mind: Mind, way: Vec, room: float, seconds: float) -> float:
    """How far the missile will be from the bot's box."""
    threat, physics = mind.percept.threat, mind.rules.physics
    line = threat.position + threat.velocity * seconds - soles_after(mind, way, room, seconds)
    x, y = max(abs(line.x) - physics.radius, 0.0), max(abs(line.y) - physics.radius, 0.0)
    return length(Vec(x, y, line.z - clamp(line.z, 0.0, physics.height)))


@kernel
def appeal_of(mind: Mind, steering: Steering, way: Vec, room: float, bursts_in: float) -> float:
    """The network's rating of a direction. The missile meets the map in so many seconds."""
    threat, values, body = mind.percept.threat, steering.values, mind.percept.body
    heading, reach = unit(flat(threat.velocity)), mind.rules.weapons[threat.weapon].splash_radius
    there = soles_after(mind, way, room, threat.seconds_left)
    passes_in = threat.seconds_left + dot(there - body.position, threat.velocity) / dot(
        threat.velocity, threat.velocity
    )
    passing, burst = _gap(mind, way, room, min(passes_in, bursts_in)), _gap(mind, way, room, bursts_in)
    values[Sense.BIAS], values[Sense.IMPACT_TIME] = 1.0, min(threat.seconds_left, 1.0)
    values[Sense.CLEARANCE] = by_arctan(passing, HALF_OFFSET)
    values[Sense.HARM] = 1.0 if passing == 0.0 else 1.0 - burst / reach if burst < reach else 0.0
    values[Sense.ROOM] = by_arctan(room, HALF_RAY)
    values[Sense.MOMENTUM] = dot(body.velocity, way) / mind.rules.physics.speed
    values[Sense.SIDEWAYS], values[Sense.RETREAT] = abs(dot(left_of(heading), way)), dot(heading, way)
    values[Sense.ON_PATH], values[OUTPUT] = dot(mind.memory.lane.ahead, way), 0.5
    propagate(steering.synapses, values)
    return values[OUTPUT]
