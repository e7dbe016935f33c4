"""How `native` moves in a fight: sidestepping, keeping its range, and dodging missiles."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp
from evoarena.compiled.rng import below, uniform
from evoarena.compiled.vectors import Vec, dot, flat, left_of, unit
from evoarena.sim.bots.knowledge import position_of, range_to
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.native.plan import Plan, Task, after, by_chance
from evoarena.sim.navigation.following import Course
from evoarena.sim.navigation.graph import NOWHERE

_STEEPEST = 1.5  # how much faster than sideways a strafing bot may move in or out
_LONGEST_DODGE = 0.6  # s of running out of the way of one missile


@kernel
def toward_enemy(mind: Mind, plan: Plan) -> Vec:
    return unit(flat(position_of(mind, plan.enemy) - mind.percept.body.position))


@kernel
def begin_move(mind: Mind, plan: Plan, sideways: bool) -> None:
    """Start the next move of a fight. Its length is random, so that the turn cannot be foreseen."""
    rng = mind.memory.rng
    other_side = -plan.side if plan.side != 0.0 else 2.0 * below(rng, 2) - 1.0
    plan.side = other_side if sideways else 0.0
    plan.move_until = after(mind, plan.tuning.move_time * (0.5 + uniform(rng)))
    plan.jumps = by_chance(mind, plan.tuning.jump_chance)


@kernel
def is_move_over(mind: Mind, plan: Plan) -> bool:
    return mind.percept.time >= plan.move_until or mind.memory.follower.is_blocked


@kernel
def move(mind: Mind, plan: Plan, closing: float) -> Course:
    """The course of the present move. `closing` is the wish to get nearer, over the speed sideways."""
    toward = toward_enemy(mind, plan)
    if plan.side == 0.0:
        return Course(NOWHERE, toward * (1.0 if closing >= 0.0 else -1.0))
    plan.task = Task.STRAFING
    return Course(NOWHERE, unit(left_of(toward) * plan.side + toward * clamp(closing, -_STEEPEST, _STEEPEST)))


@kernel
def sidestep(mind: Mind, plan: Plan) -> Course:
    """A course to and fro that does not close in."""
    if is_move_over(mind, plan) or plan.side == 0.0:
        begin_move(mind, plan, True)
    return move(mind, plan, 0.0)


@kernel
def urge_to_close(mind: Mind, plan: Plan) -> float:
    wanted = mind.weapon_table.best_range[plan.weapon] * plan.tuning.preferred_range
    pressing = plan.tuning.aggression * clamp(0.5 + plan.edge, 0.0, 1.0)
    return clamp(range_to(mind, plan.enemy) / wanted - 1.0, -1.0, 1.0) + pressing


@kernel
def is_dodging(mind: Mind, plan: Plan) -> bool:
    """Whether the bot is running out of a missile's way. It considers each missile once."""
    threat, body = mind.percept.threat, mind.percept.body
    if threat.is_seen and threat.launched_at != plan.dodged:
        plan.dodged = threat.launched_at
        if mind.percept.time >= plan.dodge_until and by_chance(mind, plan.tuning.dodge_chance):
            across = left_of(unit(flat(threat.velocity)))
            plan.dodge = across * (1.0 if dot(body.position - threat.position, across) >= 0.0 else -1.0)
            plan.dodge_until = after(mind, min(threat.seconds_left, _LONGEST_DODGE))
    elif mind.memory.follower.is_blocked:
        plan.dodge_until = 0
    return mind.percept.time < plan.dodge_until
