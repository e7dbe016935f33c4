"""Quake 1's entities as the nearest ones of Quake III. Quake 2 shares its walls and pushes."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from evoarena.compiled.maths import cos, sin
from evoarena.sim.maps.editor.dialects import Dialect
from evoarena.sim.maps.editor.document import Floats
from evoarena.sim.maps.editor.vectors import as_text
from evoarena.sim.maps.level import Entity

# From an item's origin to the middle of a Quake III item that starts where it does. Quake lifts an item by
# 6 units before dropping it, and the middle is 16 above the bottom.
_FROM_CORNER, _FROM_FOOT, _FROM_WAIST = (16, 16, 22), (0, 0, 22), (0, 0, -2)
_ITEMS = {
    "weapon_supershotgun": ("weapon_shotgun", _FROM_FOOT),
    "weapon_nailgun": ("weapon_plasmagun", _FROM_FOOT),
    "weapon_supernailgun": ("weapon_plasmagun", _FROM_FOOT),
    "weapon_grenadelauncher": ("weapon_grenadelauncher", _FROM_FOOT),
    "weapon_rocketlauncher": ("weapon_rocketlauncher", _FROM_FOOT),
    "weapon_lightning": ("weapon_lightning", _FROM_FOOT),
    "item_shells": ("ammo_shells", _FROM_CORNER),
    "item_spikes": ("ammo_cells", _FROM_CORNER),
    "item_rockets": ("ammo_rockets", _FROM_CORNER),
    "item_cells": ("ammo_lightning", _FROM_CORNER),
    "item_weapon": ("ammo_shells", _FROM_CORNER),
    "item_health": ("item_health", _FROM_CORNER),
    "item_armor1": ("item_armor_combat", _FROM_FOOT),
    "item_armor2": ("item_armor_combat", _FROM_FOOT),
    "item_armorinv": ("item_armor_body", _FROM_FOOT),
    "item_artifact_super_damage": ("item_quad", _FROM_WAIST),
    "item_artifact_invulnerability": ("item_enviro", _FROM_WAIST),
    "item_artifact_envirosuit": ("item_enviro", _FROM_WAIST),
    "item_artifact_invisibility": ("item_invis", _FROM_WAIST),
    "item_flag_team1": ("team_ctf_redflag", _FROM_FOOT),
    "item_flag_team2": ("team_ctf_blueflag", _FROM_FOOT),
}
# The first spawnflag of these that is set changes the item.
_VARIANTS = {
    "item_health": {1: {"count": "15"}, 2: {"classname": "item_health_mega"}},
    "item_weapon": {2: {"classname": "ammo_rockets"}, 4: {"classname": "ammo_cells"}},
}

# Keys to set. Spawnflags are among them where their bits mean something else in Quake III.
_RENAMED = {
    "info_player_team1": {"classname": "team_ctf_redspawn"},
    "info_player_team2": {"classname": "team_ctf_bluespawn"},
    "func_wall": {"classname": "func_static"},
    "func_train": {"spawnflags": "0"},
    "trigger_teleport": {"spawnflags": "0"},
    "trigger_multiple": {"spawnflags": "0"},
    "trigger_once": {"classname": "trigger_multiple", "spawnflags": "0", "wait": "-1"},
    "trigger_relay": {"classname": "target_relay", "spawnflags": "0"},
}
_DEFAULTS = {"func_door": {"speed": "100", "wait": "3"}, "func_plat": {"speed": "150"}}
_DECORATION = ("light_fluoro", "light_globe", "light_torch_", "light_flame_", "light_mine", "ambient_")

_NOT_IN_DEATHMATCH = 2048
_STARTS_OPEN = _STARTS_OFF = 1
_HURTS_EACH_SECOND = "16"
_DESTINATION_RISE = (0, 0, 27)
_POINTS_UP, _POINTS_DOWN = -1, -2
_PUSH_SCALE, _TOP_SPEED = 10.0, 2000.0  # units/s for each unit of "speed"; units/s along an axis
_GRAVITY = 800.0  # units/s²
_LEAST_RISE = 50.0  # units/s; a flatter push has no arc to speak of
_PUSH_PERIOD = "0.05"  # s


def in_deathmatch(blocks: list[Entity], dialect: Dialect) -> list[bool]:
    """Which entities the map's own game keeps in a deathmatch."""
    if dialect is Dialect.QUAKE_3:
        return [True] * len(blocks)
    has_own_spawns = any(block.classname == "info_player_deathmatch" for block in blocks)
    return [
        block.classname == "worldspawn"
        or not (
            _has_flag(block, _NOT_IN_DEATHMATCH)
            or block.classname.startswith(_DECORATION)
            or (has_own_spawns and block.classname == "info_player_start")
        )
        for block in blocks
    ]


