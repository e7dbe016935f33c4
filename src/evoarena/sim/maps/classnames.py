"""The classes of Quake III entities that the readers make or recognise."""

PAD = "trigger_push"
TELEPORTER = "trigger_teleport"
HURT = "trigger_hurt"
LIFT = "func_plat"
LADDER = "func_ladder"  # a volume, in which a player can climb
SWITCHED_WALL = "func_wall_toggle"  # it vanishes when it is fired; or with spawnflag 1, appears
TARGET = "target_position"  # the apex at which a pad aims
DESTINATION = "misc_teleporter_dest"

SPAWN_CLASSES = (
    *("info_player_deathmatch", "info_player_start"),
    *("team_ctf_redplayer", "team_ctf_blueplayer", "team_ctf_redspawn", "team_ctf_bluespawn"),
)

WRITTEN_AS = "written_as"  # the key that keeps a pickup's class in its own game, if a dialect changed that
PICKUPS = ("item_", "weapon_", "ammo_", "holdable_", "pickup_")  # how their classes begin

# A map may name any class. These are known only so that a slip in one of them can be caught.
FAMILIAR_CLASSES = {
    *SPAWN_CLASSES,
    *(PAD, TELEPORTER, HURT, LIFT, LADDER, "trigger_multiple", "func_static", "func_door", "func_button"),
    *("team_ctf_redflag", "team_ctf_blueflag"),
    *(f"weapon_{name}" for name in ("gauntlet", "machinegun", "shotgun", "chaingun", "nailgun", "railgun")),
    *(f"weapon_{name}" for name in ("grenadelauncher", "rocketlauncher", "prox_launcher")),
    *(f"weapon_{name}" for name in ("lightning", "plasmagun", "bfg")),
    *(f"ammo_{name}" for name in ("bullets", "shells", "belt", "nails", "slugs", "grenades", "rockets")),
    *(f"ammo_{name}" for name in ("mines", "lightning", "cells", "bfg")),
    *(f"item_health{size}" for size in ("_small", "", "_large", "_mega")),
    *(f"item_armor_{size}" for size in ("shard", "combat", "body")),
    *(f"item_{name}" for name in ("quad", "enviro", "haste", "regen", "invis", "flight")),
}


def is_surely_solid(classname: str) -> bool:
    """Whether an entity's brushes block players, even if they have the texture of a trigger."""
    starts = (
        "worldspawn",
        "func_group",
        "func_detail",
        "func_static",
        "func_wall",
        "func_door",
        "func_button",
    )
    return classname.startswith((*starts, LIFT, "func_train", "func_bobbing"))
