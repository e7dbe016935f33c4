"""Letting a bot's dodger steer, with the senses of the walls that it needs."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, left_of, raised, unit
from evoarena.sim.bots.dodging.lanes import is_at_brink
from evoarena.sim.bots.dodging.rating import appeal_of, soles_after
from evoarena.sim.bots.dodging.steering import DodgeStyle, Steering, steer
from evoarena.sim.bots.mind import Mind
from evoarena.sim.engine.body import centre
from evoarena.sim.engine.world import World
from evoarena.sim.match.senses import cast_rays, free_share

_DIRECTIONS = 8
_FEELER = 400.0  # u along a direction, within which a wall counts
_STOPPING = 0.35  # s of running, which covers a decision and the way to a halt
_FLIGHT_BEYOND = 0.5  # s after a missile has passed, within which its burst counts


@kernel
def _keeps_footing(world: World, mind: Mind, way: Vec, room: float) -> bool:
    """Whether there is floor where the bot could stop, after a short run that way."""
    soles, step = soles_after(mind, way, room, _STOPPING), mind.rules.physics.step_height
    return free_share(world.scene, raised(soles, 2 * step), raised(soles, -step)) < 1.0


@kernel
def _take_best_direction(world: World, mind: Mind, steering: Steering) -> None:
    """Dodge in the direction that the network rates highest, unless all lead over a drop."""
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
        if appeal > most and (not is_at_brink(mind) or _keeps_footing(world, mind, way, room)):
            best, most, best_room = way, appeal, room
        way = unit(way + left_of(way))
    appeal_of(mind, steering, best, best_room, bursts_in)  # which leaves that direction's senses for a replay
    mind.memory.dodge, mind.memory.is_dodging = best, most >= 0.0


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
