"""How a primitive is defined: one annotated function, from which all else about it derives."""

import inspect
import typing
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from evoarena.bots.mind import Behaviour, Mind, NodeState
from evoarena.compiled.kernels import K, Kernel, kernel, signature
from evoarena.trees import LARGEST_NUMBER, NUMBER, Language, Primitive, Type

BEHAVIOUR = Type("Behaviour")
LOCATION = Type("Location")
VIEWABLE = Type("Viewable")
WEAPON_TYPE = Type("WeaponType")

Location = Annotated[int, LOCATION]
Viewable = Annotated[int, VIEWABLE]
Player = Annotated[int, Type("Player", (LOCATION, VIEWABLE))]
Health = Annotated[int, Type("Health", (LOCATION, VIEWABLE))]
Ammo = Annotated[int, Type("Ammo", (LOCATION, VIEWABLE))]
Weapon = Annotated[int, Type("Weapon", (LOCATION, VIEWABLE))]
Armor = Annotated[int, Type("Armor", (LOCATION, VIEWABLE))]
WeaponType = Annotated[int, WEAPON_TYPE]  # ABSENT for a weapon that the rules in play do not have

Bounds = tuple[float, float]
ANY_NUMBER: Bounds = (-LARGEST_NUMBER, LARGEST_NUMBER)


@dataclass(frozen=True)
class Definition:
    primitive: Primitive
    body: Kernel
    bounds: Bounds  # of a number that it gives
    is_switch: bool  # it gives only 0 or 1


DEFINITIONS: dict[str, Definition] = {}
_ALIASES = {"enemy": "nearestEnemy"}


def primitive(name: str, bounds: Bounds = ANY_NUMBER, *, switch: bool = False) -> Callable[[K], K]:
    """Add a function to the language. Its annotations are its types, and its docstring is its meaning.

    Parameters of the types `Mind` and `NodeState` are supplied by the interpreter. The function may
    change nothing but that state, and may roll no dice: the simplifier removes nodes on that ground.
    """

    def define(body: K) -> K:
        parameters, result = signature(body)
        types = tuple(_tree_type(hint) for hint in parameters if hint not in (Mind, NodeState))
        described = Primitive(name, types, _tree_type(result), inspect.getdoc(body) or "")
        DEFINITIONS[name] = Definition(described, body, (0.0, 1.0) if switch else bounds, switch)
        return kernel(body)

    return define


def _tree_type(hint: Any) -> Type:
    return NUMBER if hint is float else BEHAVIOUR if hint is Behaviour else typing.get_args(hint)[1]


def bot_language(weapons: Iterable[str]) -> Language:
    """Every primitive, and a constant for each weapon, named in capitals."""
    primitives = {name: definition.primitive for name, definition in DEFINITIONS.items()}
    for weapon in weapons:
        meaning = f"The {weapon.lower().replace('_', ' ')}."
        primitives[weapon.upper()] = Primitive(weapon.upper(), (), WEAPON_TYPE, meaning, is_constant=True)
    return Language(BEHAVIOUR, primitives, _ALIASES)
