"""A map as kernels read it, and the scene: the arena with all that moves in it."""

import enum
from typing import Annotated

from evoarena.compiled.records import SHARED, Array, Int32, Record, Value
from evoarena.compiled.vectors import Vec
from evoarena.engine.body import Body
from evoarena.engine.rulebook import MAX_LIFTS, MAX_PLAYERS, Physics

MAX_TRIGGERS = 512
ITEM_HALF_SIZE = Vec(15.0, 15.0, 15.0)
LONGEST_ITEM_FALL = 4096.0


class Side(Value):
    normal: Vec
    distance: float
    surface: int


class Shape(Record):
    """A convex solid or liquid: a brush, or a triangle given a little thickness."""

    low: Vec
    high: Vec
    first_side: Int32
    end_side: Int32
    contents: Int32
    model: Int32


class Grid(Record):
    """For each cubic cell, the fixed shapes that something centred in the cell can touch."""

    origin: Vec
    far_corner: Vec
    cell_size: float
    slack: float  # a cell also serves centres this far outside it, so a short sweep needs only one
    columns: int
    rows: int
    layers: int
    starts: Array[Int32]  # cell c holds shapes[starts[c] : starts[c + 1]]
    shapes: Array[Int32]


class Model(Value):
    """The shapes of one entity."""

    index: int
    first_shape: int
    end_shape: int
    low: Vec
    high: Vec


class Lift(Record):
    model: Model  # as it stands when lowered
    travel: float
    speed: float
    damage: int


class TriggerKind(enum.IntEnum):
    PAD = 0
    TELEPORTER = 1
    HURT = 2


class Trigger(Record):
    kind: TriggerKind
    model: Model
    velocity: Vec  # of a pad
    destination: Vec  # of a teleporter, with the look on arrival
    look: Vec
    damage: int
    period_ms: int


class Spawn(Record):
    position: Vec
    look: Vec
    uses: int  # bits: red's first life, red's later ones, and the same for blue


class ItemSpot(Record):
    position: Vec
    type: int
    amount: int
    respawn_ms: int
    respawn_spread_ms: int
    group: int  # of the spots that name the same first spot here, one holds an item at a time


class Arena(Record):
    sides: Array[Side]
    shapes: Array[Shape]
    for_rays: Grid
    for_boxes: Grid
    for_liquids: Grid
    lifts: Array[Lift]
    triggers: Array[Trigger]
    spawns: Array[Spawn]
    items: Array[ItemSpot]
    bases: Array[Vec]  # where the red and the blue flag stand; none in other modes
    void_height: float  # whoever falls below this is lost


class LiftState(Record):
    offset: Vec
    direction: int  # 1 up, -1 down, 0 still
    wait_ms: int


class Scene(Record):
    arena: Annotated[Arena, SHARED]
    physics: Annotated[Physics, SHARED]
    lifts: Annotated[Array[LiftState], MAX_LIFTS]
    bodies: Annotated[Array[Body], MAX_PLAYERS]
    body_count: int
