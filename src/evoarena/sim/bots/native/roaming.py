"""The states without an enemy: Roaming and Wandering."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import ZERO
from evoarena.sim.bots.appraisal import stack
from evoarena.sim.bots.behaviours import tour
from evoarena.sim.bots.chance import at_rate
from evoarena.sim.bots.item_goals import Wants, has_item_goal
from evoarena.sim.bots.knowledge import node_of, range_to
from evoarena.sim.bots.mind import ABSENT, FIRST_ITEM, Mind
from evoarena.sim.bots.native.appraisal import weakness
from evoarena.sim.bots.native.duties import do_duty
from evoarena.sim.bots.native.plan import Plan, Reason, State, Task, fetch
from evoarena.sim.bots.native.teamwork import mate_to_follow, mate_to_help
from evoarena.sim.bots.native.transitions import call_to_arms, change
from evoarena.sim.navigation.following import Course

_PRESSING = 25.0  # points a second; an item with less appeal gives way to following a mate


@kernel
def _join(mind: Mind, plan: Plan, mate: int, task: Task) -> Course:
    plan.task = task
    return Course(node_of(mind, mate), ZERO)


@kernel
def _is_wary(mind: Mind, plan: Plan) -> bool:
    is_weak = mind.memory.enemy != ABSENT and weakness(mind, plan, True) != Reason.UNCHANGED
    return is_weak or mind.memory.power < plan.tuning.good_weapon


@kernel
def roaming(mind: Mind, plan: Plan) -> Course:
    """Go for an item at hand, else a mate in a fight, a pressing item, a mate to follow, or any item."""
    tuning, call = plan.tuning, call_to_arms(mind, plan)
    if call != Reason.UNCHANGED:
        return change(mind, plan, State.ATTACKING, call)
    if plan.duty.task != Task.OTHER:
        return do_duty(mind, plan)
    if at_rate(mind, tuning.wander_rate):
        return change(mind, plan, State.WANDERING, Reason.RESTLESS)
    fear = tuning.fear_distance if _is_wary(mind, plan) else 0.0
    is_busy = has_item_goal(mind, Wants(INFINITY, 0.0, fear, True))
    if is_busy and range_to(mind, FIRST_ITEM + mind.memory.fetching.item) < tuning.grab_distance:
        return fetch(mind, plan)
    mate = mate_to_help(mind, plan) if stack(mind) >= tuning.attack_health else ABSENT
    if mate != ABSENT:
        return _join(mind, plan, mate, Task.HELPING)
    mate = mate_to_follow(mind, plan) if mind.memory.fetching.appeal < _PRESSING else ABSENT
    if mate != ABSENT:
        return _join(mind, plan, mate, Task.FOLLOWING)
    return fetch(mind, plan) if is_busy else change(mind, plan, State.WANDERING, Reason.NOTHING_TO_FETCH)


@kernel
def wandering(mind: Mind, plan: Plan) -> Course:
    """Tour the map in search of enemies, taking only what lies at hand."""
    call = call_to_arms(mind, plan)
    if call != Reason.UNCHANGED:
        return change(mind, plan, State.ATTACKING, call)
    if mind.percept.time >= plan.until:
        return change(mind, plan, State.ROAMING, Reason.TIME_IS_UP)
    is_at_hand = has_item_goal(mind, Wants(plan.tuning.grab_distance, 0.0, 0.0, False))
    return fetch(mind, plan) if is_at_hand else tour(mind)
