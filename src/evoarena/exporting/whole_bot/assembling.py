"""All that one whole bot's code and its check consist of."""

import enum
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from evoarena.common.errors import InputError
from evoarena.exporting.translating import InexpressibleError
from evoarena.exporting.whole_bot import layout
from evoarena.exporting.whole_bot.code import (
    BOT,
    Constant,
    Expression,
    Function,
    Type,
    expressions_in,
    statements_in,
)
from evoarena.exporting.whole_bot.deciding import brain_of, network_of
from evoarena.exporting.whole_bot.figures import BotFigures
from evoarena.exporting.whole_bot.library import Library
from evoarena.exporting.whole_bot.runtime import checking, playing, questions, state
from evoarena.networks import Network
from evoarena.networks.running import propagate
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.mind import Contact, Percept
from evoarena.sim.bots.tree.definition import DEFINITIONS
from evoarena.sim.engine.body import Body, Inventory
from evoarena.sim.engine.rulebook import FlagState, Mode
from evoarena.sim.rules import Rules
from evoarena.trees import Node

_FROM_OUTSIDE = Body, Inventory, Percept, Contact  # of whose fields a game or the runtime must fill each


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    remark: str


@dataclass(frozen=True)
class Struct:
    type: Type
    remark: str
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Part:
    """What one file defines. Each function and struct comes after those that it needs."""

    functions: tuple[Function, ...]
    constants: tuple[Constant, ...]
    enums: tuple[type[enum.IntEnum], ...]
    structs: tuple[Struct, ...]


@dataclass(frozen=True)
class WholeBot:
    own: Part
    check: Part
    bot: Struct
    public_enums: tuple[type[enum.IntEnum], ...]  # the weapons first
    item_classes: type[enum.IntEnum]


def assemble(bot: Bot, tree: Node, rules: Rules, mode: Mode) -> WholeBot:
    figures = BotFigures(bot, tree, rules, mode)
    library = Library(figures.fixed())
    library.stand_ins[playing.decide] = brain_of(tree, figures.constants())
    if isinstance(bot.dodger, Network):
        library.stand_ins[propagate] = network_of(bot.dodger)
    primitives = {node.name: DEFINITIONS[node.name].body for node in tree.walk() if node.name in DEFINITIONS}
    for name, body in primitives.items():
        try:
            library.function(body)
        except InexpressibleError as error:
            raise _refusal(bot, name, str(error)) from None
    entries = [library.function(one) for one in (*playing.ENTRIES, *questions.QUESTIONS)]
    checks = [library.function(one) for one in (*checking.ANSWERS, checking.replay_match)]
    library.stand_ins[playing.load_figures] = figures.loader(_fields_in(_reachable(entries)))
    own = _reachable([*entries, library.function(playing.prepare)])
    every = _reachable([*own, *checks])
    filled = _fields_set_in(every)
    for name, body in primitives.items():
        for cls, field in _fields_in(_reachable([library.function(body)])) - filled:
            if cls in _FROM_OUTSIDE:
                raise _refusal(bot, name, f"it reads `{field}`, which only the simulator has")
    public = tuple(
        one for one in (figures.weapon_ids, figures.item_classes, figures.spot_names, FlagState) if len(one)
    )
    used = _fields_in(every)
    first, whole = _part(own, used), _part(every, used)
    rest = (
        tuple(one for one in getattr(whole, name) if one not in getattr(first, name)) for name in vars(whole)
    )
    own_part = Part(
        first.functions,
        first.constants,
        tuple(one for one in first.enums if one not in public),
        first.structs,
    )
    return WholeBot(own_part, Part(*rest), _struct(BOT, used), public, figures.item_classes)


def _refusal(bot: Bot, name: str, reason: str) -> InputError:
    return InputError(
        f"{bot.name}: the node {name!r} cannot be part of a whole bot, since {reason}. Replace it in the "
        "tree, or write it with numbers, `if`, `for` over a range, and calls of other such functions."
    )


def _reachable(entries: Iterable[Function]) -> list[Function]:
    found, begun = list[Function](), set[Function]()

    def add(function: Function) -> None:
        if function not in begun:
            begun.add(function)
            for one in expressions_in(function.body):
                if one.form == "call":
                    add(one.about)
            found.append(function)

    for entry in entries:
        add(entry)
    return found


def _key(field: Expression) -> tuple[type, str]:
    return field.parts[0].type.cls or state.Bot, field.name


def _fields_in(functions: Iterable[Function]) -> set[tuple[type, str]]:
    return {
        _key(one) for function in functions for one in expressions_in(function.body) if one.form == "field"
    }


def _fields_set_in(functions: Iterable[Function]) -> set[tuple[type, str]]:
    targets = (
        one.parts[0] for function in functions for one in statements_in(function.body) if one.form == "set"
    )
    records = {(Percept, "players")}  # whose own fields are set through a variable
    return records | {_key(one) for target in targets for one in target.walk() if one.form == "field"}


def _struct(kind: Type, used: set[tuple[type, str]]) -> Struct:
    """A record has only the fields that are used. A value has all, since it is made from them."""
    cls = kind.cls or state.Bot
    is_whole = kind.kind == "value" and cls not in layout.ROWS
    every, remarks = layout.bot_s_fields() if kind == BOT else layout.fields_of(cls), layout.remarks_in(cls)
    fields = (
        Field(name, one, remarks.get(name, ""))
        for name, one in every.items()
        if is_whole or (cls, name) in used
    )
    remark = inspect.cleandoc(cls.__doc__ or "")
    return Struct(kind, "" if remark.startswith(f"{cls.__name__}(") else remark, tuple(fields))


def _part(functions: list[Function], used: set[tuple[type, str]]) -> Part:
    parts = [one for function in functions for one in (*function.parameters, *expressions_in(function.body))]
    structs = dict[Type, Struct]()

    def add(kind: Type) -> None:
        if kind.element:
            add(kind.element)
        elif kind.cls and kind not in structs:
            struct = _struct(kind, used)
            for field in struct.fields:
                add(field.type)
            structs[kind] = struct

    for kind in (*(one.type for one in _struct(BOT, used).fields), *(one.type for one in parts)):
        add(kind)

    def named(form: str) -> Iterator[Any]:
        return iter(dict.fromkeys(one.about for one in parts if one.form == form))

    return Part(tuple(functions), tuple(named("constant")), tuple(named("member")), tuple(structs.values()))
