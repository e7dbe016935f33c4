"""Letting a bot's dodger steer, with the senses of the walls that it needs."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import left_of, unit
from evoarena.sim.bots.dodging.rating import appeal_of
from evoarena.sim.bots.dodging.steering import DodgeStyle, Steering, steer
from evoarena.sim.bots.mind import Mind
from evoarena.sim.engine.body import centre
from evoarena.sim.engine.world import World
from evoarena.sim.match.senses import cast_rays, free_share

_DIRECTIONS = 8
_FEELER = 400.0  # u along a direction, within which a wall counts
_FLIGHT_BEYOND = 0.5  # s after a missile has passed, within which its burst counts


@kernel
def _take_best_direction(world: World, mind: Mind, steering: Steering) -> None:
    """Dodge in the direction that the network rates highest."""
    threat, start = mind.percept.threat, centre(mind.rules.physics, mind.percept.body)
    longest = threat.seconds_left + _FLIGHT_BEYOND
    bursts_in = longest * free_share(
        world.scene, threat.position, threat.position + threat.velocity * longest
    )
    way = mind.memory.lane.ahead
    best, most, best_room = way, -1.0, 0.0
    for _ in range(_DIRECTIONS):
        room = _FEELER * free_share(world.scene, start, start + way * _FEELER)
        appeal = appeal_of(mind, steering, way, room, bursts_in)
        if appeal > most:
            best, most, best_room = way, appeal, room
        way = unit(way + left_of(way))
    appeal_of(mind, steering, best, best_room, bursts_in)  # which leaves that direction's senses for a replay
    mind.memory.dodge = best


@kernel
def dodge(world: World, mind: Mind, steering: Steering, has_rays: bool) -> None:
    """Set the direction to dodge in. With `has_rays`, the percept's rays lie along the lane already."""
    if steering.style != DodgeStyle.RATING:
        if not has_rays:
            cast_rays(world, mind, mind.memory.lane.ahead)
        steer(mind, steering)
    elif mind.percept.threat.is_seen:
        _take_best_direction(world, mind, steering)
    else:
        mind.memory.dodge = mind.memory.lane.ahead
