"""What `native` does in capture the flag: raid, defend, escort, recover, or bring the flag home."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import distance
from evoarena.sim.bots.footwork import approach
from evoarena.sim.bots.item_goals import Wants, has_item_goal
from evoarena.sim.bots.knowledge import carries_a_flag, has_defenders_role, position_of, range_to
from evoarena.sim.bots.mind import ABSENT, FIRST_FLAG, FIRST_ITEM, FIRST_PLACE, Mind
from evoarena.sim.bots.native.plan import Duty, Plan, Task, fetch
from evoarena.sim.engine.rulebook import FlagState
from evoarena.sim.navigation.following import Course

_NO_DUTY = Duty(Task.OTHER, ABSENT, False)
_IN_GRASP = 600.0  # u from a flag, within which a bot runs for it under fire
_POST = 900.0  # u from its base that a defender goes for an item or after an enemy
_AT_POST = 120.0  # u from its base at which a defender stops
_BESIDE_CARRIER = 250.0  # u from the carrier at which an escort stops
_ARMING_DETOUR = 1200.0  # u that a bot without a good weapon goes for an item
_DETOUR = 450.0  # u that any other does
_WORTH_A_DETOUR = 20.0  # points of health that such an item must be worth


@kernel
def _toward_flag(mind: Mind, task: Task, team: int) -> Duty:
    """The duty to go for a flag. It is urgent if the flag lies close by."""
    is_lying = mind.percept.flags[team].state != FlagState.HELD and mind.memory.flags[team].is_located
    return Duty(task, FIRST_FLAG + team, is_lying and range_to(mind, FIRST_FLAG + team) < _IN_GRASP)


@kernel
def _carrier_s_duty(mind: Mind, own: int) -> Duty:
    """The duty of a flag's carrier. It cannot capture while its own flag is away, which mates fetch."""
    is_home = mind.percept.flags[own].state == FlagState.HOME
    recovery = _toward_flag(mind, Task.RECOVERING, own)
    if not is_home and (mind.percept.team_size == 1 or recovery.is_urgent):
        return recovery
    is_back = range_to(mind, FIRST_PLACE + own) < _POST
    task = Task.DEFENDING if is_back and not is_home else Task.CARRYING
    return Duty(task, FIRST_PLACE + own, is_home or not is_back)


@kernel
def _duty_by_flags(mind: Mind) -> Duty:
    """What the flags call for."""
    percept = mind.percept
    own, other, is_defender = percept.team, 1 - percept.team, has_defenders_role(mind)
    if carries_a_flag(mind, percept.seat):
        return _carrier_s_duty(mind, own)
    is_ours, raid = percept.flags[other].state == FlagState.HELD, _toward_flag(mind, Task.RAIDING, other)
    if percept.flags[own].state != FlagState.HOME:
        # Taking their flag stops a capture as well as recovering ours does.
        is_nearer = range_to(mind, FIRST_FLAG + own) < range_to(mind, FIRST_FLAG + other)
        return _toward_flag(mind, Task.RECOVERING, own) if is_ours or is_nearer else raid
    if is_defender and not raid.is_urgent:
        return Duty(Task.DEFENDING, FIRST_PLACE + own, False)
    return Duty(Task.ESCORTING, FIRST_FLAG + other, False) if is_ours else raid


@kernel
def duty_of(mind: Mind) -> Duty:
    """What the bot should do for the flags now. One that is still gathering items heeds only the urgent."""
    if not mind.rules.has_flags:
        return _NO_DUTY
    duty, is_gathering = (
        _duty_by_flags(mind),
        mind.percept.time - mind.memory.spawned_at < mind.quirks.gathering_ms,
    )
    return (
        _NO_DUTY if is_gathering and not (duty.is_urgent or carries_a_flag(mind, mind.percept.seat)) else duty
    )


@kernel
def presses_on(mind: Mind, plan: Plan) -> bool:
    """Whether to shoot on the run. Only a defender stops to fight, and anyone who meets the carrier."""
    is_under_way = plan.duty.task != Task.OTHER and plan.duty.task != Task.DEFENDING
    return plan.duty.is_urgent or (is_under_way and not carries_a_flag(mind, mind.memory.enemy))


@kernel
def allows_a_hunt(mind: Mind, plan: Plan) -> bool:
    """Whether the duty allows hunting the enemy: only a carrier, or an intruder at a defender's post."""
    if plan.duty.task == Task.OTHER or carries_a_flag(mind, mind.memory.enemy):
        return True
    is_intruder = distance(position_of(mind, mind.memory.enemy), position_of(mind, plan.duty.goal)) < _POST
    return plan.duty.task == Task.DEFENDING and is_intruder and not carries_a_flag(mind, mind.percept.seat)


@kernel
def _has_time_for_an_item(mind: Mind, plan: Plan) -> bool:
    duty = plan.duty
    if duty.is_urgent:
        return False
    if duty.task == Task.DEFENDING:
        if not has_item_goal(mind, Wants(2 * _POST, 0.0, 0.0, False)):
            return False
        return (
            distance(position_of(mind, FIRST_ITEM + mind.memory.fetching.item), position_of(mind, duty.goal))
            < _POST
        )
    detour = _ARMING_DETOUR if mind.memory.power < plan.tuning.good_weapon else _DETOUR
    return has_item_goal(mind, Wants(detour, _WORTH_A_DETOUR, 0.0, False))


@kernel
def do_duty(mind: Mind, plan: Plan) -> Course:
    duty = plan.duty
    if _has_time_for_an_item(mind, plan):
        return fetch(mind, plan)
    plan.task = duty.task
    beside = (
        _AT_POST if duty.task == Task.DEFENDING else _BESIDE_CARRIER if duty.task == Task.ESCORTING else 0.0
    )
    return approach(mind, duty.goal, beside)
