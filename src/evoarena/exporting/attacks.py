"""The attacks as exported code has them. The primitives read the bot's mind; these are handed the answer."""

import math

from evoarena.compiled.maths import clamp
from evoarena.sim.bots.mind import ABSENT, Action, Behaviour
from evoarena.sim.bots.tree.definition import Player, WeaponType
from evoarena.sim.bots.tree.primitives.basic import IDLE, upon
from evoarena.sim.bots.tree.primitives.tactics import _FARTHEST, _NEAREST


def attack(player: Player, can_fight: float, suitability: float) -> Behaviour:
    """Attack a player. A bot that cannot fight stands still instead."""
    return IDLE if can_fight == 0.0 else upon(Action.ATTACK, player, suitability)


def attack_using(
    player: Player, can_fight: float, weapon: WeaponType, reach: float, suitability: float
) -> Behaviour:
    """An attack with a wish for a weapon, and for a distance. The reach is in thousands of units."""
    if player == ABSENT or can_fight == 0.0:
        return IDLE
    distance = math.floor(clamp(1000 * reach, _NEAREST, _FARTHEST))
    return Behaviour(Action.ATTACK, player, suitability, weapon, distance)
