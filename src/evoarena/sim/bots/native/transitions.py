"""Changing state, and the choice among the ways to meet an enemy."""

from evoarena.compiled.kernels import kernel
from evoarena.sim.bots.appraisal import is_engaged
from evoarena.sim.bots.chance import after
from evoarena.sim.bots.footwork import needs_contact
from evoarena.sim.bots.knowledge import range_to
from evoarena.sim.bots.mind import ABSENT, Mind
from evoarena.sim.bots.native.appraisal import weakness
from evoarena.sim.bots.native.duties import allows_a_hunt, presses_on
from evoarena.sim.bots.native.plan import Plan, Reason, State, note
from evoarena.sim.bots.weapon_choice import weapon_worth
from evoarena.sim.navigation.following import HALT, Course

_STILL_USEFUL = 0.5  # of its worth at its best range, which a weapon must keep for a long shot
_WANDER_SECONDS = 4.0  # before a wandering bot looks for items again
_HOLD_SECONDS = 1.0  # of shooting from one distance
_STAKE_OUT_SECONDS = 2.5  # of lying in wait


@kernel
def _duration(plan: Plan, state: State) -> float:
    if state == State.CHARGING:
        return plan.tuning.charge_time
    if state == State.WANDERING:
        return _WANDER_SECONDS
    return _STAKE_OUT_SECONDS if state == State.STAKE_OUT else _HOLD_SECONDS


@kernel
def change(mind: Mind, plan: Plan, state: State, reason: Reason) -> Course:
    """Enter a state. The course that it returns is a placeholder, as the new state decides at once."""
    plan.state, plan.until, mind.memory.fetching.rethink_at = state, after(mind, _duration(plan, state)), 0
    note(mind, plan, reason)
    return HALT


@kernel
def call_to_arms(mind: Mind, plan: Plan) -> Reason:
    """Why the enemy needs the bot's attention; UNCHANGED if it does not."""
    if mind.memory.enemy == ABSENT or presses_on(mind, plan):
        return Reason.UNCHANGED
    distance, tuning = range_to(mind, mind.memory.enemy), plan.tuning
    if is_engaged(mind):
        return Reason.SAW_AN_ENEMY if distance <= tuning.attack_distance else Reason.UNCHANGED
    is_ready = mind.memory.power >= tuning.good_weapon and weakness(mind, plan, True) == Reason.UNCHANGED
    hunts = is_ready and distance <= tuning.hunt_distance and mind.percept.time >= plan.hunt_rests_until
    return Reason.KNOWS_OF_AN_ENEMY if hunts and allows_a_hunt(mind, plan) else Reason.UNCHANGED


@kernel
def end_of_fight(mind: Mind, plan: Plan) -> Reason:
    """Why a fight cannot go on as it is; UNCHANGED if it can."""
    if mind.memory.enemy == ABSENT:
        return Reason.NO_ENEMY_LEFT
    if not is_engaged(mind):
        return Reason.LOST_SIGHT
    if range_to(mind, mind.memory.enemy) > plan.tuning.attack_distance:
        return Reason.ENEMY_TOO_FAR
    return weakness(mind, plan, False)


@kernel
def state_for_range(mind: Mind, plan: Plan) -> tuple[State, Reason]:
    """The state in which to fight an enemy in sight at its present distance, and why."""
    distance, best_range = range_to(mind, mind.memory.enemy), mind.weapon_table.best_range[mind.memory.weapon]
    if needs_contact(mind):
        return State.CHARGING, Reason.WEAPON_NEEDS_CONTACT
    if distance > plan.tuning.tactical_distance:
        at_best = weapon_worth(mind, mind.memory.weapon, best_range)
        if weapon_worth(mind, mind.memory.weapon, distance) >= _STILL_USEFUL * at_best:
            return State.RANGED_ATTACK, Reason.GOOD_FOR_A_LONG_SHOT
    if distance > best_range + plan.tuning.close_in_distance:
        return State.HUNTING, Reason.OUT_OF_RANGE
    return State.TACTICAL_MOVE, Reason.IN_RANGE


@kernel
def _reason_to_let_go(mind: Mind, plan: Plan) -> Reason:
    if mind.memory.enemy == ABSENT:
        return Reason.NO_ENEMY_LEFT
    if is_engaged(mind) or range_to(mind, mind.memory.enemy) > plan.tuning.hunt_distance:
        return Reason.ENEMY_TOO_FAR
    if mind.memory.power < plan.tuning.good_weapon:
        return Reason.NEEDS_A_BETTER_WEAPON
    weak = weakness(mind, plan, True)
    return Reason.LOST_SIGHT if weak == Reason.UNCHANGED else weak


@kernel
def attacking(mind: Mind, plan: Plan) -> Course:
    if call_to_arms(mind, plan) == Reason.UNCHANGED:
        return change(mind, plan, State.ROAMING, _reason_to_let_go(mind, plan))
    weak = weakness(mind, plan, False)
    if weak != Reason.UNCHANGED:
        return change(mind, plan, State.RETREATING, weak)
    plan.hunt_ends, plan.has_staked_out = after(mind, plan.tuning.hunt_time), False
    if not is_engaged(mind):
        return change(mind, plan, State.HUNTING, Reason.KNOWS_OF_AN_ENEMY)
    state, reason = state_for_range(mind, plan)
    return change(mind, plan, state, reason)
