"""One decision of `native`: take stock, let the states choose a course, and point the weapon."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import ZERO, Vec
from evoarena.sim.bots.appraisal import best_enemy, choose_weapon, is_engaged, study_foes
from evoarena.sim.bots.chance import by_chance
from evoarena.sim.bots.footwork import is_dodging, is_falling
from evoarena.sim.bots.knowledge import is_in_sight, is_startled, range_to
from evoarena.sim.bots.mind import ABSENT, Intent, Mind
from evoarena.sim.bots.native.appraisal import edge_over_enemy
from evoarena.sim.bots.native.duties import duty_of, presses_on
from evoarena.sim.bots.native.fighting import charging, ranged_attack, retreating, tactical_move
from evoarena.sim.bots.native.hunting import hunting, stake_out
from evoarena.sim.bots.native.plan import Plan, Reason, State, Task, note
from evoarena.sim.bots.native.roaming import roaming, wandering
from evoarena.sim.bots.native.teamwork import watch_mates
from evoarena.sim.bots.native.transitions import attacking, change
from evoarena.sim.bots.native.tuning import Tuning
from evoarena.sim.bots.style import Style
from evoarena.sim.bots.watching import facing, is_enemy_close, toward_danger, way_from_their_base
from evoarena.sim.bots.weapon_choice import LOYALTY
from evoarena.sim.engine.body import SWIMMING
from evoarena.sim.navigation.following import HALT, Course
from evoarena.sim.navigation.graph import NOWHERE

MOST_CHANGES = 6  # in one decision

_WORRYING = 800.0  # u within which an unseen enemy is faced
_LONGEST_WAIT = 2.5  # s beside an item that is about to return
_TASTE_SWAY = 0.6  # the strongest liking makes missiles count fourfold


@kernel
def begin_plan(mind: Mind, plan: Plan) -> None:
    """Reset the plan at the start of a life."""
    plan.hunt_rests_until = 0
    change(mind, plan, State.ROAMING, Reason.SPAWNED)


@kernel
def _adopt_style(mind: Mind, tuning: Tuning) -> None:
    style, liking = mind.memory.style, _TASTE_SWAY * tuning.missile_liking
    style[Style.LINGER_TIME], style[Style.WATCH_RANGE] = tuning.linger_time, _WORRYING
    style[Style.TARGET_LOYALTY], style[Style.WEAPON_LOYALTY] = tuning.target_loyalty, LOYALTY
    style[Style.MISSILE_VALUE] = (1.0 + liking) / (1.0 - liking)
    style[Style.FIGHT_RANGE], style[Style.STRAFE_TIME] = tuning.preferred_range, tuning.move_time
    style[Style.JUMP_CHANCE], style[Style.DODGE_CHANCE] = tuning.jump_chance, tuning.dodge_chance
    style[Style.GOOD_WEAPON], style[Style.AT_HAND] = tuning.good_weapon, tuning.grab_distance
    style[Style.PATIENCE], style[Style.DENIAL] = _LONGEST_WAIT, 0.0
    style[Style.SHARING_RANGE], style[Style.SHARING_GAP] = tuning.share_distance, tuning.share_health_gap


@kernel
def _begin_fall(mind: Mind, plan: Plan) -> None:
    """Enter Falling. It only interrupts a state, so it leaves that state's clocks running."""
    plan.before_fall, plan.state = plan.state, State.FALLING
    note(mind, plan, Reason.LOST_FOOTING)
    other = best_enemy(mind, mind.memory.enemy)
    if is_in_sight(mind, other) and by_chance(mind, plan.tuning.falling_change_chance):
        mind.memory.enemy = other


@kernel
def _falling(mind: Mind, plan: Plan) -> Course:
    """Keep to the course, as the landing may depend on it."""
    body = mind.percept.body
    if body.on_ground or body.water_level >= SWIMMING:
        plan.state = plan.before_fall
        note(mind, plan, Reason.LANDED)
    return mind.memory.intent.course


