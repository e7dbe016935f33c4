"""What the characters of a sketch mean, unless its legend says otherwise."""

from evoarena.sim.maps.classnames import LIFT, PAD, TELEPORTER

WALL = "#"
OUTSIDE = " "
WATER = "~"
LAVA = "!"
PIT = "_"
FLOORS = {".": 0} | {str(height): height for height in range(10)}
RAMPS = {">": (1, 0), "<": (-1, 0), "^": (0, 1), "v": (0, -1)}  # the way uphill, as east and north

TERRAIN = {WALL, OUTSIDE, WATER, LAVA, PIT, *FLOORS, *RAMPS}

MARK = "mark"  # no entity: only a place that a pad or a teleporter leads to

LETTERS = {
    "S": "info_player_deathmatch",
    "J": PAD,
    "T": TELEPORTER,
    "E": LIFT,
    "B": "weapon_shotgun",
    "b": "ammo_shells",
    "C": "weapon_chaingun",
    "c": "ammo_belt",
    "G": "weapon_grenadelauncher",
    "g": "ammo_grenades",
    "L": "weapon_lightning",
    "l": "ammo_lightning",
    "P": "weapon_plasmagun",
    "p": "ammo_cells",
    "R": "weapon_rocketlauncher",
    "r": "ammo_rockets",
    "X": "weapon_railgun",
    "x": "ammo_slugs",
    "m": "ammo_bullets",
    "+": "item_health_small",
    "h": "item_health",
    "H": "item_health_large",
    "M": "item_health_mega",
    "*": "item_armor_shard",
    "a": "item_armor_combat",
    "A": "item_armor_body",
    "Q": "item_quad",
}
