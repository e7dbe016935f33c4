"""One decision of `native`: take stock, let the states choose a course, and point the weapon."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import ZERO, Vec, flat, unit
from evoarena.sim.bots.knowledge import is_in_sight, is_startled, position_of, range_to
from evoarena.sim.bots.mind import ABSENT, Intent, Mind
from evoarena.sim.bots.native.appraisal import (
    best_enemy,
    edge_over_enemy,
    favourite_weapon,
    is_engaged,
    own_power,
    study_foes,
)
from evoarena.sim.bots.native.duties import duty_of, presses_on
from evoarena.sim.bots.native.fighting import charging, ranged_attack, retreating, tactical_move
from evoarena.sim.bots.native.footwork import is_dodging
from evoarena.sim.bots.native.hunting import hunting, stake_out, watch_the_way_in
from evoarena.sim.bots.native.plan import Plan, Reason, State, Task, by_chance, note
from evoarena.sim.bots.native.roaming import roaming, wandering
from evoarena.sim.bots.native.teamwork import watch_mates
from evoarena.sim.bots.native.transitions import attacking, change
from evoarena.sim.engine.body import SWIMMING
from evoarena.sim.engine.rulebook import NEVER
from evoarena.sim.navigation.following import HALT, Course
from evoarena.sim.navigation.graph import NOWHERE

MOST_CHANGES = 6  # in one decision

_FALLING_SPEED = 150.0  # u/s downward, which a step down does not reach
_USUAL_RANGE = 400.0  # u, for which a weapon is held ready
_FRESH_MS = 1000  # an unseen enemy is faced if it was known this lately,
_WORRYING = 800.0  # and is within so many u


@kernel
def begin_plan(mind: Mind, plan: Plan) -> None:
    """Reset the plan at the start of a life."""
    plan.enemy = plan.item_goal = ABSENT
    plan.dodge_until = plan.hunt_rests_until = 0
    for index in range(mind.percept.player_count):
        foe = plan.foes[index]
        foe.weapon, foe.wounds, foe.seen_at = ABSENT, 0, -NEVER
    change(mind, plan, State.ROAMING, Reason.SPAWNED)


@kernel
def _is_falling(mind: Mind) -> bool:
    body = mind.percept.body
    is_thrown = body.velocity.z < -_FALLING_SPEED or body.velocity.z > mind.rules.physics.jump_speed
    return is_thrown and not body.on_ground and body.water_level < SWIMMING


@kernel
def _begin_fall(mind: Mind, plan: Plan) -> None:
    """Enter Falling. It only interrupts a state, so it leaves that state's clocks running."""
    plan.before_fall, plan.state = plan.state, State.FALLING
    note(mind, plan, Reason.LOST_FOOTING)
    other = best_enemy(mind, plan, plan.enemy)
    if is_in_sight(mind, other) and by_chance(mind, plan.tuning.falling_change_chance):
        plan.enemy = other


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
    watch_mates(mind, plan)
    study_foes(mind, plan)
    if plan.state != State.FALLING and _is_falling(mind):
        _begin_fall(mind, plan)
    if plan.state != State.FALLING or not is_in_sight(mind, plan.enemy):
        plan.enemy = best_enemy(mind, plan, ABSENT)
    plan.power = own_power(mind)
    is_near = plan.enemy != ABSENT and (is_engaged(mind, plan) or range_to(mind, plan.enemy) < _USUAL_RANGE)
    plan.weapon = favourite_weapon(mind, plan, range_to(mind, plan.enemy) if is_near else _USUAL_RANGE)
    plan.edge = 0.0 if plan.enemy == ABSENT else edge_over_enemy(mind, plan)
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
    if plan.state != State.FALLING and is_dodging(mind, plan):
        plan.task = Task.DODGING
        return Course(NOWHERE, plan.dodge)
    return course


@kernel
def _way_to_look(mind: Mind, plan: Plan, course: Course) -> Vec:
    """Where to look with nobody to shoot: toward a hit or an enemy close by. Zero is along the course."""
    percept = mind.percept
    if plan.state == State.RETREATING and not plan.fights_back:
        return ZERO
    if is_startled(percept):
        return unit(flat(percept.hurt_from))
    if plan.enemy != ABSENT and percept.body.water_level < SWIMMING:
        is_fresh = percept.time - mind.memory.tracks[plan.enemy].noted_at < _FRESH_MS
        if is_fresh and range_to(mind, plan.enemy) < _WORRYING:
            return unit(flat(position_of(mind, plan.enemy) - percept.body.position))
    is_on_guard = plan.task == Task.DEFENDING and course.goal == NOWHERE
    if is_on_guard:
        watch_the_way_in(mind, plan)
    is_watching = is_on_guard or plan.state == State.STAKE_OUT
    return unit(flat(plan.watched - percept.body.position)) if is_watching else ZERO


@kernel
def _shoots(mind: Mind, plan: Plan) -> bool:
    state = plan.before_fall if plan.state == State.FALLING else plan.state
    if not is_engaged(mind, plan) or (state == State.RETREATING and not plan.fights_back):
        return False
    return range_to(mind, plan.enemy) <= plan.tuning.attack_distance


@kernel
def decide_as_native(mind: Mind, plan: Plan) -> None:
    """Make one decision, and set the intent."""
    plan.jumps = False
    _take_stock(mind, plan)
    course = _choose_course(mind, plan)
    if _shoots(mind, plan):
        mind.memory.intent = Intent(course, plan.enemy, ZERO, True, plan.weapon, plan.jumps)
    else:
        look = _way_to_look(mind, plan, course)
        mind.memory.intent = Intent(course, ABSENT, look, False, plan.weapon, plan.jumps)
    note(mind, plan, Reason.UNCHANGED)
