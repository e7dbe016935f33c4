"""What `native` keeps between decisions: its state, why it is in it, and what it is after."""

import enum

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Array, Record, Value
from evoarena.compiled.vectors import Vec
from evoarena.sim.bots.item_goals import way_to_item
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.native.tuning import Tuning
from evoarena.sim.navigation.following import Course


class State(enum.IntEnum):
    ROAMING = 0
    WANDERING = 1
    ATTACKING = 2  # only chooses the next state, within the same decision
    CHARGING = 3
    RANGED_ATTACK = 4
    TACTICAL_MOVE = 5
    HUNTING = 6
    STAKE_OUT = 7
    RETREATING = 8
    FALLING = 9


class Reason(enum.IntEnum):
    """Why the state changed. The names are shown to users as words."""

    UNCHANGED = 0
    SPAWNED = 1
    SAW_AN_ENEMY = 2
    KNOWS_OF_AN_ENEMY = 3
    NO_ENEMY_LEFT = 4
    ENEMY_TOO_FAR = 5
    LOST_SIGHT = 6
    OUT_OF_AMMUNITION = 7
    LOW_ON_HEALTH = 8
    OUTMATCHED = 9
    NEEDS_A_BETTER_WEAPON = 10
    FIT_TO_FIGHT_AGAIN = 11
    GOT_AWAY = 12
    IN_RANGE = 13
    OUT_OF_RANGE = 14
    GOOD_FOR_A_LONG_SHOT = 15
    WEAPON_NEEDS_CONTACT = 16
    ENEMY_IS_WEAKER = 17
    ENEMY_BACKS_AWAY = 18
    CAUGHT_UP = 19
    CHOSE_TO_HOLD = 20
    TIME_IS_UP = 21
    NEAR_THE_HIDING_PLACE = 22
    NOTHING_TO_FETCH = 23
    RESTLESS = 24
    LOST_FOOTING = 25
    LANDED = 26
    TRAIL_ENDS = 27
    A_FLAG_COMES_FIRST = 28


class Task(enum.IntEnum):
    """What the bot is moving for, within its state."""

    OTHER = 0
    FETCHING = 1
    HELPING = 2
    FOLLOWING = 3
    STRAFING = 4
    DODGING = 5
    RAIDING = 6  # these five in capture the flag
    CARRYING = 7
    DEFENDING = 8
    ESCORTING = 9
    RECOVERING = 10


class Duty(Value):
    task: Task  # OTHER in modes without flags
    goal: int  # a thing
    is_urgent: bool  # the bot stops for no item and no enemy


class Moment(Value):
    """An entry of the state log: a change of state, or else how a decision ended."""

    time: int
    state: State
    reason: Reason
    task: Task


class Plan(Record):
    tuning: Tuning
    state: State
    until: int  # when a state that lasts a limited time ends
    before_fall: State
    task: Task
    duty: Duty

    edge: float  # over the enemy: 0 is even, and 1 or -1 a sure thing

    hunt_ends: int
    hunt_rests_until: int
    has_staked_out: bool  # in this hunt
    watched: Vec
    watch_until: int
    watches_enemy: bool

    fights_back: bool
    resolve_until: int
    sidesteps_until: int

    state_log: Array[Moment]  # as many entries as it has room for
    state_log_length: int


@kernel
def note(mind: Mind, plan: Plan, reason: Reason) -> None:
    """Add an entry to the state log, if the match keeps one."""
    if plan.state_log_length < len(plan.state_log):
        plan.state_log[plan.state_log_length] = Moment(mind.percept.time, plan.state, reason, plan.task)
        plan.state_log_length += 1


@kernel
def fetch(mind: Mind, plan: Plan) -> Course:
    plan.task = Task.FETCHING
    return way_to_item(mind)
