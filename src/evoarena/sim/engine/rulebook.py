"""A rule set in one game mode, as kernels read it. Every player may know all of this."""

import enum
from typing import Annotated, Any

from evoarena.common.settings import Settings
from evoarena.compiled.records import Array, Record, Value, fill
from evoarena.compiled.vectors import Vec
from evoarena.sim.rules import Rules, schema

TICK_MS = 50  # one step of the simulation
TICK = TICK_MS / 1000  # s
MAX_PLAYERS = 16
MAX_TEAM_SIZE = MAX_PLAYERS // 2
MAX_ITEMS = 512
MAX_MOVERS = 128
NOBODY = -1
NEVER = 1 << 40  # ms; as -NEVER it is "long ago"


class Mode(enum.StrEnum):
    DEATHMATCH = "deathmatch"
    TEAM = "team"
    CTF = "ctf"


class FlagState(enum.IntEnum):
    HOME = 0
    HELD = 1
    DROPPED = 2


class ItemKind(enum.IntEnum):
    HEALTH = 0
    ARMOUR = 1
    WEAPON = 2
    AMMO = 3
    POWERUP = 4


class SpreadShape(enum.IntEnum):
    SQUARE = 0
    ROUND = 1
    STAR = 2


class Physics(Record):
    radius: float
    height: float
    eye_height: float
    gravity: float
    terminal_speed: float
    speed: float
    ground_acceleration: float
    air_acceleration: float
    air_speed: float
    steps_in_air: bool
    climb_speed: float
    friction: float
    stop_speed: float
    friction_spares_course: bool
    jump_speed: float
    step_height: float
    steepest_floor: float
    swim_speed: float
    water_acceleration: float
    water_friction: float
    heavy_water_jump: bool
    teleport_speed: float
    crouch_height: float
    crouch_eye_height: float
    crouch_speed: float
    sprint_speed: float
    air_jumps: int


class Fall(Record):
    speed: float
    damage: int
    damage_per_speed: float


class Health(Record):
    at_spawn: int
    normal: int
    decay: int
    regeneration: int
    regeneration_delay_ms: int
    armour_share: float
    light_armour_share: float
    light_armour_cap: int
    armour_stops_all_above: int
    lava_damage: int
    slime_damage: int
    breath_ms: int


class Combat(Record):
    respawn_delay_ms: int
    spawn_protection_ms: int
    self_damage: float
    friendly_fire: bool
    knockback: float
    push_credit_ms: int
    lenient_scoring: bool
    muzzle_distance: float
    whole_units: bool
    hearing: float
    footstep_hearing: float
    drops_last_ms: int
    drops_powerups: bool
    sprint_recovery_ms: int


class Weapon(Record):
    damage: int
    pellets: int
    refire_ms: int
    lowering_ms: int
    raising_ms: int
    ammo_per_shot: int
    max_ammo: int
    magazine: int
    reload_ms: int
    spawn_ammo: int  # negative if players spawn without the weapon
    spread: float
    spread_shape: SpreadShape
    spread_growth: float
    spread_limit: float
    spread_reset_ms: int
    range: float
    pierces: int
    fires_on_contact: bool
    speed: float
    speed_spread: float
    acceleration: float
    top_speed: float
    head_start: float
    lifetime_ms: int
    gravity: float
    lob: float
    bounces: int
    bounciness: float
    splash_damage: int
    splash_radius: float


class Powers(Value):
    """What one powerup does, or all of a player's together."""

    damage_dealt: float
    damage_taken: float
    haste: float
    shields_from_hazards: bool
    regeneration: int
    seen_within: float


class ItemType(Record):
    kind: ItemKind
    of: int  # which weapon or powerup
    amount: int
    cap: int
    light: bool
    respawn_ms: int
    first_spawn_ms: int
    first_spawn_spread_ms: int
    reach_low: Vec
    reach_high: Vec


class FlagRules(Record):
    return_after_ms: int
    capture_points: int
    return_points: int
    carrier_kill_points: int


PerWeapon = Annotated[Array[int], schema.MAX_WEAPONS]


class Loadout(Record):
    ammo: PerWeapon  # negative for a weapon that it lacks
    held: int
    armour: int


