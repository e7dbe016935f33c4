"""The rule lists that evolution starts from. Nothing in them is tuned."""

from evoarena.sim.bots.rule_list.orders import SETTINGS, TALK, WEAPON_VALUE
from evoarena.sim.bots.tree.definition import WEAPON_TYPE
from evoarena.sim.engine.rulebook import Rulebook
from evoarena.trees import LITERAL, Grower, Node, literal
from evoarena.trees.rule_lists import GRAMMAR, Rule, list_of, parse, rules_of

_HEALER = "if its health is under 70: take cover"  # where health comes back by itself

_FIGHTER = """
if its magazine is under 20% and it is in a fight: take cover
if its health plus armour is under 60 and it is in a fight: take cover
if it is in a fight: fight the enemy
if its firepower is over 60% and its health plus armour is over 100: chase the enemy
otherwise: fetch the best item
"""

_FLAG_PLAYER = """
if it carries the flag and the distance to its stolen flag is under 600 units: intercept the thief
if it carries the flag: go to its own base
if its firepower is under 60% and the distance to the enemy's flag is over 600 units: fetch the best item
if the enemy's flag is being carried: intercept the thief
if the distance to its stolen flag is under 1000 units: intercept the thief
if it is a defender: defend its base
otherwise: escort its carrier
otherwise: go to the enemy's flag
"""


def outline(grower: Grower, rules: Rulebook) -> Node:
    """A few general moves, and every setting at its usual value, as far as the grower has their phrases."""
    text = _FLAG_PLAYER if rules.has_flags else _HEALER * (rules.health.regeneration > 0) + _FIGHTER
    moves = rules_of(parse(text, grower.language, "an outline"))
    weapons = [[Node(name)] for name, one in grower.usable.items() if one.result == WEAPON_TYPE]
    settings = [
        Rule((), Node(phrase, (*about, literal(float(setting.usual)))))
        for phrase, setting in SETTINGS.items()
        for about in (weapons if phrase == WEAPON_VALUE else [[]])
        if setting.values
    ]
    settings.append(Rule((), Node(TALK)))
    usable = {*grower.usable, *GRAMMAR, LITERAL}
    return list_of(rule for rule in moves + settings if {node.name for node in rule.node.walk()} <= usable)
