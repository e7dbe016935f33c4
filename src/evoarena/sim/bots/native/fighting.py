"""The states with an enemy in sight: TacticalMove, Charging, RangedAttack and Retreating."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp
from evoarena.compiled.vectors import ZERO, dot
from evoarena.sim.bots.appraisal import is_engaged
from evoarena.sim.bots.chance import after, at_rate, by_chance
from evoarena.sim.bots.footwork import (
    back_away,
    begin_move,
    is_move_over,
    move,
    needs_contact,
    strafe,
    toward_enemy,
    urge_to_close,
)
from evoarena.sim.bots.item_goals import Wants, has_item_goal
from evoarena.sim.bots.knowledge import is_in_sight, node_of, range_to
from evoarena.sim.bots.mind import ABSENT, Mind
from evoarena.sim.bots.native.appraisal import weakness
from evoarena.sim.bots.native.plan import Plan, Reason, State, fetch
from evoarena.sim.bots.native.transitions import change, end_of_fight, state_for_range
from evoarena.sim.navigation.following import Course

_CLEAR_EDGE = 0.3  # from which an enemy is weak enough to charge
_BACKING_AWAY = 0.5  # of full speed
_FIGHT_DETOUR = 350.0  # u that a fighting bot goes for an item
_ARM_S_LENGTH = 120.0  # u at which a charge has arrived, unless the weapon's splash needs more room
_SIDESTEP_SECONDS = 0.4  # of one weave in a retreat
_SHAKEN_OFF_MS = 1500  # out of sight, after which a retreat ends


@kernel
def _has_caught_up(mind: Mind, plan: Plan) -> bool:
    room = max(_ARM_S_LENGTH, 1.5 * mind.rules.weapons[mind.memory.weapon].splash_radius)
    return not needs_contact(mind) and range_to(mind, mind.memory.enemy) < room


@kernel
def _reason_to_charge(mind: Mind, plan: Plan) -> Reason:
    if _has_caught_up(mind, plan):
        return Reason.UNCHANGED
    if plan.edge > _CLEAR_EDGE and at_rate(mind, plan.tuning.charge_rate):
        return Reason.ENEMY_IS_WEAKER
    receding = dot(mind.memory.tracks[mind.memory.enemy].velocity, toward_enemy(mind))
    if receding > _BACKING_AWAY * mind.rules.physics.speed and at_rate(mind, plan.tuning.chase_rate):
        return Reason.ENEMY_BACKS_AWAY
    return Reason.UNCHANGED


@kernel
def tactical_move(mind: Mind, plan: Plan) -> Course:
    """Circle the enemy at the preferred range, and snatch what lies near."""
    tuning, reason = plan.tuning, end_of_fight(mind, plan)
    if reason != Reason.UNCHANGED:
        return change(mind, plan, State.ATTACKING, reason)
    if is_move_over(mind):
        state, reason = state_for_range(mind, plan)
        if state != State.TACTICAL_MOVE:
            return change(mind, plan, state, reason)
        begin_move(mind, mind.memory.follower.is_blocked or by_chance(mind, tuning.strafe_chance))
    reason = _reason_to_charge(mind, plan)
    if reason != Reason.UNCHANGED:
        return change(mind, plan, State.CHARGING, reason)
    if at_rate(mind, tuning.hold_rate):
        return change(mind, plan, State.RANGED_ATTACK, Reason.CHOSE_TO_HOLD)
    if has_item_goal(mind, Wants(_FIGHT_DETOUR, tuning.fight_item_worth, 0.0, False)):
        return fetch(mind, plan)
    return move(mind, urge_to_close(mind) + tuning.aggression * clamp(0.5 + plan.edge, 0.0, 1.0))


@kernel
def charging(mind: Mind, plan: Plan) -> Course:
    """Run at the enemy, shooting."""
    reason = end_of_fight(mind, plan)
    if reason != Reason.UNCHANGED:
        return change(mind, plan, State.ATTACKING, reason)
    if _has_caught_up(mind, plan):
        return change(mind, plan, State.TACTICAL_MOVE, Reason.CAUGHT_UP)
    if mind.percept.time >= plan.until:
        return change(mind, plan, State.ATTACKING, Reason.TIME_IS_UP)
    if not needs_contact(mind) and at_rate(mind, plan.tuning.charge_stop_rate):
        return change(mind, plan, State.RANGED_ATTACK, Reason.CHOSE_TO_HOLD)
    return Course(node_of(mind, mind.memory.enemy), ZERO)


@kernel
def ranged_attack(mind: Mind, plan: Plan) -> Course:
    """Shoot from the present distance."""
    reason = end_of_fight(mind, plan)
    if reason != Reason.UNCHANGED:
        return change(mind, plan, State.ATTACKING, reason)
    if mind.percept.time >= plan.until:
        return change(mind, plan, State.ATTACKING, Reason.TIME_IS_UP)
    return strafe(mind, 0.0)


@kernel
def _has_got_away(mind: Mind, plan: Plan) -> bool:
    hidden_ms = mind.percept.time - mind.memory.foes[mind.memory.enemy].seen_at
    return hidden_ms > _SHAKEN_OFF_MS and not is_engaged(mind)


@kernel
def retreating(mind: Mind, plan: Plan) -> Course:
    """Make for an item away from the enemy, or else just away. A cornered bot stands its ground."""
    tuning, time = plan.tuning, mind.percept.time
    if mind.memory.enemy == ABSENT:
        return change(mind, plan, State.ROAMING, Reason.NO_ENEMY_LEFT)
    if _has_got_away(mind, plan):
        return change(mind, plan, State.ROAMING, Reason.GOT_AWAY)
    if weakness(mind, plan, True) == Reason.UNCHANGED:
        return change(mind, plan, State.ATTACKING, Reason.FIT_TO_FIGHT_AGAIN)
    if time >= plan.resolve_until:
        plan.fights_back, plan.resolve_until = by_chance(mind, tuning.fight_back_chance), after(mind, 1.0)
    weaves = is_in_sight(mind, mind.memory.enemy) and at_rate(mind, tuning.retreat_dodge_rate)
    if weaves or mind.memory.follower.is_blocked:
        plan.sidesteps_until = after(mind, _SIDESTEP_SECONDS)
    if time < plan.sidesteps_until:
        return strafe(mind, 0.0)
    if has_item_goal(mind, Wants(tuning.retreat_detour, 0.0, tuning.fear_distance, False)):
        return fetch(mind, plan)
    return back_away(mind)
