"""What a rule file may say. Lengths are in map units and times in seconds."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from evoarena.common.errors import suggestion
from evoarena.common.settings import Settings

VERSION = 1
# The engine's records have room for so many.
MAX_WEAPONS = 16
MAX_POWERUPS = 8
MAX_ITEM_CLASSES = 64

_MISSILE_KEYS = ("speed_spread", "acceleration", "gravity", "lob", "bounces", "splash_radius")
_ITEM_HEIGHT = 15  # u from the floor up to the middle of an item at rest
_OTHER_CLASSES = ("info_", "team_", "func_", "trigger_", "target_", "path_", "misc_")

Seconds = Annotated[float, Field(ge=0, le=3600)]
Length = Annotated[float, Field(ge=0, le=200_000)]
Speed = Annotated[float, Field(ge=0, le=100_000)]
Points = Annotated[int, Field(ge=0, le=100_000)]
Share = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=1000)]
Offset = Annotated[float, Field(ge=-1000, le=1000)]


class Movement(Settings):
    radius: float = Field(ge=4, le=128)
    height: float = Field(ge=16, le=256)
    eye_height: Length
    gravity: float = Field(ge=10, le=10_000)
    terminal_speed: Speed = 0
    speed: float = Field(ge=50, le=2000)
    ground_acceleration: float = Field(gt=0, le=1000)
    air_acceleration: Factor
    air_speed: Speed = 0
    steps_in_air: bool = True
    climb_speed: float = Field(default=200.0, ge=10, le=2000)
    friction: Factor
    stop_speed: Speed
    friction_spares_course: bool = False
    jump_speed: Speed
    step_height: Length
    steepest_floor: float = Field(ge=0.1, le=1)
    # These are OpenArena's, for when a game without water or teleporters is played on a map with some.
    swim_speed: float = Field(default=160.0, ge=10, le=2000)
    water_acceleration: Factor = 4.0
    water_friction: Factor = 1.0
    teleport_speed: Speed = 400.0
    heavy_water_jump: bool = False
    crouch_height: Length = 0
    crouch_eye_height: Length = 0
    crouch_speed: Speed = 0
    sprint_speed: float = Field(default=0, ge=0, le=2000)
    air_jumps: int = Field(default=0, ge=0, le=8)

    @model_validator(mode="after")
    def _fits_the_body(self) -> Self:
        if max(self.eye_height, self.step_height) >= self.height:
            raise ValueError("eye_height and step_height must be below height. Lower them, or raise it.")
        if self.crouch_height and not (0 < self.crouch_eye_height < self.crouch_height and self.crouch_speed):
            raise ValueError("crouching needs a crouch_speed, and a crouch_eye_height below crouch_height.")
        if self.crouch_height >= self.height:
            raise ValueError("crouch_height must be below height. Lower it, or set it to 0 for no crouching.")
        if 0 < self.sprint_speed <= self.speed:
            raise ValueError("sprint_speed must be above speed. Raise it, or set it to 0 for no sprint.")
        if 0 < self.terminal_speed < self.gravity / 10:
            raise ValueError("terminal_speed is under a tenth of gravity. Raise it, or set it to 0 for none.")
        return self


class FallRules(Settings):
    speed: Speed
    damage: Points = 0
    damage_per_speed: Factor = 0


class HealthRules(Settings):
    at_spawn: int = Field(ge=1, le=100_000)
    normal: int = Field(ge=1, le=100_000)
    decay: Points = 0
    regeneration: Points = 0
    regeneration_delay: Seconds = 0
    armour_share: Share
    light_armour_share: Share = 0
    light_armour_cap: Points = 0
    armour_stops_all_above: Points = 100_000
    falls: list[FallRules] = Field(max_length=8)
    # These are OpenArena's, so that lava is never harmless merely because the rules do not mention it.
    lava_damage: Points = 30
    slime_damage: Points = 10
    breath: Seconds = 12.0


class CombatRules(Settings):
    respawn_delay: Seconds
    spawn_protection: Seconds
    self_damage: Factor
    friendly_fire: bool
    knockback: Factor
    push_credit: Seconds = 0
    lenient_scoring: bool = False
    muzzle_distance: Length
    whole_units: bool = False
    hearing: Length
    footstep_hearing: Length
    hearing_kind: Literal["distance", "visibility"] = "distance"
    drops_last: Seconds
    drops_powerups: bool
    sprint_recovery: Seconds = 0
    weapon_choice: Literal["tried", "estimated"] = "tried"


class Pickups(Settings):
    reach_low: tuple[Offset, Offset, Offset]
    reach_high: tuple[Offset, Offset, Offset]
    weapons_top_up: bool = False
    weapons_stay_in_teams: bool = False
    powerups_on_the_second: bool = False

    @model_validator(mode="after")
    def _is_a_box(self) -> Self:
        if any(low >= high for low, high in zip(self.reach_low, self.reach_high, strict=True)):
            raise ValueError("each number of reach_low must be below that of reach_high. Swap them.")
        if not self.reach_low[2] < -_ITEM_HEIGHT < self.reach_high[2]:
            raise ValueError(
                f"no player would reach an item, which lies {_ITEM_HEIGHT} units over the floor. "
                f"Let z run from below -{_ITEM_HEIGHT} in reach_low to above it in reach_high."
            )
        return self


class Flags(Settings):
    return_after: Seconds = 30
    reach: Length | None = None
    reach_dropped: Length | None = None
    capture_points: Points = 5
    return_points: Points = 1
    carrier_kill_points: Points = 2


class WeaponRules(Settings):
    damage: Points
    damage_in_teams: Points | None = None
    pellets: int = Field(default=1, ge=1, le=32)
    refire: float = Field(ge=0.01, le=60)
    lowering: Seconds
    raising: Seconds
    ammo_per_shot: Points = 1
    max_ammo: Points = 0
    magazine: Points = 0
    reload: Seconds = 0
    spawn_ammo: Points | None = None
    spawn_ammo_in_teams: Points | None = None
    spread: Share = 0
    spread_shape: Literal["square", "round", "star"] = "round"
    spread_growth: Share = 0
    spread_limit: Share = 0
    spread_reset: Seconds = 0
    range: Length = 0
    pierces: int = Field(default=1, ge=1, le=16)
    fires_on_contact: bool = False
    speed: Speed = 0
    speed_spread: Speed = 0
    acceleration: Speed = 0
    top_speed: Speed = 0
    head_start: Share = 0
    lifetime: Seconds = 10
    gravity: Speed = 0
    lob: Share = 0
    bounces: int = Field(default=0, ge=0, le=1000)
    bounciness: Share = 0
    splash_damage: Points = 0
    splash_radius: Length = 0
    rating: float | None = Field(default=None, gt=0, le=1)

    @model_validator(mode="after")
    def _can_fire(self) -> Self:
        if (self.range > 0) == (self.speed > 0):
            raise ValueError("give either a range, to hit at once, or a missile's speed. Set the other to 0.")
        if self.range > 0 and (key := next((key for key in _MISSILE_KEYS if getattr(self, key)), None)):
            raise ValueError(f"{key} is for missiles. Set it to 0, or set range = 0 and give a speed.")
        if self.speed_spread >= self.speed > 0:
            raise ValueError("speed_spread would send missiles backward. Keep it below speed.")
        if self.acceleration > 0 and self.top_speed < self.speed:
            raise ValueError("acceleration needs a top_speed of at least the speed. Add one.")
        if self.spread_growth > 0 and self.spread_limit < self.spread:
            raise ValueError("spread_growth needs a spread_limit of at least the spread. Add one.")
        if (self.splash_damage > 0) != (self.splash_radius > 0):
            raise ValueError(
                "splash needs both splash_damage and splash_radius. Give both, or set both to 0."
            )
        if (self.magazine > 0) != (self.reload > 0):
            raise ValueError("a magazine needs a time to reload. Give both, or set both to 0.")
        if self.max_ammo < self.ammo_per_shot:
            raise ValueError("max_ammo is less than one shot. Raise it, or set ammo_per_shot = 0.")
        return self


class PowerupRules(Settings):
    damage_dealt: Factor = 1
    damage_taken: Factor = 1
    haste: float = Field(default=1, ge=0.1, le=4)
    shields_from_hazards: bool = False
    regeneration: Points = 0
    seen_within: Length = 200_000


class Item(Settings):
    kind: Literal["health", "armour", "weapon", "ammo", "powerup"]
    of: str = ""
    amount: Points
    cap: Points = 0
    light: bool = False
    respawn: Seconds
    respawn_in_teams: Seconds | None = None
    first_spawn: Seconds = 0
    first_spawn_spread: Seconds = 0
    reach: Length | None = None


class LoadoutRules(Settings):
    weapons: dict[str, Points] = Field(default={})
    armour: Points = 0


class Rules(Settings):
    version: Literal[1] = 1
    name: str
    movement: Movement
    health: HealthRules
    combat: CombatRules
    pickups: Pickups
    flags: Flags = Flags()
    weapons: dict[str, WeaponRules] = Field(max_length=MAX_WEAPONS)
    powerups: dict[str, PowerupRules] = Field(default={}, max_length=MAX_POWERUPS)
    items: dict[str, Item] = Field(default={}, max_length=MAX_ITEM_CLASSES)
    loadouts: dict[str, LoadoutRules] = Field(default={}, max_length=16)
    classes: dict[str, str] = Field(default={}, max_length=1024)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        for name in self.weapons:
            if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
                raise ValueError(f"weapons.{name}: name a weapon with letters, digits and underscores only.")
        for name, loadout in self.loadouts.items():
            for weapon in loadout.weapons.keys() - self.weapons.keys():
                raise ValueError(
                    f"loadouts.{name}: there is no weapon '{weapon}'. {suggestion(weapon, self.weapons)}"
                )
            for weapon, rounds in loadout.weapons.items():
                if rounds > self.weapons[weapon].max_ammo:
                    raise ValueError(
                        f"loadouts.{name}: has more rounds than weapons.{weapon}.max_ammo. Give fewer."
                    )
        are_armed = self.loadouts and all(loadout.weapons for loadout in self.loadouts.values())
        if not are_armed and all(weapon.spawn_ammo is None for weapon in self.weapons.values()):
            raise ValueError(
                "players would spawn unarmed. Give some weapon a spawn_ammo, or each loadout one."
            )
        given = {item.of.lower() for item in self.items.values() if item.kind == "powerup"}
        for name, item in self.items.items():
            choices = self.powerups if item.kind == "powerup" else self.weapons
            if item.kind not in ("health", "armour") and item.of.lower() not in choices:
                raise ValueError(f"items.{name}.of cannot be '{item.of}'. {suggestion(item.of, choices)}")
            if item.kind in ("health", "armour") and item.cap == 0:
                raise ValueError(f"items.{name} needs a cap: the most {item.kind} that it gives a player.")
        for name, meant in self.classes.items():
            if meant.lower() not in self.items and not meant.lower().startswith(_OTHER_CLASSES):
                raise ValueError(
                    f"classes.{name}: there is no item '{meant}'. {suggestion(meant, self.items)}"
                )
        for name in self.powerups.keys() - given:
            raise ValueError(
                f"powerups.{name}: no item gives it. {suggestion(name, given)} Else add an item."
            )
        return self
