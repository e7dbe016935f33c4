"""All the phrases of a bot's rule list."""

from collections.abc import Iterable
from dataclasses import replace

from evoarena.sim.bots.rule_list.orders import MOVES, SETTINGS, WEAPON_VALUE
from evoarena.sim.bots.tree import bot_language
from evoarena.sim.bots.tree.definition import DEFINITIONS, LOCATION, PLUGGED, WEAPON_TYPE, Definition
from evoarena.trees import NUMBER, Primitive, TreeLanguage
from evoarena.trees.rule_lists import CONDITION, GRAMMAR, MEASURE, MOVE, RULE_LIST, SETTING

# The functions of trees that rules have too, in the words that reports use for them.
_SHARED = (
    *("seeAnyEnemy", "hasLoadedWeapon", "hasWeapon", "hasPowerup", "nearestMate"),
    *("nearestHealth", "nearestArmor", "nearestWeapon", "nearestAmmo", "nearestPowerup"),
    *("bestHealth", "bestArmor", "bestPowerup"),
    *("MINE", "ENEMY", "HOME", "HELD", "DROPPED", "flag", "teamFlagBase", "doIhaveAflag", "isFlagInState"),
)
_SPELLINGS = {
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "armor": "armour",
    "favor": "favour",
    "ammo": "ammunition",
    "else": "otherwise",
    "attack": "fight",
    "flee": "retreat",
    "second": "s",
    "seconds": "s",
}
_STEPS = 10  # between the bounds of a plugin's sense, at which evolution compares it

_ORDERS = [
    *(
        Primitive(text, (LOCATION,) * ("{0}" in text), MOVE, one.meaning, group=one.group, phrase=text)
        for text, one in MOVES.items()
    ),
    *(
        Primitive(
            text,
            (WEAPON_TYPE,) * (text == WEAPON_VALUE) + (NUMBER,) * bool(one.values),
            SETTING,
            one.meaning,
            group=one.group,
            phrase=text,
            values=tuple(one.values),
        )
        for text, one in SETTINGS.items()
    ),
]
WORDS = {*GRAMMAR, *MOVES, *SETTINGS}  # the names of a rule list's nodes that are no function and no constant


def _as_phrase(definition: Definition) -> Primitive:
    primitive = definition.primitive
    if primitive.group == PLUGGED:
        (low, high), gaps = definition.bounds, [f"{{{at}}}" for at in range(len(primitive.parameters))]
        values = tuple(float(f"{low + (high - low) * at / _STEPS:.3g}") for at in range(1, _STEPS))
        return replace(primitive, result=MEASURE, phrase=" ".join([primitive.name, *gaps]), values=values)
    result = (
        primitive.result if primitive.result != NUMBER else CONDITION if definition.is_switch else MEASURE
    )
    return replace(primitive, result=result, phrase=definition.says)


def rule_language(weapons: Iterable[str], spots: Iterable[str] = ()) -> TreeLanguage:
    """Every phrase, with one for each weapon and for each of a map's items and places."""
    senses_used = (
        _as_phrase(one)
        for name, one in DEFINITIONS.items()
        if one.only_in_rules or name in _SHARED or one.primitive.group == PLUGGED
    )
    constants = (
        replace(one, phrase=f"the {name.lower().replace('_', ' ')}" if one.result == WEAPON_TYPE else name)
        for name, one in bot_language(weapons, spots).primitives.items()
        if name not in DEFINITIONS
    )
    every = *GRAMMAR.values(), *_ORDERS, *senses_used, *constants
    names = (one.name.lower() for one in every if one.result == WEAPON_TYPE)
    joined = {
        name.replace("_", joint): name.replace("_", " ")
        for name in names
        for joint in ("_", "")
        if "_" in name
    }
    plugged = {one.name.lower() for one in every if one.group == PLUGGED}
    spellings = {word: meant for word, meant in (_SPELLINGS | joined).items() if word not in plugged}
    return TreeLanguage(RULE_LIST, {one.name: one for one in every}, spellings)
