"""Moving in a fight: sidestepping, keeping a range, and dodging missiles."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp
from evoarena.compiled.rng import below, uniform
from evoarena.compiled.vectors import ZERO, Vec, dot, flat, left_of, unit
from evoarena.sim.bots.chance import after, by_chance
from evoarena.sim.bots.knowledge import node_of, position_of, range_to
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.style import Style
from evoarena.sim.bots.weapon_choice import HAND_TO_HAND
from evoarena.sim.engine.body import SWIMMING
from evoarena.sim.navigation.following import HALT, Course
from evoarena.sim.navigation.graph import NOWHERE

_STEEPEST = 1.5  # how much faster than sideways a strafing bot may move in or out
_LONGEST_DODGE = 0.6  # s of running out of the way of one missile
_FALLING_SPEED = 150.0  # u/s downward, which a step down does not reach


@kernel
def toward_enemy(mind: Mind) -> Vec:
    return unit(flat(position_of(mind, mind.memory.enemy) - mind.percept.body.position))


@kernel
def back_away(mind: Mind) -> Course:
    return Course(NOWHERE, ZERO - toward_enemy(mind))


@kernel
def approach(mind: Mind, thing: int, within: float) -> Course:
    """The way to a post, a carrier or any other thing. It is a halt within that distance."""
    return HALT if range_to(mind, thing) < within else Course(node_of(mind, thing), ZERO)


@kernel
def is_falling(mind: Mind) -> bool:
    body = mind.percept.body
    is_thrown = body.velocity.z < -_FALLING_SPEED or body.velocity.z > mind.rules.physics.jump_speed
    return is_thrown and not body.on_ground and body.water_level < SWIMMING


@kernel
def needs_contact(mind: Mind) -> bool:
    return mind.weapon_table.best_range[mind.memory.weapon] < HAND_TO_HAND


@kernel
def begin_move(mind: Mind, sideways: bool) -> None:
    """Start the next move of a fight. Its length is random, so that the turn cannot be foreseen."""
    rng, footwork, style = mind.memory.rng, mind.memory.footwork, mind.memory.style
    other_side = -footwork.side if footwork.side != 0.0 else 2.0 * below(rng, 2) - 1.0
    footwork.side = other_side if sideways else 0.0
    footwork.move_until = after(mind, style[Style.STRAFE_TIME] * (0.5 + uniform(rng)))
    footwork.jumps = by_chance(mind, style[Style.JUMP_CHANCE])


@kernel
def is_move_over(mind: Mind) -> bool:
    return mind.percept.time >= mind.memory.footwork.move_until or mind.memory.follower.is_blocked


@kernel
def move(mind: Mind, closing: float) -> Course:
    """The course of the present move. `closing` is the wish to get nearer, over the speed sideways."""
    toward, footwork = toward_enemy(mind), mind.memory.footwork
    if footwork.side == 0.0:
        return Course(NOWHERE, toward * (1.0 if closing >= 0.0 else -1.0))
    footwork.strafes = True
    closing = clamp(closing, -_STEEPEST, _STEEPEST)
    return Course(NOWHERE, unit(left_of(toward) * footwork.side + toward * closing))


@kernel
def strafe(mind: Mind, closing: float) -> Course:
    """A course to and fro, with that wish to get nearer."""
    if is_move_over(mind) or mind.memory.footwork.side == 0.0:
        begin_move(mind, True)
    return move(mind, closing)


@kernel
def urge_to_close(mind: Mind) -> float:
    """From -1 when the enemy is far nearer than the bot likes, to 1 when it is twice as far."""
    memory = mind.memory
    wanted = mind.weapon_table.best_range[memory.weapon] * memory.style[Style.FIGHT_RANGE]
    return clamp(range_to(mind, memory.enemy) / wanted - 1.0, -1.0, 1.0)


@kernel
def is_dodging(mind: Mind) -> bool:
    """Whether the bot is running out of a missile's way. It considers each missile once."""
    threat, body, footwork = mind.percept.threat, mind.percept.body, mind.memory.footwork
    if threat.is_seen and threat.launched_at != footwork.dodged:
        footwork.dodged, is_free = threat.launched_at, mind.percept.time >= footwork.dodge_until
        if is_free and by_chance(mind, mind.memory.style[Style.DODGE_CHANCE]):
            across = left_of(unit(flat(threat.velocity)))
            footwork.dodge = across * (1.0 if dot(body.position - threat.position, across) >= 0.0 else -1.0)
            footwork.dodge_until = after(mind, min(threat.seconds_left, _LONGEST_DODGE))
    elif mind.memory.follower.is_blocked:
        footwork.dodge_until = 0
    return mind.percept.time < footwork.dodge_until
