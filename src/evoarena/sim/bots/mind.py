"""All that a brain is given: a percept, its own memory, the graph and the rules."""

import enum
from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import SHARED, Array, Int32, Record, Value
from evoarena.compiled.rng import Rng
from evoarena.compiled.vectors import ZERO, Vec
from evoarena.sim.bots.skill import Reflexes
from evoarena.sim.bots.style import STYLE_SIZE
from evoarena.sim.engine.body import Body, Inventory, MoverView
from evoarena.sim.engine.rulebook import MAX_ITEMS, MAX_MOVERS, MAX_PLAYERS, FlagState, Rulebook
from evoarena.sim.navigation.following import Course, Follower
from evoarena.sim.navigation.graph import KIND_COUNT, MOST_IN_SIGHT
from evoarena.sim.navigation.routes import Routes
from evoarena.sim.rules.schema import MAX_WEAPONS
from evoarena.trees import MAX_NODES

DECISION_MS = 100  # between a brain's decisions
FARTHEST_THREAT = 2.0  # s; a missile that needs longer is no threat yet
RAY_COUNT = 3  # 45 degrees to the left, straight ahead, and 45 degrees to the right
RAY_LENGTH = 1000.0  # u

# Things share one numbering: players, items, the red and the blue flag, and the graph's places.
ABSENT = -1
FIRST_ITEM = MAX_PLAYERS
FIRST_FLAG = FIRST_ITEM + MAX_ITEMS
FIRST_PLACE = FIRST_FLAG + 2


class Contact(Record):
    """Another player, as far as eyes, ears and the score board tell."""

    is_enemy: bool
    alive: bool
    seen: bool
    is_shielded: bool  # seen through glass or a grate, which would stop a shot
    heard: bool
    position: Vec  # exact if seen, rough if only heard
    velocity: Vec  # if seen
    whereabouts: int  # the item that the team display shows a mate to be nearest to; ABSENT between updates

    # For brains that ask for more.
    is_firing: bool  # if seen or heard
    look: Vec  # if seen
    weapon: int  # if seen, or a mate
    health: int  # these two of a mate, as the team display shows them
    armour: int


class Threat(Value):
    """The missile in view that will soonest pass close by."""

    is_seen: bool
    weapon: int
    launched_at: int
    seconds_left: float
    position: Vec
    velocity: Vec


class MateReport(Value):
    """What a mate has reported over the radio."""

    is_sent: bool
    time: int
    position: Vec
    enemy: int  # that it saw, or ABSENT
    enemy_position: Vec
    claim: int  # the item that it was fetching, or ABSENT
    item: int  # that it last saw being taken, or ABSENT
    item_back_at: int


NO_THREAT = Threat(False, 0, 0, 0.0, ZERO, ZERO)
NO_REPORT = MateReport(False, 0, ZERO, ABSENT, ZERO, ABSENT, ABSENT, 0)


class Glimpse(Value):
    """An item's spot that is in view."""

    item: Int32
    is_there: bool


class FlagView(Value):
    state: FlagState
    changed_at: int
    carrier: int  # or ABSENT
    seen: bool
    position: Vec  # if seen
    is_stand_seen: bool


class Percept(Record):
    body: Annotated[Body, SHARED]  # these two and the movers are fresh at every tick, the rest at a decision
    inventory: Annotated[Inventory, SHARED]
    movers: Annotated[Array[MoverView], MAX_MOVERS]  # those at rest, and those close by
    idle_movers: int  # bits for those that were at rest, with none underfoot, when they were last looked at
    time: int  # ms
    node: int  # of the graph, where the bot is
    hurt_at: int
    hurt_from: Vec  # a direction; zero if the map did it
    seat: int
    team: int
    rank: int  # among the seats of its team, from 0
    team_size: int
    flags: Annotated[Array[FlagView], 2]  # in capture the flag
    player_count: int
    players: Annotated[Array[Contact], MAX_PLAYERS]
    glimpse_count: int
    glimpses: Annotated[Array[Glimpse], MOST_IN_SIGHT]
    rays: Annotated[Array[float], RAY_COUNT]  # the free distance at waist height, if asked for or dodging

    # For brains that ask for more.
    damage_dealt: int  # so far; the game sounds each hit
    picked_up_at: int
    lead: int  # of its side, by the score board
    left_ms: int  # of the match
    threat: Threat
    reports: Annotated[Array[MateReport], MAX_PLAYERS]  # the one just heard from each mate


class Action(enum.IntEnum):
    STAY = 0
    WANDER = 1
    GO_TO = 2
    RUN_AWAY = 3
    TURN_LEFT = 4
    ATTACK = 5
    HOLD = 6
    FETCH = 7  # these three only by rule lists
    FIGHT = 8
    TAKE_COVER = 9


class Behaviour(Value):
    action: Action
    target: int  # a thing
    suitability: float
    weapon: Int32  # to attack with while it is loaded, or ABSENT
    distance: Int32  # u to attack from, or 0 for the weapon's best


