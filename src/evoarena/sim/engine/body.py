"""What a player knows of itself, and the command by which it acts."""

import enum
from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Array, Record, Value
from evoarena.compiled.vectors import ZERO, Vec, highest, largest_part, raised
from evoarena.sim.engine.rulebook import ItemKind, ItemType, PerWeapon, Physics, Rulebook
from evoarena.sim.rules.schema import MAX_POWERUPS

WADING = 1  # the water level with the feet in a liquid,
SWIMMING = 2  # with the waist in it,
SUBMERGED = 3  # and with the eyes in it


class Command(Value):
    look: Vec  # a unit vector
    forward: float  # these three run from -1 to 1
    right: float
    up: float  # jumps or crouches; or swims up and down
    fire: bool
    weapon: int
    sprint: bool
    reload: bool


class Timer(enum.IntEnum):
    """Why a body's movement is restricted for a while. Meanwhile, a wall leaves its velocity as it was."""

    NONE = 0
    SLIP = 1  # after a push: no friction, little control
    LANDING = 2
    WATER_JUMP = 3  # no control


class Feature(enum.IntEnum):
    """Bits for the parts of a map that most places are far from."""

    MOVER = 1  # wherever it goes
    FIELD = 2  # in which a player starts a mover
    LIQUID = 4
    TRIGGER = 8
    ITEM = 16


class Body(Record):
    position: Vec  # of the middle of the soles
    velocity: Vec
    look: Vec
    team: int
    solid: bool
    haste: float
    crouched: bool
    sprinting: bool
    air_jumps: int  # made since it last stood
    jump_held: bool
    timer: Timer
    timer_ms: int
    water_level: int  # 0, WADING, SWIMMING or SUBMERGED
    liquid: int
    on_ground: bool
    on_slope: bool  # on ground, or on something too steep to be ground
    ground_normal: Vec
    ground_surface: int
    ground_model: int
    ground_shape: int
    deck: int  # the mover that it stands on, if that is a deck; or NOBODY
    deck_offset: Vec  # of that mover
    at_ladder: bool
    climbing: bool  # it holds on to that ladder
    displaced: bool  # moved by something other than its own motion, so the ground is unknown
    far_from: int  # the kinds of `Feature` that need not be looked for here

    # What the last move brought.
    jumped: bool
    bumped: bool  # into another player
    hit_wall: bool  # or a step
    landing_speed: float
    launched: bool
    teleported: bool
    hurt_by: int  # the index of a trigger, or NOBODY


class MoverView(Value):
    """A mover as a player beside it sees it."""

    offset: Vec
    stops: int  # a bit for each at which it is
    is_opening: bool
    is_underfoot: bool
    is_idle: bool  # it will not move until something starts it
    is_hindered: bool  # a door that cannot come back to rest while the player stands here


UNSEEN_MOVER = MoverView(ZERO, 0, False, False, False, False)


class Inventory(Record):
    health: int
    armour: int
    light_armour: int  # the part of the armour that absorbs less
    weapon: int
    owned: int  # a bit for each weapon
    ammo: PerWeapon  # that in the magazine included
    spent: PerWeapon  # from the magazine, since it was filled
    powered: int  # a bit for each powerup
    powerup_ends: Annotated[Array[int], MAX_POWERUPS]


@kernel
def half_size(physics: Physics) -> Vec:
    return Vec(physics.radius, physics.radius, physics.height / 2)


@kernel
def half_size_of(physics: Physics, body: Body) -> Vec:
    height = physics.crouch_height if body.crouched else physics.height
    return Vec(physics.radius, physics.radius, height / 2)


@kernel
def centre(physics: Physics, body: Body) -> Vec:
    return raised(body.position, half_size_of(physics, body).z)


@kernel
def eye_height(physics: Physics, body: Body) -> float:
    return physics.crouch_eye_height if body.crouched else physics.eye_height


@kernel
def eye(physics: Physics, body: Body) -> Vec:
    return raised(body.position, eye_height(physics, body))


@kernel
def has_bit(bits: int, index: int) -> bool:
    return (bits >> index) & 1 != 0


@kernel
def is_loaded(rules: Rulebook, inventory: Inventory, weapon: int) -> bool:
    return has_bit(inventory.owned, weapon) and inventory.ammo[weapon] >= rules.weapons[weapon].ammo_per_shot


@kernel
def can_take(rules: Rulebook, inventory: Inventory, item: ItemType) -> bool:
    """Whether the item would give the player anything. If not, it stays where it is."""
    if item.kind == ItemKind.HEALTH:
        return inventory.health < item.cap
    if item.kind == ItemKind.ARMOUR:
        has_room = not item.light or inventory.light_armour < rules.health.light_armour_cap
        return has_room and inventory.armour < item.cap
    if item.kind == ItemKind.AMMO:
        return inventory.ammo[item.of] < rules.weapons[item.of].max_ammo
    if item.kind == ItemKind.WEAPON:
        return not (rules.weapons_stay and has_bit(inventory.owned, item.of))
    return True


@kernel
def gap_to_item(item: ItemType, place: Vec, soles: Vec) -> float:
    """The gap between a player and an item, along its widest axis. At 0 or less they touch."""
    return largest_part(highest(place + item.reach_low - soles, soles - place - item.reach_high))
