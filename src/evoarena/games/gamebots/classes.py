"""The game's class names, as those of our `ut2004` rules."""

# For each of its weapons: ours, the class of its pickup and of its ammunition's here, and how the game
# begins the name of that ammunition.
_WEAPONS = {
    "shieldgun": ("shield_gun", "", "", ""),
    "assaultrifle": ("assault_rifle", "weapon_machinegun", "ammo_bullets", "assault"),
    "biorifle": ("bio_rifle", "weapon_grenadelauncher", "ammo_grenades", "bio"),
    "shockrifle": ("shock_rifle", "weapon_lightning", "ammo_lightning", "shock"),
    "linkgun": ("link_gun", "weapon_plasmagun", "ammo_cells", "link"),
    "minigun": ("minigun", "weapon_chaingun", "ammo_belt", "minigun"),
    "flakcannon": ("flak_cannon", "weapon_shotgun", "ammo_shells", "flak"),
    "rocketlauncher": ("rocket_launcher", "weapon_rocketlauncher", "ammo_rockets", "rocket"),
    "sniperrifle": ("lightning_gun", "weapon_railgun", "ammo_slugs", "sniper"),
    "classicsniperrifle": ("sniper_rifle", "weapon_nailgun", "ammo_nails", "classicsniper"),
}
WEAPONS = {name: ours for name, (ours, *_) in _WEAPONS.items()}
PICKUPS = {
    "minihealthpack": "item_health_small",
    "healthpack": "item_health",
    "superhealthpack": "item_health_mega",
    "shieldpack": "item_armor_combat",
    "supershieldpack": "item_armor_body",
    "udamagepack": "item_quad",
    **{f"{name}pickup": pickup for name, (_, pickup, _, _) in _WEAPONS.items() if pickup},
    **{f"{start}ammopickup": ammo for _, _, ammo, start in _WEAPONS.values() if ammo},
}
MISSILES = {"rocket": "rocket_launcher", "bio": "bio_rifle", "link": "link_gun", "flak": "flak_cannon"}


def bare(name: str) -> str:
    """A class or an id without its package, its number and its letter case."""
    return name.rpartition(".")[2].rstrip("0123456789").lower()