@kernel
def doing(action: Action, target: int, suitability: float) -> Behaviour:
    return Behaviour(action, target, suitability, ABSENT, 0)


class Intent(Value):
    """What a brain asks of the motor."""

    course: Course
    aim_at: int  # a player, or ABSENT
    look: Vec  # the way to turn when not aiming; zero to look along the course
    fire: bool
    weapon: int
    jump: bool


class Lane(Value):
    """A straight stretch to dodge along."""

    start: Vec
    ahead: Vec  # level, and of length 1
    goal: Vec  # where the bot is bound, which need not lie on it
    missile: int  # when the one that it was taken for was launched


class Track(Record):
    """What is remembered of another player."""

    known_until: int
    noted_at: int
    position: Vec
    velocity: Vec


class Belief(Record):
    """What is remembered of an item."""

    back_at: int
    in_sight_at: int
    tour: int  # the last tour that called here


class FlagBelief(Record):
    changed_at: int  # of the last change of state that the bot has taken in
    position: Vec  # its best guess
    is_located: bool  # whether that is more than a guess


class Foe(Record):
    """What has been learnt of an enemy in its present life."""

    weapon: int  # last seen in its hands, or ABSENT
    wounds: int
    seen_at: int


class Fetching(Record):
    """The choice of an item by its worth."""

    item: int  # or ABSENT
    appeal: float  # its worth for each second that fetching it takes
    back_at: int  # as believed when it was chosen
    rethink_at: int


class Footwork(Record):
    move_until: int
    side: float  # of the present move: 1 to the left, -1 to the right, 0 for neither
    strafes: bool  # these two at this decision
    jumps: bool
    dodged: int  # the launch time of the last missile considered
    dodge: Vec
    dodge_until: int


class NodeState(Record):
    """The state of one node of a tree. A number is kept as a suitability, and a thing as a target."""

    value: Behaviour
    until: int


class Memory(Record):
    rng: Rng
    tracks: Annotated[Array[Track], MAX_PLAYERS]
    beliefs: Annotated[Array[Belief], MAX_ITEMS]
    flags: Annotated[Array[FlagBelief], 2]
    spawned_at: int
    taken_item: int  # that it last saw being taken, or ABSENT
    calls_end: Annotated[Array[int], MAX_PLAYERS]  # until when each mate's call for help holds
    health: int  # at the last decision
    pain: int
    tour: int
    tour_goal: int  # a node
    item_goal: int  # the thing that `hunter` is after
    item_goal_rank: int  # how pressing that is
    strafe_side: float
    strafe_until: int
    behaviour: Behaviour
    intent: Intent
    follower: Follower
    is_dodging: bool  # and so running in the direction of `dodge`, whatever the intent's course
    dodge: Vec
    lane: Lane
    leapt_at: int  # when the last leap that `human` could misjudge began
    aim_error: Vec  # sideways and upward, in standard deviations
    nodes: Annotated[Array[NodeState], MAX_NODES]

    # For `native` and rule lists.
    style: Annotated[Array[float], STYLE_SIZE]
    enemy: int  # whom it fights, or ABSENT
    foes: Annotated[Array[Foe], MAX_PLAYERS]
    damage_dealt: int  # at the last decision
    weapon: int  # the best for now
    power: float  # of the best loaded weapon
    fetching: Fetching
    footwork: Footwork
    cover: int  # a node that is hidden from the enemy, or NOWHERE
    cover_sought_at: int
    acting_rules: int  # a bit for each that decided something


class WeaponTable(Record):
    """What each weapon is worth at each range."""

    worth: Array[float]
    best_range: Array[float]
    power: Array[float]  # over the usual ranges, where the best weapon on the map has 1
    available: int  # a bit for each that a player can have on the map


class Quirks(Record):
    """How one player differs from the plain bot, for which all of these are 0."""

    are_drawn: bool  # it is a person, who wanders anywhere and not from item to item
    liking: Annotated[Array[float], MAX_WEAPONS]  # the share by which a weapon is worth more to it
    greed: Annotated[Array[float], KIND_COUNT]  # the same for a kind of item
    hoarding: float  # the least worth of an item, but for a weapon that it has
    forgetfulness: float  # the share of an item's worth that is lost unless it was seen lately
    reluctance: float  # the same, for an item that takes a swim or a switch
    action_seeking: float  # the chance that it wanders to where it last met somebody
    gathering_ms: int  # after a spawn, before it minds the flags
    slip_rate: float  # for each second of a fight
    misjudged_leaps: float  # a chance


class Mind(Record):
    percept: Percept
    memory: Memory
    routes: Annotated[Routes, SHARED]
    rules: Annotated[Rulebook, SHARED]
    weapon_table: Annotated[WeaponTable, SHARED]
    reflexes: Reflexes
    quirks: Quirks
    strafes: bool
    rewind_ms: int  # by which a real server turns the others back, to judge a shot that hits at once
