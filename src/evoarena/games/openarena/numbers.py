"""What the game's numbers stand for, in the names of our `openarena` rules."""

import enum

from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import Cause

GAME_TYPES = {Mode.DEATHMATCH: 0, Mode.TEAM: 3, Mode.CTF: 4}
MODES = {number: mode for mode, number in GAME_TYPES.items()} | {1: Mode.DEATHMATCH}  # a tournament
MOST_CLIENTS = 64
NO_GROUND = 1023
RED = 1  # a team
BLUE = 2  # a team
SPECTATOR = 3  # a team

# Config strings.
SCORES = 6, 7  # the best and the second best, or red's and blue's
NO_SCORE = -9999  # in those, for a place that nobody has
LEVEL_START = 21
FLAG_STATES = 23
FIRST_PLAYER = 544

WEAPONS = {
    1: "gauntlet",
    2: "machinegun",
    3: "shotgun",
    4: "grenade_launcher",
    5: "rocket_launcher",
    6: "lightning_gun",
    7: "railgun",
    8: "plasma_gun",
    9: "bfg",
    11: "nailgun",
    13: "chaingun",
}
POWERUPS = {1: "quad", 2: "battle_suit", 3: "haste", 4: "invisibility", 5: "regeneration"}
FLAG_POWERUPS = (7, 8)  # red and blue
FLAG_ITEMS = (34, 35)  # red and blue

# The weapon's number, or our cause, for each means of death.
WEAPON_OF_MEANS = {
    1: 3,
    2: 1,
    3: 2,
    4: 4,
    5: 4,
    6: 5,
    7: 5,
    8: 8,
    9: 8,
    10: 7,
    11: 6,
    12: 9,
    13: 9,
    23: 11,
    24: 13,
}
CAUSE_OF_MEANS = {
    14: Cause.DROWNING,
    15: Cause.SLIME,
    16: Cause.LAVA,
    17: Cause.CRUSH,
    18: Cause.TELEFRAG,
    19: Cause.FALL,
    22: Cause.HURT_VOLUME,
}


class Stat(enum.IntEnum):
    HEALTH = 0
    WEAPONS = 3
    ARMOUR = 4


class Counter(enum.IntEnum):
    SCORE = 0
    HITS = 1
    TEAM = 3
    SPAWNS = 4
    ATTACKER = 6


class EntityKind(enum.IntEnum):
    """What an entity is."""

    PLAYER = 1
    ITEM = 2
    MISSILE = 3
    MOVER = 4
    FIRST_EVENT = 13


class GameEvent(enum.IntEnum):
    LAST_STEP = 5  # the lower ones are footsteps on other ground
    LAST_STAIR = 9  # from the footsteps up to here, a player has climbed a stair, which is silent
    PICKUP = 19
    FIRE = 23
    ARRIVAL = 42  # by a spawn or a teleporter
    OBITUARY = 60


# Of a player's movement: its type, and bits of its flags.
PLAYING = 0
DEAD = 3
CROUCHED = 1
JUMP_HELD = 2
LANDING = 32
SLIPPING = 64
WATER_JUMP = 256
JUST_SPAWNED = 512
FOLLOWING = 4096

# Bits of an entity's flags.
IS_DEAD = 1
TELEPORTED = 4
PLAYERS_EVENT = 16  # an event that found no room in its player's own entity
NOT_DRAWN = 128

ATTACK = 1  # a button
