"""A map as kernels read it, and the scene: the arena with all that moves in it."""

import enum
from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import SHARED, Array, Byte, Int32, Record, Value
from evoarena.compiled.rng import Rng
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.body import Body
from evoarena.sim.engine.rulebook import MAX_MOVERS, MAX_PLAYERS, Physics

MAX_TRIGGERS = 512
MAX_EFFECTS = 4096
MAX_PENDING = 128  # effects that wait for their time
MOST_NEARBY = 1024  # shapes in a vicinity
MAX_STOPS = 60  # of one train
ITEM_HALF_SIZE = Vec(15.0, 15.0, 15.0)
LONGEST_ITEM_FALL = 4096.0  # u


class Side(Value):
    normal: Vec
    distance: float
    surface: int


class Shape(Record):
    """A convex solid or liquid: a brush, or a triangle given a little thickness.

    Its first six sides are those of its box. The seventh of a one-sided triangle is its front.
    """

    low: Vec
    high: Vec
    first_side: Int32
    end_side: Int32
    contents: Int32
    model: Int32


class Bundle(Record):
    """A range of small shapes that lie together, and their bounds."""

    low: Vec
    high: Vec
    first: Int32
    end: Int32


class Grid(Record):
    """For each cubic cell, the shapes, triggers or items that something in the cell can touch."""

    origin: Vec
    far_corner: Vec
    cell_size: float
    cells_per_unit: float
    slack: float  # a cell also serves centres this far outside it, so a short sweep needs only one
    columns: int
    rows: int
    layers: int
    starts: Array[Int32]  # cell c holds listed[starts[c] : starts[c + 1]], in one order for all cells
    listed: Array[Int32]  # a bundle of shapes as its number with all bits flipped


class Model(Value):
    """The shapes of one entity."""

    index: int
    first_shape: int
    end_shape: int
    low: Vec
    high: Vec


class EffectKind(enum.IntEnum):
    START_MOVER = 0
    TOGGLE_TRIGGER = 1
    PUSH = 2
    TELEPORT = 3
    KILL = 4
    GIVE = 5
    REVEAL = 6  # an item
    STRIP = 7  # of powerups and flags


class Effect(Value):
    kind: EffectKind
    index: int  # of the mover, trigger, item type or item
    amount: int
    vector: Vec  # a velocity or a destination
    look: Vec
    delay_ms: int
    team: int  # that it answers to, or NOBODY for all
    luck_from: float  # it happens if a draw from 0 to 1 lies between these
    luck_to: float


class Wire(Value):
    """The range of the arena's effects that something fires."""

    first: int
    end: int


class MoverKind(enum.IntEnum):
    LIFT = 0
    DOOR = 1
    BUTTON = 2
    BOBBING = 3
    TRAIN = 4


class Stop(Value):
    """An end or a corner of a mover's way. The times are within the round of one that never rests."""

    offset: Vec
    arrives_ms: int
    leaves_ms: int


class Mover(Record):
    kind: MoverKind
    model: Model  # at its first stop
    low: Vec  # of all that it sweeps
    high: Vec
    travel: Vec  # to its second stop
    speed: float
    wait_ms: int  # there
    first_stop: int
    end_stop: int
    period_ms: int  # 0 unless it never rests
    phase_ms: int
    leader: int  # the first leaf of its door, or itself
    has_field: bool  # a player in this box starts it
    field_low: Vec
    field_high: Vec
    answers_shots: bool
    damage: int  # in each tick, to whoever blocks it
    crushes: bool  # it does not turn back for them
    vanishes: bool  # it is there or gone at once, and carries nobody along
    wire: Wire  # fired at its second stop


@kernel
def is_deck(mover: Mover) -> bool:
    """Whether a player can stay on the mover and ride along. A lift is only for crossing."""
    return mover.kind != MoverKind.LIFT and mover.kind != MoverKind.BUTTON


@kernel
def mover_bit(mover: Mover) -> int:
    """A mover's bit in a set of them. The leaves of a door share one, and so may others on a large map."""
    return 1 << (mover.leader & 31)


class TriggerKind(enum.IntEnum):
    PAD = 0
    TELEPORTER = 1
    HURT = 2
    SWITCH = 3
    LADDER = 4


class Trigger(Record):
    kind: TriggerKind
    model: Model
    effect: Effect  # of a pad or a teleporter
    damage: int
    starts_off: bool
    period_ms: int
    spread_ms: int
    team: int
    wire: Wire
    is_harmless: bool  # a player can stay in it


class Spawn(Record):
    position: Vec
    look: Vec
    uses: int  # bits: red's first life, red's later ones, and the same for blue
    wire: Wire


class ItemSpot(Record):
    position: Vec
    type: int
    amount: int
    respawn_ms: int
    respawn_spread_ms: int
    group: int  # of the spots that name the same first spot here, one holds an item at a time
    mover: int  # that it lies on, or NOBODY
    is_hidden: bool  # until it is fired
    wire: Wire


class Arena(Record):
    sides: Array[Side]
    shapes: Array[Shape]
    bundles: Array[Bundle]
    for_rays: Grid
    for_boxes: Grid
    for_liquids: Grid
    for_triggers: Grid
    for_items: Grid  # by the soles of a player, and the others by the centre of a box
    far_from: Array[Byte]  # for each cell of `for_boxes`, the kinds of `Feature` that are out of its reach
    movers: Array[Mover]
    mover_of: Array[int]  # for each model, or NOBODY
    stops: Array[Stop]
    has_targets: bool  # some mover answers shots
    effects: Array[Effect]
    at_start: Wire
    triggers: Array[Trigger]
    spawns: Array[Spawn]
    items: Array[ItemSpot]
    bases: Array[Vec]  # where the red and the blue flag stand; none in other modes
    void_height: float  # whoever falls below this is lost


class MoverState(Record):
    offset: Vec  # from its first stop
    gone: float  # u along its travel
    direction: int  # 1 out, -1 back, 0 still
    wait_ms: int
    started_by: int
    stops: int  # a bit for each at which it is; a door only with all its leaves
    clock_ms: int  # within the round of one that never rests


class TriggerState(Record):
    rests_until: int
    is_toggled: bool


class Pending(Value):
    effect: int
    who: int
    time: int


class Vicinity(Record):
    """What the body that is moving can touch, with its centre between `low` and `high`."""

    is_gathered: bool
    has_movers: bool
    has_company: bool
    low: Vec
    high: Vec
    count: int
    shapes: Annotated[Array[Int32], MOST_NEARBY]


class Scene(Record):
    arena: Annotated[Arena, SHARED]
    physics: Annotated[Physics, SHARED]
    bodies: Annotated[Array[Body], MAX_PLAYERS]
    body_count: int
    time: int  # ms
    rng: Rng
    idle_movers: int  # the `mover_bit` of those that were at rest for sure throughout the last tick
    vicinity: Vicinity
    movers: Annotated[Array[MoverState], MAX_MOVERS]
    triggers: Annotated[Array[TriggerState], MAX_TRIGGERS]
    pending: Annotated[Array[Pending], MAX_PENDING]
    pending_count: int
