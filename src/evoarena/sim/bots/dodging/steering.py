"""Turns the missile and the lane into a direction to run in."""

import enum
import functools
from typing import Annotated, Any

from numpy.typing import NDArray

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import PI, atan2, clamp, cos, sin
from evoarena.compiled.records import Array, Record, fill
from evoarena.compiled.vectors import ZERO, Vec, dot, flat, left_of, length, unit
from evoarena.networks import MAX_NEURONS, Network, NetworkLink
from evoarena.networks.running import Synapse, propagate, synapses_of
from evoarena.sim.bots.dodging.models import RATING_MODEL, Dodger, Sense, model_of
from evoarena.sim.bots.mind import RAY_COUNT, Mind

OUTPUT = len(Sense)  # the output's place among the values

HALF_OFFSET = 100.0  # u from a path or a trajectory that a network senses as 0.5
HALF_RAY = 200.0  # u of free way that it senses as 0.5
_HALF_WAY = 2000.0  # u to the goal that it senses as 0.5

# The sidestep. Its timing and its distance from walls were the best of a grid of 48 in the corridor.
_WALL_NEAR = 3.0  # radii along a side ray
_SLANT = 0.707  # of such a ray, which is sideways
_CROSSING = 0.7  # the cosine between missile and lane below which it crosses
_SIDESTEP_FROM = 1.0  # s before the missile is nearest


class DodgeStyle(enum.IntEnum):
    NONE = 0
    SIDESTEP = 1
    NETWORK = 2  # that gives a heading
    RATING = 3  # a network that rates directions


class Steering(Record):
    style: DodgeStyle
    synapses: Array[Synapse]
    values: Annotated[Array[float], MAX_NEURONS]  # all senses, the heading, and the hidden neurons


def mount(steering: Steering, dodger: Dodger | None) -> None:
    steering.style = style_of(dodger)
    if isinstance(dodger, Network):
        fill(steering, synapses=_wiring_of(dodger))


def style_of(dodger: Dodger | None) -> DodgeStyle:
    if isinstance(dodger, Network):
        return DodgeStyle.RATING if model_of(dodger) == RATING_MODEL else DodgeStyle.NETWORK
    return DodgeStyle.SIDESTEP if dodger else DodgeStyle.NONE


@functools.lru_cache(maxsize=1024)
def _wiring_of(network: Network) -> NDArray[Any]:
    """The network's links, as synapses between the places of `Steering.values`."""
    places = [*(Sense[name.upper()] for name in network.inputs), *range(OUTPUT, MAX_NEURONS)]
    links = [NetworkLink(places[source], places[target], w) for source, target, w in network.links]
    return synapses_of(links)


@kernel
def by_arctan(value: float, half: float) -> float:
    return atan2(value, half) * (2 / PI)


@kernel
def right_of(direction: Vec) -> Vec:
    return ZERO - left_of(direction)


@kernel
def off_trajectory(mind: Mind) -> Vec:
    """The level offset from the missile's line to the bot."""
    threat = mind.percept.threat
    across = left_of(unit(flat(threat.velocity)))
    return across * dot(mind.percept.body.position - threat.position, across)


@kernel
def _escape(mind: Mind) -> Vec:
    """The direction away from where the missile will pass if the bot runs on; longer for a near miss."""
    threat, body = mind.percept.threat, mind.percept.body
    across = left_of(unit(flat(threat.velocity)))
    miss = dot(body.position + body.velocity * threat.seconds_left - threat.position, across)
    return across * ((1.0 if miss >= 0.0 else -1.0) - by_arctan(miss, HALF_OFFSET))


@kernel
def _sense(mind: Mind, values: Array[float]) -> None:
    threat, lane, here = mind.percept.threat, mind.memory.lane, mind.percept.body.position
    right = right_of(lane.ahead)
    source, offset = (ZERO - threat.velocity, off_trajectory(mind)) if threat.is_seen else (lane.ahead, ZERO)
    escape = _escape(mind) if threat.is_seen else ZERO
    values[Sense.BIAS] = 1.0
    values[Sense.IMPACT_TIME] = min(threat.seconds_left, 1.0) if threat.is_seen else 1.0
    bearing = atan2(dot(source, right), dot(source, lane.ahead))
    values[Sense.MISSILE_ANGLE] = clamp(0.5 + bearing / PI, 0.0, 1.0)
    to_the_right = length(offset) if dot(offset, right) >= 0.0 else -length(offset)
    values[Sense.MISSILE_OFFSET] = by_arctan(to_the_right, HALF_OFFSET)
    values[Sense.GOAL_DISTANCE] = by_arctan(length(flat(lane.goal - here)), _HALF_WAY)
    values[Sense.PATH_OFFSET] = by_arctan(dot(here - lane.start, right), HALF_OFFSET)
    for index in range(RAY_COUNT):
        values[Sense.LEFT_RAY + index] = by_arctan(mind.percept.rays[index], HALF_RAY)
    values[Sense.ESCAPE_AHEAD], values[Sense.ESCAPE_RIGHT] = dot(escape, lane.ahead), dot(escape, right)


@kernel
def _by_network(mind: Mind, steering: Steering) -> Vec:
    _sense(mind, steering.values)
    steering.values[OUTPUT] = 0.5
    propagate(steering.synapses, steering.values)
    angle, ahead = (2.0 * steering.values[OUTPUT] - 1.0) * PI, mind.memory.lane.ahead
    return ahead * cos(angle) + right_of(ahead) * sin(angle)


@kernel
def _by_sidestep(mind: Mind) -> Vec:
    """Step to the side of the missile's line that has more room; turn from one that crosses the lane."""
    threat, rays, ahead = mind.percept.threat, mind.percept.rays, mind.memory.lane.ahead
    if not threat.is_seen or threat.seconds_left > _SIDESTEP_FROM:
        return ahead
    if abs(dot(unit(flat(threat.velocity)), ahead)) < _CROSSING:
        return unit(_escape(mind))
    offset = dot(off_trajectory(mind), right_of(ahead))
    ample = mind.rules.weapons[threat.weapon].splash_radius
    on_the_left, on_the_right = rays[0] * _SLANT - offset, rays[2] * _SLANT + offset
    is_right = offset > 0.0 if min(on_the_left, on_the_right) > ample else on_the_right > on_the_left
    if (rays[2] if is_right else rays[0]) < _WALL_NEAR * mind.rules.physics.radius:
        return ahead
    return right_of(ahead) * (1.0 if is_right else -1.0)


@kernel
def steer(mind: Mind, steering: Steering) -> None:
    """Set the direction to dodge in, for a dodger that rates none. The rays must lie along the lane."""
    memory = mind.memory
    if steering.style == DodgeStyle.NONE:
        memory.dodge = memory.lane.ahead
    elif steering.style == DodgeStyle.NETWORK:
        memory.dodge = _by_network(mind, steering)
    else:
        memory.dodge = _by_sidestep(mind)
