"""How the simulator's records lie in an exported bot.

A bot has only one percept, one body and so on. Each of those is a member of the bot, wherever a kernel finds
it, and is handed to no function.
"""

import enum
import functools
import inspect
import re
import sys
import typing
from types import NoneType
from typing import Any

from evoarena.compiled.records import Array, Record, Value
from evoarena.compiled.rng import Rng
from evoarena.exporting.translating import InexpressibleError
from evoarena.exporting.whole_bot.code import BOOL, BOT, FLOAT, INT, VOID, Type
from evoarena.exporting.whole_bot.runtime.state import MOST_PLACES, Bot, Game
from evoarena.sim.bots.dodging.steering import Steering
from evoarena.sim.bots.mind import Memory, Mind, Percept, Quirks, WeaponTable
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.body import Body, Inventory
from evoarena.sim.engine.rulebook import (
    MAX_ITEMS,
    Combat,
    FlagRules,
    Health,
    ItemType,
    Physics,
    Rulebook,
    Weapon,
)
from evoarena.sim.engine.world import World
from evoarena.sim.navigation.graph import Graph
from evoarena.sim.navigation.routes import Routes
from evoarena.sim.rules.schema import MAX_WEAPONS

MEMBERS: dict[type, str] = {
    Body: "body",
    Inventory: "inventory",
    Game: "game",
    Percept: "percept",
    Memory: "memory",
    Graph: "map",
    Quirks: "quirks",
    WeaponTable: "weapon_table",
    Steering: "steering",
    Rulebook: "rules",
    Physics: "physics",
    Health: "health_rules",
    Combat: "combat_rules",
    FlagRules: "flag_rules",
}
ROWS = (Weapon, ItemType)  # of tables that never change

_THE_BOT = (Bot, Mind, Rng, Routes, World, Scene)
_SCALARS = {int: INT, float: FLOAT, bool: BOOL, NoneType: VOID}
_ROOM = {(Graph, "landmarks"): MAX_ITEMS, (Graph, "places"): MOST_PLACES, (WeaponTable, "power"): MAX_WEAPONS}


def type_of(hint: Any) -> Type:
    base, note = typing.get_args(hint)[:2] if typing.get_origin(hint) is typing.Annotated else (hint, 0)
    if typing.get_origin(base) is Array:
        return Type("array", element=type_of(typing.get_args(base)[0]), length=note)
    if base in _SCALARS:
        return _SCALARS[base]
    if not isinstance(base, type) or not issubclass(base, enum.IntEnum | Value | Record):
        raise InexpressibleError(f"it works on a {getattr(base, '__name__', base)}")
    if issubclass(base, enum.IntEnum):
        return INT
    return BOT if base in _THE_BOT else Type("value" if issubclass(base, (Value, *ROWS)) else "record", base)


def is_one_of_a_kind(kind: Type) -> bool:
    return kind == BOT or kind.cls in MEMBERS


@functools.cache
def fields_of(cls: type) -> dict[str, Type]:
    hints = typing.get_type_hints(cls, include_extras=True)
    fields = {name: type_of(hint) for name, hint in hints.items() if not name.startswith("_")}
    for (owner, name), length in _ROOM.items():
        if owner is cls:
            fields[name] = Type("array", element=fields[name].element, length=length)
    return fields


def bot_s_fields() -> dict[str, Type]:
    own = {name: kind for name, kind in fields_of(Bot).items() if not is_one_of_a_kind(kind)}
    return {name: Type("record", cls) for cls, name in MEMBERS.items()} | own


def any_field(name: str) -> Type | None:
    """The type of a field of the bot, or of anything that stands for it."""
    return next((fields_of(cls)[name] for cls in _THE_BOT if name in fields_of(cls)), None)


@functools.cache
def remarks_in(holder: Any) -> dict[str, str]:
    """The comment at the end of each field of a class, or of each constant of a module."""
    try:
        source = inspect.getsource(holder)
    except (OSError, TypeError):
        return {}
    indent = "" if inspect.ismodule(holder) else "    "
    return dict(re.findall(rf"^{indent}(\w+)(?::| =) [^#\n]*  # (.*)$", source, re.M))


def remark_on(name: str, value: Any) -> str:
    """The comment on one of our constants, in whichever module defines it."""
    own = (module for path, module in list(sys.modules.items()) if path.startswith("evoarena."))
    holders = (module for module in own if vars(module).get(name) is value)
    return next(filter(None, (remarks_in(module).get(name) for module in holders)), "")