def translate(entities: list[Entity], middles: Mapping[int, Floats], dialect: Dialect) -> list[Entity]:
    """`entities` start with worldspawn, and `middles` has the middle of each model's bounds."""
    if dialect is Dialect.QUAKE_3:
        return entities
    gravity = entities[0].number("gravity") if entities[0].number("gravity") >= 10 else _GRAVITY
    names = {entity.keys["targetname"] for entity in entities if "targetname" in entity.keys}
    result = []
    for entity in entities:
        if entity.classname == "trigger_push" and entity.model and entity.keys.get("target") not in names:
            result += _push(entity, middles[entity.model], gravity)
        elif dialect is Dialect.QUAKE_1:
            result.append(_from_quake_1(entity))
        else:
            result.append(_from_quake_2(entity))
    return result


def _from_quake_1(entity: Entity) -> Entity:
    name = entity.classname
    if name in _ITEMS:
        return _item(entity)
    if name == "info_teleport_destination":
        return _with(entity, classname="misc_teleporter_dest", origin=_moved(entity, _DESTINATION_RISE))
    if name == "trigger_hurt":
        return _with(entity, spawnflags=_HURTS_EACH_SECOND)
    if name == "func_door":
        entity = _with(entity, spawnflags=str(_flags(entity) & _STARTS_OPEN))
    defaults = {key: value for key, value in _DEFAULTS.get(name, {}).items() if not entity.number(key)}
    return _with(entity, **defaults, **_RENAMED.get(name, {}))


def _from_quake_2(entity: Entity) -> Entity:
    if entity.classname == "func_wall" and not _has_flag(entity, _STARTS_OFF):
        return _with(entity, classname="func_static")
    return entity


def _item(entity: Entity) -> Entity:
    """Its spawnflags would make it float in Quake III, and a targetname would hide it."""
    classname, offset = _ITEMS[entity.classname]
    variants = (keys for bit, keys in _VARIANTS.get(entity.classname, {}).items() if _has_flag(entity, bit))
    kept = {key: value for key, value in entity.keys.items() if key not in ("spawnflags", "targetname")}
    keys = kept | {"classname": classname, "origin": _moved(entity, offset)} | next(variants, {})
    return replace(entity, keys=keys)


def _push(trigger: Entity, middle: Floats, gravity: float) -> list[Entity]:
    """An upward push is a jump pad aimed at the top of its arc. Any other fires a target_push."""
    name, heading = f"evoarena_push_{trigger.model}", _heading(trigger)
    velocity = heading * (trigger.number("speed") or 1000.0) * _PUSH_SCALE
    velocity = np.clip(velocity, -_TOP_SPEED, _TOP_SPEED)
    trigger = _with(trigger, target=name, spawnflags="0")
    if velocity[2] >= _LEAST_RISE:
        apex = middle + velocity * (1, 1, 0.5) * (velocity[2] / gravity)
        keys = {"classname": "target_position", "targetname": name, "origin": as_text(apex.round(3))}
        return [trigger, Entity(keys, trigger.line)]
    aim = {key: value for key, value in trigger.keys.items() if key in ("angle", "angles")}
    speed = math.copysign(math.sqrt(sum(part * part for part in velocity)), trigger.number("speed"))
    keys = {
        "classname": "target_push",
        "targetname": name,
        "origin": as_text(middle),
        "speed": f"{speed:.6g}",
    }
    return [_with(trigger, classname="trigger_multiple", wait=_PUSH_PERIOD), Entity(keys | aim, trigger.line)]


def _heading(entity: Entity) -> Floats:
    pitch, yaw, _ = entity.point("angles") if "angles" in entity.keys else (0.0, entity.number("angle"), 0.0)
    if pitch == 0 and yaw in (_POINTS_UP, _POINTS_DOWN):
        return np.array([0.0, 0.0, 1.0 if yaw == _POINTS_UP else -1.0])
    pitch, yaw = math.radians(pitch % 360), math.radians(yaw % 360)
    return np.array([cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), -sin(pitch)])


def _flags(entity: Entity) -> int:
    return int(entity.number("spawnflags"))


def _has_flag(entity: Entity, bit: int) -> bool:
    return bool(_flags(entity) & bit)


def _moved(entity: Entity, offset: tuple[int, int, int]) -> str:
    return as_text(np.add(entity.origin, offset))


def _with(entity: Entity, **keys: str) -> Entity:
    return replace(entity, keys={**entity.keys, **keys})