class Rulebook(Record):
    physics: Physics
    health: Health
    combat: Combat
    falls: Array[Fall]
    weapons: Array[Weapon]
    loadouts: Array[Loadout]
    powerups: Array[Powers]
    item_types: Array[ItemType]
    flags: FlagRules
    flag_at_home: ItemType  # of these two, only the reach counts
    flag_dropped: ItemType
    teams: bool
    has_flags: bool
    weapons_top_up: bool
    weapons_stay: bool
    powerups_on_the_second: bool


def make_rulebook(rules: Rules, mode: Mode, gravity: float | None = None) -> Rulebook:
    """The rules as they hold in a mode.

    The settings that end in `_in_teams` are for team deathmatch, but weapons stay in both team modes.
    """
    teams = mode is Mode.TEAM
    book = Rulebook(
        falls=[_copy(fall, Fall()) for fall in sorted(rules.health.falls, key=lambda fall: fall.speed)],
        weapons=[_weapon(weapon, teams) for weapon in rules.weapons.values()],
        loadouts=[_loadout(one, rules, teams) for one in rules.loadouts.values() or [schema.LoadoutRules()]],
        powerups=[Powers(**dict(powerup)) for powerup in rules.powerups.values()],
        item_types=[_item_type(item, rules, teams) for item in rules.items.values()],
        teams=mode is not Mode.DEATHMATCH,
        has_flags=mode is Mode.CTF,
        weapons_top_up=rules.pickups.weapons_top_up and not teams,
        weapons_stay=rules.pickups.weapons_stay_in_teams and mode is not Mode.DEATHMATCH,
        powerups_on_the_second=rules.pickups.powerups_on_the_second,
    )
    _copy(rules.movement, book.physics, gravity=gravity or rules.movement.gravity)
    _copy(rules.health, book.health)
    _copy(rules.combat, book.combat, drops_powerups=rules.combat.drops_powerups and not teams)
    _copy(rules.flags, book.flags)
    fill(book.flag_at_home, **_reach(rules, rules.flags.reach))
    fill(book.flag_dropped, **_reach(rules, rules.flags.reach_dropped))
    return book


def _copy(settings: Settings, record: Record, **changes: Any) -> Record:
    """Fill each field from the setting of the same name; a field `x_ms` from the seconds in `x`."""
    values = dict(settings) | changes
    for name in record._fields:
        value = values[name.removesuffix("_ms")]
        fill(record, **{name: round(value * 1000) if name.endswith("_ms") else value})
    return record


def _in_mode(settings: Settings, name: str, teams: bool) -> Any:
    in_teams = getattr(settings, f"{name}_in_teams")
    return in_teams if teams and in_teams is not None else getattr(settings, name)


def _weapon(weapon: schema.WeaponRules, teams: bool) -> Record:
    spawn_ammo = _in_mode(weapon, "spawn_ammo", teams)
    return _copy(
        weapon,
        Weapon(),
        damage=_in_mode(weapon, "damage", teams),
        spawn_ammo=-1 if spawn_ammo is None else spawn_ammo,
        spread_shape=SpreadShape[weapon.spread_shape.upper()],
    )


def _loadout(loadout: schema.LoadoutRules, rules: Rules, teams: bool) -> Loadout:
    """A loadout plus the weapons that all spawn with. Its first is held, or else the last of those."""
    common = {name: _in_mode(weapon, "spawn_ammo", teams) for name, weapon in rules.weapons.items()}
    common = {name: rounds for name, rounds in common.items() if rounds is not None}
    names, held = list(rules.weapons), [*loadout.weapons, *reversed(common)][0]
    made = Loadout(held=names.index(held), armour=loadout.armour)
    for index, name in enumerate(names):
        made.ammo[index] = (common | loadout.weapons).get(name, -1)
    return made


def _item_type(item: schema.Item, rules: Rules, teams: bool) -> Record:
    names = list(rules.powerups if item.kind == "powerup" else rules.weapons)
    return _copy(
        item,
        ItemType(),
        kind=ItemKind[item.kind.upper()],
        of=names.index(item.of.lower()) if item.of.lower() in names else 0,
        respawn=_in_mode(item, "respawn", teams),
        **_reach(rules, item.reach),
    )


def _reach(rules: Rules, reach: float | None) -> dict[str, Vec]:
    low, high = Vec(*rules.pickups.reach_low), Vec(*rules.pickups.reach_high)
    if reach is not None:
        low, high = Vec(-reach, -reach, low.z), Vec(reach, reach, high.z)
    return {"reach_low": low, "reach_high": high}
