"""Declaring the functions that a user's own trees are made of."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

from evoarena import trees
from evoarena.common.errors import InputError, suggestion
from evoarena.search.own_game.bots import OPERATORS, OwnBot, OwnTree
from evoarena.trees import COMPLEMENT, LITERAL, NUMBER, Primitive, Type

MOST_FUNCTIONS = 1000
MOST_ARGUMENTS = 8

NAME = r"[A-Za-z]\w{0,63}"  # of a function, a type, a statistic or a parameter
_SIGNATURE = re.compile(rf"({NAME})(\((?:{NAME}(?:,{NAME})*)?\))?->({NAME})", re.ASCII)
_FORMS = 'Write it like "flee(Enemy, Number) -> Move" or "LEFT -> Move", or as "+", "*" or "1 -".'


class Language:
    """The functions of your own trees. A whole tree gives what the first one gives.

    Each is a text such as "flee(Enemy, Number) -> Move". A class stands for its annotated public methods.
    """

    def __init__(self, *functions: str | type) -> None:
        self._signatures = [
            text for one in functions for text in ([one] if isinstance(one, str) else _methods_of(one))
        ]
        self.declared = _declared(self._signatures)

    def __iter__(self) -> Iterator[str]:
        return iter(self._signatures)

    def __repr__(self) -> str:
        return f"Language({', '.join(map(repr, self))})"

    def parse(self, text: str) -> OwnBot:
        """The bot for a tree that you wrote yourself, or for a champion's text."""
        return OwnTree(trees.parse(text, self.declared, "the tree"), self.declared)


def refuse_unusable(language: trees.TreeLanguage) -> None:
    """Refuse a function that can stand in no tree, as the search would silently go without it."""
    functions = language.primitives.values()
    wanted, makeable = {language.root}, {NUMBER}
    while more := {kind for one in functions if one.result in wanted for kind in one.parameters} - wanted:
        wanted |= more
    while more := {one.result for one in functions if makeable.issuperset(one.parameters)} - makeable:
        makeable |= more
    for one in functions:
        if one.result not in wanted:
            raise InputError(
                f"'{one.name}' gives a {one.result.name}, which has no place in a tree that gives a "
                f"{language.root.name}, as the first function does. "
                f"{suggestion(one.result.name, [kind.name for kind in wanted])} Or else remove it."
            )
        for kind in (kind for kind in one.parameters if kind not in makeable):
            raise InputError(
                f"'{one.name}' takes a {kind.name}, and every {kind.name} needs arguments without end. "
                f'Add a constant or a function that gives one, such as "FIRST -> {kind.name}".'
            )


def _methods_of(game: type) -> Iterator[str]:
    def name_of(hint: Any, method: str) -> str:
        if hint is inspect.Signature.empty:
            raise InputError(
                f"{game.__name__}.{method} lacks a type. Annotate its arguments and its result, "
                "or begin its name with _ to keep it from the trees."
            )
        name = getattr(hint, "__name__", str(hint))
        return NUMBER.name if name == "float" else name

    for name in dict.fromkeys(name for one in game.__mro__ for name in vars(one)):
        if inspect.isfunction(method := inspect.getattr_static(game, name)) and not name.startswith("_"):
            found = inspect.signature(method)
            _, *parameters = found.parameters.values()
            arguments = ", ".join(name_of(one.annotation, name) for one in parameters)
            yield f"{name}({arguments}) -> {name_of(found.return_annotation, name)}"


def _declared(signatures: list[str]) -> trees.TreeLanguage:
    if not 1 <= len(signatures) <= MOST_FUNCTIONS:
        raise InputError(f"the language has {len(signatures)} functions. Give 1 to {MOST_FUNCTIONS:,}.")
    types, primitives = {NUMBER.name.lower(): NUMBER}, dict[str, Primitive]()
    for text in signatures:
        primitive = _primitive(text, types)
        if primitive.name.lower() in (LITERAL, *primitives):
            raise InputError(f"the language cannot have '{text}', as that name is taken. Rename it.")
        primitives[primitive.name.lower()] = primitive
    given = {NUMBER, *(one.result for one in primitives.values())}
    for one in primitives.values():
        for kind in (kind for kind in one.parameters if kind not in given):
            raise InputError(f"{one.name} takes a {kind.name}, which no function gives. Add one that does.")
    first, *_ = primitives.values()
    return trees.TreeLanguage(first.result, {one.name: one for one in primitives.values()})


def _primitive(text: str, types: dict[str, Type]) -> Primitive:
    """The function that a signature declares. `types` holds those met so far, by lower-case name."""
    tight = re.sub(r"(?<=\W)\s+|\s+(?=\W)", "", text.strip()[:1000])
    if (sign := COMPLEMENT if tight == "1-" else tight) in OPERATORS:
        return Primitive(sign, (NUMBER,) * (1 if sign == COMPLEMENT else 2), NUMBER, "")
    if not (found := _SIGNATURE.fullmatch(tight)):
        raise InputError(f"{text[:80]!r} is no function. {_FORMS}")
    name, brackets, gives = found.groups()
    *parameters, result = (
        types.setdefault(word.lower(), Type(word)) for word in [*re.findall(NAME, brackets or ""), gives]
    )
    if len(parameters) > MOST_ARGUMENTS:
        raise InputError(f"{name} takes {len(parameters)} arguments. Give it at most {MOST_ARGUMENTS}.")
    return Primitive(name, tuple(parameters), result, "", is_constant=brackets is None)
