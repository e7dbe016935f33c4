"""How a primitive is defined: one annotated function, from which all else about it derives."""

import inspect
import re
import typing
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any

from evoarena.compiled.kernels import K, Kernel, kernel, signature
from evoarena.sim.bots.mind import Behaviour, Mind, NodeState
from evoarena.trees import LARGEST_NUMBER, NUMBER, Primitive, TreeLanguage, Type

BEHAVIOUR = Type("Behaviour")
LOCATION = Type("Location")
VIEWABLE = Type("Viewable")
WEAPON_TYPE = Type("WeaponType")
ITEM = Type("Item", (LOCATION, VIEWABLE))

Location = Annotated[int, LOCATION]
Viewable = Annotated[int, VIEWABLE]
Player = Annotated[int, Type("Player", (LOCATION, VIEWABLE))]
Item = Annotated[int, ITEM]
Health = Annotated[int, Type("Health", (ITEM,))]
Ammo = Annotated[int, Type("Ammo", (ITEM,))]
Weapon = Annotated[int, Type("Weapon", (ITEM,))]
Armor = Annotated[int, Type("Armor", (ITEM,))]
Powerup = Annotated[int, Type("Powerup", (ITEM,))]
Flag = Annotated[int, Type("Flag", (LOCATION, VIEWABLE))]
Base = Annotated[int, Type("Base", (LOCATION, VIEWABLE))]
TeamType = Annotated[int, Type("TeamType")]
State = Annotated[int, Type("FlagState")]
WeaponType = Annotated[int, WEAPON_TYPE]  # ABSENT for a weapon that the rules in play do not have

PLUGGED = "plugin"  # the group of senses that users have added
RULES = "rules"  # the group of what only rule lists have

Bounds = tuple[float, float]
ANY_NUMBER: Bounds = (-LARGEST_NUMBER, LARGEST_NUMBER)


@dataclass(frozen=True)
class Definition:
    primitive: Primitive
    body: Kernel
    bounds: Bounds  # of a number that it gives
    is_switch: bool  # it gives only 0 or 1
    says: str  # in a report's sentences, with {0} for the first argument; for a number, "when high|when low"
    only_in_rules: bool


DEFINITIONS: dict[str, Definition] = {}
_ALIASES = {"enemy": "nearestEnemy"}
_SPOT_TYPES = {
    "HEALTH": Health,
    "ARMOR": Armor,
    "WEAPON": Weapon,
    "AMMO": Ammo,
    "POWERUP": Powerup,
    "PLACE": Location,
}


@dataclass(frozen=True)
class _Definer:
    group: str
    only_in_rules: bool

    def __call__(
        self,
        name: str,
        bounds: Bounds = ANY_NUMBER,
        *,
        switch: bool = False,
        constant: bool = False,
        says: str = "",
        values: Iterable[float] = (),
        unit: str = "",
    ) -> Callable[[K], K]:
        def define(body: K) -> K:
            if name in DEFINITIONS and self.group != PLUGGED:  # a user's module may be imported again
                raise ValueError(f"{body.__module__} defines {name}, which trees already have. Rename it.")
            parameters, result = signature(body)
            types = tuple(_tree_type(hint) for hint in parameters if hint not in (Mind, NodeState))
            meaning = inspect.getdoc(body) or ""
            described = Primitive(name, types, _tree_type(result), meaning, constant, self.group)
            described = replace(described, values=tuple(values), unit=unit)
            span = (0.0, 1.0) if switch else bounds
            DEFINITIONS[name] = Definition(described, body, span, switch, says, self.only_in_rules)
            return kernel(body)

        return define


def primitives_of(group: str, only_in_rules: bool = False) -> _Definer:
    """A decorator that adds a function to the language: annotations are types, and the docstring the meaning.

    Parameters of the types `Mind` and `NodeState` are supplied by the interpreter. The function may change
    nothing but that state, and may draw no random numbers: the simplifier removes nodes on that ground.
    """
    return _Definer(group, only_in_rules)


def _tree_type(hint: Any) -> Type:
    return NUMBER if hint is float else BEHAVIOUR if hint is Behaviour else typing.get_args(hint)[1]


def spots_in(text: str) -> list[str]:
    """The names in a tree's text that have the form of a map's item or place, such as ARMOR_BODY_1."""
    pattern = rf"\b(?:{'|'.join(_SPOT_TYPES)})_(?:[A-Z0-9]+_){{0,4}}M?[0-9]+\b"
    return sorted(set(re.findall(pattern, text.upper())))


def bot_language(weapons: Iterable[str], spots: Iterable[str] = ()) -> TreeLanguage:
    """Every primitive, and a constant in capitals for each weapon and each of a map's items and places."""
    primitives = {name: one.primitive for name, one in DEFINITIONS.items() if not one.only_in_rules}
    for spot in spots:
        kind = _tree_type(_SPOT_TYPES[spot.partition("_")[0]])
        primitives[spot] = Primitive(spot, (), kind, "On one map.", True, "places", is_one_of_many=True)
    for weapon in weapons:
        meaning = f"The {weapon.lower().replace('_', ' ')}."
        primitives[weapon.upper()] = Primitive(weapon.upper(), (), WEAPON_TYPE, meaning, True, "basic")
    return TreeLanguage(BEHAVIOUR, primitives, _ALIASES)
