"""What a node's name says: a class of entity, the target of a pad, or a hint for Godot's importer."""

import re
from collections.abc import Container

from evoarena.common.errors import nearest
from evoarena.sim.maps.classnames import (
    DESTINATION,
    FAMILIAR_CLASSES,
    HURT,
    LADDER,
    LIFT,
    PAD,
    TARGET,
    TELEPORTER,
)

# Kinds of node that are no class of entity.
SOLID = "solid"
CLIP = "clip"  # stops only players
KILL = "kill"  # a deadly trigger_hurt
LIQUIDS = ("water", "slime", "lava")

FRIENDLY = {
    "info_player_deathmatch": ("spawn", "spawn_point", "player_spawn", "player_start"),
    "team_ctf_redspawn": ("red_spawn", "spawn_red"),
    "team_ctf_bluespawn": ("blue_spawn", "spawn_blue"),
    "team_ctf_redflag": ("red_flag", "flag_red"),
    "team_ctf_blueflag": ("blue_flag", "flag_blue"),
    PAD: ("pad", "jump_pad"),
    TELEPORTER: ("teleporter", "teleport"),
    LIFT: ("lift",),
    LADDER: ("ladder",),
    HURT: ("hurt",),
    KILL: ("kill", "kill_zone"),
    CLIP: ("clip", "player_clip"),
    **{liquid: (liquid,) for liquid in LIQUIDS},
    "item_health_small": ("small_health", "health_small"),
    "item_health": ("health",),
    "item_health_large": ("large_health", "health_large"),
    "item_health_mega": ("mega_health", "health_mega"),
    "item_armor_shard": ("armor_shard", "armour_shard"),
    "item_armor_combat": ("armor", "armour"),
    "item_armor_body": ("heavy_armor", "heavy_armour"),
    "item_quad": ("quad_damage",),  # a bare "Quad" is one of Unity's shapes
    "weapon_machinegun": ("machine_gun",),
    "weapon_shotgun": ("shotgun",),
    "weapon_chaingun": ("chaingun",),
    "weapon_grenadelauncher": ("grenade_launcher",),
    "weapon_rocketlauncher": ("rocket_launcher",),
    "weapon_lightning": ("lightning_gun",),
    "weapon_railgun": ("railgun",),
    "weapon_plasmagun": ("plasma_gun",),
    **{f"ammo_{kind}": (kind,) for kind in ("bullets", "shells", "grenades", "rockets", "slugs")},
}

_POINTS = (DESTINATION, TARGET, "target_location", "info_notnull", "path_corner")
_SPELLINGS = {name: name for name in (*sorted(FAMILIAR_CLASSES), *_POINTS)} | {
    name: classname for classname, names in FRIENDLY.items() for name in names
}
_KNOWN = {name.replace("_", ""): classname for name, classname in _SPELLINGS.items()}
_OPEN_ENDED = ("weapon_", "ammo_", "item_", "holdable_", "trigger_", "func_")
_TARGET_WORDS = ("target", "dest", "destination", "exit")

_LONGEST = 200  # characters of a name that are looked at
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_COPY = re.compile(r"(?:[._ -]\d+| ?\(\d+\)| ?\(clone\))+$")
_HINT = re.compile(
    r"[-_$](col|colonly|convcol|convcolonly|rigid|noimp|navmesh|occonly|lod[1-9])(?=[\d._ ()]*$)",
    re.IGNORECASE,
)


def hint_of(name: str) -> str:
    """The suffix by which Godot or Unity would treat a node specially, or ""."""
    found = _HINT.search(name[-_LONGEST:])
    return found[1].lower() if found else ""


def stem_of(name: str) -> str:
    """A name in lower case, without a hint or what an editor adds to a copy: ".001", "_2" or " (1)"."""
    return _COPY.sub("", _HINT.sub("", name[:_LONGEST]).lower())


def words_of(name: str) -> tuple[str, ...]:
    """The words of a name, which are the same for "JumpPad2" and "jump_pad_2"."""
    words = (word.lower() for word in _WORD.findall(_HINT.sub("", name[:_LONGEST])))
    return tuple(word for word in words if word != "clone")


def stated_class(text: str) -> str:
    """A class that was asked for outright. After "=", a friendly name stands for itself."""
    text = text.strip().lower()
    return text[1:] if text.startswith("=") else _KNOWN.get(re.sub("[ _-]", "", text), text)


def class_named(name: str, is_empty: bool, stems: Container[str]) -> str:
    """The class that a node's name gives it, or "". `stems` are those of all nodes.

    Only an empty node may have more words after a familiar name, as "spawn_room" could well be a room.
    """
    stem = stem_of(name)
    bare = stem.rstrip("0123456789")
    if found := _KNOWN.get(re.sub("[ ._-]", "", bare)):
        return found
    if stem.startswith(_OPEN_ENDED):
        return bare if bare in stems else stem  # Godot numbers a copy so, but "weapon_ak47" is no copy
    words = [word for word in words_of(name) if not word.isdigit()] if is_empty else []
    starts = ("".join(words[:count]) for count in range(len(words), 0, -1))
    return next((_KNOWN[start] for start in starts if start in _KNOWN), "")


def class_of_members(name: str) -> str:
    """The class of the plain children of a group that is named in the plural, as "SpawnPoints" is; or ""."""
    joined = "".join(word for word in words_of(name) if not word.isdigit())
    return "" if joined in _KNOWN or not joined.endswith("s") else _KNOWN.get(joined[:-1], "")


def target_owner(name: str) -> tuple[str, ...] | None:
    """The words of "pad_1" for "pad_1_target", and no words for "target". None if it names no target."""
    words = words_of(name)
    places = [place for place, word in enumerate(words) if not word.isdigit()]
    if not places or words[places[-1]] not in _TARGET_WORDS:
        return None
    return words[: places[-1]] + words[places[-1] + 1 :] if len(places) > 1 else ()


def likely_meant(name: str) -> str | None:
    return nearest(stem_of(name), _SPELLINGS, likeness=0.8)
