"""The states that seek an enemy: Hunting and StakeOut."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import below
from evoarena.compiled.vectors import ZERO
from evoarena.sim.bots.appraisal import is_engaged
from evoarena.sim.bots.behaviours import has_way_to
from evoarena.sim.bots.chance import after
from evoarena.sim.bots.footwork import strafe
from evoarena.sim.bots.item_goals import Wants, has_item_goal
from evoarena.sim.bots.knowledge import node_of, range_to
from evoarena.sim.bots.mind import ABSENT, Mind
from evoarena.sim.bots.native.appraisal import weakness
from evoarena.sim.bots.native.plan import Plan, Reason, State, fetch
from evoarena.sim.bots.native.transitions import call_to_arms, change, end_of_fight, state_for_range
from evoarena.sim.bots.watching import point_on_the_way
from evoarena.sim.navigation.following import HALT, Course

_REST_SECONDS = 3.0  # after a fruitless hunt, before the next
_PATIENCE = 1.3  # times the distance at which a hunt begins, beyond which it ends


@kernel
def _give_up(mind: Mind, plan: Plan, reason: Reason) -> Course:
    plan.hunt_rests_until = after(mind, _REST_SECONDS)
    return change(mind, plan, State.ROAMING, reason)


@kernel
def _close_in(mind: Mind, plan: Plan) -> Course:
    """Approach an enemy in sight that is out of the weapon's range."""
    reason = end_of_fight(mind, plan)
    if reason != Reason.UNCHANGED:
        return change(mind, plan, State.ATTACKING, reason)
    if state_for_range(mind, plan)[0] != State.HUNTING:
        return change(mind, plan, State.ATTACKING, Reason.SAW_AN_ENEMY)
    plan.hunt_ends = after(mind, plan.tuning.hunt_time)
    goal = node_of(mind, mind.memory.enemy)
    return Course(goal, ZERO) if has_way_to(mind, goal) else strafe(mind, 0.0)


@kernel
def hunting(mind: Mind, plan: Plan) -> Course:
    """Go to where the enemy was last known to be."""
    tuning, time = plan.tuning, mind.percept.time
    if mind.memory.enemy == ABSENT:
        return change(mind, plan, State.ROAMING, Reason.NO_ENEMY_LEFT)
    if is_engaged(mind):
        return _close_in(mind, plan)
    weak, goal = weakness(mind, plan, False), node_of(mind, mind.memory.enemy)
    if weak != Reason.UNCHANGED:
        return change(mind, plan, State.ROAMING, weak)
    if time >= plan.hunt_ends:
        return _give_up(mind, plan, Reason.TIME_IS_UP)
    if range_to(mind, mind.memory.enemy) > _PATIENCE * tuning.hunt_distance:
        return _give_up(mind, plan, Reason.ENEMY_TOO_FAR)
    if not has_way_to(mind, goal):
        return _give_up(mind, plan, Reason.TRAIL_ENDS)
    if not plan.has_staked_out and range_to(mind, mind.memory.enemy) < tuning.stake_out_distance:
        plan.has_staked_out, plan.watch_until, plan.watches_enemy = True, 0, False
        return change(mind, plan, State.STAKE_OUT, Reason.NEAR_THE_HIDING_PLACE)
    is_hungry = time - mind.percept.picked_up_at >= 1000 * tuning.hunt_pickup_gap
    if is_hungry and has_item_goal(mind, Wants(tuning.grab_distance, 0.0, 0.0, False)):
        return fetch(mind, plan)
    return Course(goal, ZERO)


@kernel
def _watch_another_point(mind: Mind, plan: Plan) -> None:
    """Watch, by turns, the way by which the enemy would come and the way to any item."""
    landmarks = mind.routes.graph.landmarks
    plan.watches_enemy = not plan.watches_enemy or len(landmarks) == 0
    if plan.watches_enemy:
        goal = node_of(mind, mind.memory.enemy)
    else:
        goal = landmarks[below(mind.memory.rng, len(landmarks))].node
    plan.watched = point_on_the_way(mind, goal, plan.tuning.watch_distance)
    plan.watch_until = after(mind, plan.tuning.watch_time)


@kernel
def stake_out(mind: Mind, plan: Plan) -> Course:
    """Stand still, and so unheard, until the enemy shows."""
    if mind.memory.enemy == ABSENT:
        return change(mind, plan, State.ROAMING, Reason.NO_ENEMY_LEFT)
    if call_to_arms(mind, plan) == Reason.SAW_AN_ENEMY:
        return change(mind, plan, State.ATTACKING, Reason.SAW_AN_ENEMY)
    if mind.percept.time >= plan.until:
        return change(mind, plan, State.HUNTING, Reason.TIME_IS_UP)
    if mind.percept.time >= plan.watch_until:
        _watch_another_point(mind, plan)
    return HALT