@kernel
def _take_stock(mind: Mind, plan: Plan) -> None:
    _adopt_style(mind, plan.tuning)
    watch_mates(mind)
    study_foes(mind)
    if plan.state != State.FALLING and is_falling(mind):
        _begin_fall(mind, plan)
    if plan.state != State.FALLING or not is_in_sight(mind, mind.memory.enemy):
        mind.memory.enemy = best_enemy(mind, ABSENT)
    choose_weapon(mind)
    plan.edge = 0.0 if mind.memory.enemy == ABSENT else edge_over_enemy(mind, plan)
    plan.duty = duty_of(mind)
    if presses_on(mind, plan) and plan.state != State.ROAMING and plan.state != State.FALLING:
        change(mind, plan, State.ROAMING, Reason.A_FLAG_COMES_FIRST)


@kernel
def _run_state(mind: Mind, plan: Plan) -> Course:
    state = plan.state
    if state == State.ROAMING:
        return roaming(mind, plan)
    if state == State.WANDERING:
        return wandering(mind, plan)
    if state == State.ATTACKING:
        return attacking(mind, plan)
    if state == State.CHARGING:
        return charging(mind, plan)
    if state == State.RANGED_ATTACK:
        return ranged_attack(mind, plan)
    if state == State.TACTICAL_MOVE:
        return tactical_move(mind, plan)
    if state == State.HUNTING:
        return hunting(mind, plan)
    if state == State.STAKE_OUT:
        return stake_out(mind, plan)
    return retreating(mind, plan) if state == State.RETREATING else _falling(mind, plan)


@kernel
def _choose_course(mind: Mind, plan: Plan) -> Course:
    """Run the states until one gives a course. Handing over to another does not cost a decision."""
    course, plan.task = HALT, Task.OTHER
    for _ in range(MOST_CHANGES):
        state = plan.state
        course = _run_state(mind, plan)
        if plan.state == state:
            break
    plan.task = Task.STRAFING if mind.memory.footwork.strafes else plan.task
    if plan.state != State.FALLING and is_dodging(mind):
        plan.task = Task.DODGING
        return Course(NOWHERE, mind.memory.footwork.dodge)
    return course


@kernel
def _way_to_look(mind: Mind, plan: Plan, course: Course) -> Vec:
    """Where to look with nobody to shoot: toward a hit or an enemy close by. Zero is along the course."""
    if plan.state == State.RETREATING and not plan.fights_back:
        return ZERO
    if is_startled(mind.percept) or is_enemy_close(mind):
        return toward_danger(mind)
    is_on_guard = plan.task == Task.DEFENDING and course.goal == NOWHERE
    if is_on_guard:
        plan.watched = way_from_their_base(mind, plan.tuning.watch_distance)
    return facing(mind, plan.watched) if is_on_guard or plan.state == State.STAKE_OUT else ZERO


@kernel
def _shoots(mind: Mind, plan: Plan) -> bool:
    state = plan.before_fall if plan.state == State.FALLING else plan.state
    if not is_engaged(mind) or (state == State.RETREATING and not plan.fights_back):
        return False
    return range_to(mind, mind.memory.enemy) <= plan.tuning.attack_distance


@kernel
def decide_as_native(mind: Mind, plan: Plan) -> None:
    """Make one decision, and set the intent."""
    memory = mind.memory
    memory.footwork.jumps = memory.footwork.strafes = False
    _take_stock(mind, plan)
    course = _choose_course(mind, plan)
    if _shoots(mind, plan):
        memory.intent = Intent(course, memory.enemy, ZERO, True, memory.weapon, memory.footwork.jumps)
    else:
        look = _way_to_look(mind, plan, course)
        memory.intent = Intent(course, ABSENT, look, False, memory.weapon, memory.footwork.jumps)
    note(mind, plan, Reason.UNCHANGED)
