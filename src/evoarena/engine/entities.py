"""What Quake III's entities mean: which exist in a mode, where they point, and where their shapes stand."""

import math

from evoarena.compiled.maths import cos, sin
from evoarena.compiled.vectors import UP, ZERO, Vec, dot
from evoarena.engine.rulebook import Mode
from evoarena.maps.level import Entity, Level

SPAWNS = ("info_player_deathmatch", "info_player_start")
# In the order of the bits of `Spawn.uses`.
TEAM_SPAWNS = ("team_ctf_redplayer", "team_ctf_redspawn", "team_ctf_blueplayer", "team_ctf_bluespawn")
TEAMS = ("red", "blue")

# Solid entities that we hold still, and how.
HELD_STILL = {
    "func_door": "stands open",
    "func_button": "cannot be pressed",
    "func_bobbing": "stands still",
    "func_rotating": "stands still",
    "func_pendulum": "stands still",
}

# Entities that are only seen or heard, mark a point, or belong to other game modes.
_WITHOUT_EFFECT = (
    *("worldspawn", "light", "info_", "misc_", "team_", "domination_point", "path_corner", "func_group"),
    *("target_speaker", "target_position", "target_location", "target_print", "target_push"),
    *("target_teleporter", "item_botroam", "item_guard", "item_scout", "item_doubler", "item_ammoregen"),
)

_MODE_NAMES = {Mode.DEATHMATCH: "ffa", Mode.TEAM: "team", Mode.CTF: "ctf"}
_POINTS_UP, _POINTS_DOWN = -1, -2
_DOOR_STARTS_OPEN = 1
_LIP = 8.0  # u of a door or lift that stay in view


def entities_in_mode(level: Level, mode: Mode) -> list[Entity]:
    name, barred = _MODE_NAMES[mode], "notfree" if mode is Mode.DEATHMATCH else "notteam"
    return [
        entity
        for entity in level.entities
        if not (entity.number(barred) or entity.number("notq3a"))
        and name in entity.keys.get("gametype", name)
        and name not in entity.keys.get("!gametype", "")
    ]


def has_effect(entity: Entity) -> bool:
    return not entity.classname.startswith(_WITHOUT_EFFECT)


def has_flag(entity: Entity, bit: int) -> bool:
    return bool(int(entity.number("spawnflags")) & bit)


def origin_of(entity: Entity) -> Vec:
    return Vec(*entity.origin)


def target_of(entity: Entity, entities: list[Entity]) -> Entity | None:
    """The first, where the game would draw one of several."""
    name = entity.keys.get("target", "").lower()
    return next(
        (other for other in entities if name and other.keys.get("targetname", "").lower() == name), None
    )


def facing(entity: Entity) -> Vec:
    pitch, yaw, _ = entity.point("angles") if "angles" in entity.keys else (0.0, entity.number("angle"), 0.0)
    pitch, yaw = math.radians(pitch), math.radians(yaw)
    return Vec(cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), -sin(pitch))


def lift_travel(entity: Entity, extent: Vec) -> float:
    return max(entity.number("height", extent.z - entity.number("lip", _LIP)), 0.0)


def resting_offset(entity: Entity, extent: Vec) -> Vec:
    """From where an entity's shapes are stored to where they stand: doors open, and lifts lowered."""
    shift = ZERO
    if entity.classname == "func_plat":
        shift = UP * -lift_travel(entity, extent)
    elif entity.classname == "func_door" and not has_flag(entity, _DOOR_STARTS_OPEN):
        angle = entity.point("angles")[1] if "angles" in entity.keys else entity.number("angle")
        way = UP if angle == _POINTS_UP else UP * -1.0 if angle == _POINTS_DOWN else facing(entity)
        shift = way * (dot(Vec(abs(way.x), abs(way.y), abs(way.z)), extent) - entity.number("lip", _LIP))
    return origin_of(entity) + shift
