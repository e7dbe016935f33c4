"""What Quake III's entities mean: which exist in a mode, where they point, and what they give."""

import math
from collections.abc import Iterator
from dataclasses import replace

from evoarena.compiled.maths import cos, sin
from evoarena.compiled.vectors import UP, Vec
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps.classnames import PICKUPS, WRITTEN_AS
from evoarena.sim.maps.level import Entity, Level
from evoarena.sim.rules import Rules

SPAWNS = ("info_player_deathmatch", "info_player_start")
# In the order of the bits of `Spawn.uses`.
TEAM_SPAWNS = ("team_ctf_redplayer", "team_ctf_redspawn", "team_ctf_blueplayer", "team_ctf_bluespawn")
TEAMS = ("red", "blue")
SUSPENDED = 1  # an item's spawnflag

# Classes whose shapes are not simply solid, by how they begin. A door that swings is left open.
_NOT_STILL = (
    *(
        "func_plat",
        "func_door",
        "func_button",
        "func_bobbing",
        "func_train",
        "func_wall_toggle",
        "func_ladder",
    ),
    *("func_illusionary", "func_areaportal", "func_portal", "func_viscluster", "func_fog", "func_dust"),
    *("info_", "target_", "team_", "light", *PICKUPS),
)
_VOLUME_WORDS = {"area", "zone", "volume"}
_PICKUP_WORDS = {"health", "medkit", "armor", "armour", "ammo", "weapon", "pickup", "powerup"}

# Entities that are only seen or heard, mark a point, or belong to other game modes.
_WITHOUT_EFFECT = (
    *("worldspawn", "light", "info_", "misc_", "team_", "domination_point", "path_corner", "func_group"),
    *("target_speaker", "target_position", "target_location", "target_print", "target_push"),
    *("target_teleporter", "item_botroam", "item_guard", "item_scout", "item_doubler", "item_ammoregen"),
    *("func_illusionary", "func_areaportal", "trigger_changelevel"),
)
_WITH_EFFECT = ("misc_teleporter", "misc_explobox", "info_ladder")  # though they begin like some of those

_MODE_NAMES = {Mode.DEATHMATCH: "ffa", Mode.TEAM: "team", Mode.CTF: "ctf"}
_POINTS_UP = -1  # an `angle` that is no yaw
_POINTS_DOWN = -2


def entities_in_mode(level: Level, rules: Rules, mode: Mode) -> list[Entity]:
    name, barred = _MODE_NAMES[mode], "notfree" if mode is Mode.DEATHMATCH else "notteam"
    return [
        entity
        for entity in as_the_rules_name_them(level, rules)
        if not (entity.number(barred) or entity.number("notq3a"))
        and name in entity.keys.get("gametype", name)
        and name not in entity.keys.get("!gametype", "")
    ]


def as_the_rules_name_them(level: Level, rules: Rules) -> Iterator[Entity]:
    """All the level's entities, with their indexes, and with the classes that the rules map them to."""
    for index, entity in enumerate(level.entities):
        written = entity.keys.get(WRITTEN_AS, "")
        name = written if written in rules.classes or written in rules.items else entity.classname
        meant = rules.classes.get(name, name).lower()
        yield replace(entity, keys={**entity.keys, "classname": meant}, index=index)


def has_effect(entity: Entity) -> bool:
    return entity.classname in _WITH_EFFECT or not entity.classname.startswith(_WITHOUT_EFFECT)


def is_item(entity: Entity) -> bool:
    """Whether it is a pickup by its name, whatever rules know of it."""
    has_word = entity.model is None and not _PICKUP_WORDS.isdisjoint(entity.classname.split("_"))
    return entity.classname.startswith(PICKUPS) or (
        has_word and not entity.classname.startswith(("func_", "target_", "trigger_"))
    )


def is_still(entity: Entity) -> bool:
    """Whether its shapes are solid and never move here, as those of any unknown class but a trigger are."""
    is_volume = "trigger" in entity.classname or not _VOLUME_WORDS.isdisjoint(entity.classname.split("_"))
    return entity.model is not None and not (is_volume or entity.classname.startswith(_NOT_STILL))


def has_flag(entity: Entity, bit: int) -> bool:
    return bool(entity.flags & bit)


def origin_of(entity: Entity) -> Vec:
    return Vec(*entity.origin)


def facing(entity: Entity) -> Vec:
    pitch, yaw, _ = entity.point("angles") if "angles" in entity.keys else (0.0, entity.number("angle"), 0.0)
    pitch, yaw = math.radians(pitch), math.radians(yaw)
    return Vec(cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), -sin(pitch))


def moving_way(entity: Entity) -> Vec:
    angle = entity.point("angles")[1] if "angles" in entity.keys else entity.number("angle")
    return UP if angle == _POINTS_UP else UP * -1.0 if angle == _POINTS_DOWN else facing(entity)


def type_and_amount(item: Entity, rules: Rules) -> tuple[int, int]:
    usual, count = rules.items[item.classname], int(item.number("count"))
    amount = max(count, 0) if count and usual.kind != "armour" else usual.amount
    return list(rules.items).index(item.classname), max(int(item.number("amount", amount)), 0)
