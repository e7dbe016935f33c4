"""A player's style: the numbers that fetching, footwork and the gun go by.

`native` sets them from its parameters, and a rule list by its rules.
"""

import enum

from evoarena.sim.engine.rulebook import ItemKind
from evoarena.sim.rules.schema import MAX_WEAPONS


class Style(enum.IntEnum):
    """Each number's place in `Memory.style`. They are in units, seconds, and shares from 0 to 1."""

    FIRE_RANGE = 0  # beyond which it holds its fire
    LINGER_TIME = 1  # for which it shoots at an enemy who has left its sight
    WATCH_RANGE = 2  # within which it faces an unseen enemy
    TARGET_LOYALTY = 3  # how much nearer another enemy must be to become its target
    MISSILE_VALUE = 4  # how many times a weapon with missiles counts
    FIGHT_RANGE = 5  # that it keeps in a fight, over its weapon's best
    STRAFE_TIME = 6  # of one move
    JUMP_CHANCE = 7  # at the start of one
    DODGE_CHANCE = 8  # for each missile
    WEAVING = 9  # how much it zigzags on its way while it fights
    GOOD_WEAPON = 10  # the power below which it is eager for a better one
    AT_HAND = 11  # within which an item costs no setting off
    GRAB_RANGE = 12  # within which it leaves its way for an item
    LEAST_WORTH = 13  # of an item, in points of health
    PATIENCE = 14  # the longest wait for an item to return
    DENIAL = 15  # the share of an item's amount that it counts for keeping it from the enemy
    FEAR_RANGE = 16  # from the enemy, within which it shuns items
    SHARING_RANGE = 17  # from an item, within which a needier mate gets it
    SHARING_GAP = 18  # the points of health by which a mate is needier
    WEAPON_LOYALTY = 19  # how many times the weapon in hand counts
    SILENCE = 20  # 0 while it talks to its mates


FIRST_ITEM_VALUE = len(Style)  # how many times each kind of item counts
FIRST_WEAPON_VALUE = FIRST_ITEM_VALUE + len(ItemKind)  # how many times each weapon counts
STYLE_SIZE = FIRST_WEAPON_VALUE + MAX_WEAPONS
