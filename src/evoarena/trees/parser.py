"""Text to a well-typed tree.

sum     = product {"+" product | "-" product}     where only the number 1 may stand before "-"
product = atom {"*" atom}
atom    = ["-"] number | "(" sum ")" | name ["(" [sum {"," sum} [","]] ")"]
"""

from itertools import pairwise
from typing import NamedTuple

from evoarena.common.errors import InputError, suggestion
from evoarena.trees.growth import Grower
from evoarena.trees.language import (
    ADD,
    COMPLEMENT,
    LARGEST_NUMBER,
    MAX_DEPTH,
    MAX_NODES,
    MULTIPLY,
    Node,
    Primitive,
    TreeLanguage,
    Type,
    literal,
)
from evoarena.trees.printer import to_line
from evoarena.trees.tokens import Token, Tokens

_OPERATORS = (ADD, MULTIPLY, COMPLEMENT)
_EXAMPLE_DEPTH = 6
_TOO_LARGE = f"the tree has more than {MAX_NODES} nodes. Make it smaller."
_TOO_DEEP = f"the tree is nested more than {MAX_DEPTH} deep. Make it flatter."
_SUBTRACTION = "the only subtraction is 1 - x, in brackets if it follows a +. For a - b, write a + -1 * b."


def parse(text: str, language: TreeLanguage, source: str) -> Node:
    """The tree in `text`, which came from the file named `source`."""
    return _Parser(Tokens(text, source), language).tree()


class _Phrase(NamedTuple):
    """A subtree, and the token at which its text begins."""

    node: Node
    start: Token


class _Parser:
    def __init__(self, tokens: Tokens, language: TreeLanguage) -> None:
        self._tokens = tokens
        self._language = language
        self._nodes = 0
        self._open_brackets = 0
        names = {name: name for name in language.primitives if name not in _OPERATORS}
        self._names = {
            word: language.primitives[name] for word, name in (names | {**language.aliases}).items()
        }

    def tree(self) -> Node:
        root = self._language.root
        if self._tokens.ahead.kind == "end":
            raise self._tokens.error(self._tokens.ahead, f"there is no tree here.{self._example(root)}")
        phrase = self._sum()
        if self._tokens.ahead.kind != "end":
            raise self._unexpected("the end of the tree", "Check the brackets before it, or remove it.")
        self._check_type(phrase, root, "the whole tree")
        return phrase.node

    def _sum(self) -> _Phrase:
        left = self._product()
        while self._tokens.ahead.text in ("+", "-"):
            sign = self._tokens.take()
            if sign.text == "+":
                node = self._operate(ADD, sign, [left, self._product()])
            elif left.node == literal(1):
                self._nodes -= 1  # this 1 is part of the operator
                node = self._operate(COMPLEMENT, sign, [self._product()])
            else:
                raise self._tokens.error(sign, _SUBTRACTION)
            left = _Phrase(node, left.start)
        return left

    def _product(self) -> _Phrase:
        left = self._atom()
        while self._tokens.ahead.text == "*":
            sign = self._tokens.take()
            left = _Phrase(self._operate(MULTIPLY, sign, [left, self._atom()]), left.start)
        if self._tokens.ahead.text == "/":
            raise self._tokens.error(self._tokens.ahead, "there is no division. For x / 2, write 0.5 * x.")
        return left

    def _atom(self) -> _Phrase:
        start = self._tokens.ahead
        if start.kind == "number" or start.text == "-":
            return _Phrase(self._number(), start)
        if start.kind == "name":
            return _Phrase(self._call(), start)
        if start.text != "(":
            raise self._unexpected("a name, a number or '('", "Add the value that is missing.")
        self._open()
        inner = self._sum()
        self._close("')'")
        return _Phrase(inner.node, start)

    def _number(self) -> Node:
        start = self._tokens.ahead
        sign = -1 if self._tokens.skip("-") else 1
        if self._tokens.ahead.kind != "number":
            raise self._tokens.error(start, "only a number can have a minus sign. For -x, write -1 * x.")
        value = float(self._tokens.take().text)
        if value > LARGEST_NUMBER:
            raise self._tokens.error(start, f"a number must lie within +-{LARGEST_NUMBER:,.0f}.")
        return self._counted(literal(sign * value), start)

    def _call(self) -> Node:
        word = self._tokens.take()
        has_brackets = self._tokens.ahead.text == "("
        primitive = self._look_up(word, has_brackets)
        arguments = self._arguments() if has_brackets else []
        if len(arguments) != len(primitive.parameters):
            raise self._tokens.error(word, _wrong_count(primitive, arguments))
        return self._apply(primitive, word, arguments)

    def _look_up(self, word: Token, has_brackets: bool) -> Primitive:
        spelling = word.text.lower()
        found = [primitive for name, primitive in self._names.items() if name.lower() == spelling]
        if not found:
            raise self._tokens.error(word, f"unknown name {word}. {suggestion(word.text, self._names)}")
        # Letter case is free, so only brackets tell a function enemy() from a constant ENEMY.
        return next((primitive for primitive in found if primitive.is_constant != has_brackets), found[0])

    def _arguments(self) -> list[_Phrase]:
        self._open()
        arguments = []
        while self._tokens.ahead.text != ")" and self._tokens.ahead.kind != "end":
            arguments.append(self._sum())
            if not self._tokens.skip(","):
                break
        self._close("',' or ')'")
        return arguments

    def _open(self) -> None:
        bracket = self._tokens.take()
        self._open_brackets += 1
        if self._open_brackets > MAX_DEPTH:
            raise self._tokens.error(bracket, _TOO_DEEP)

    def _close(self, expected: str) -> None:
        if not self._tokens.skip(")"):
            raise self._unexpected(expected, "Close every bracket, and put commas between arguments.")
        self._open_brackets -= 1

    def _operate(self, name: str, sign: Token, operands: list[_Phrase]) -> Node:
        if name not in self._language.primitives:
            raise self._tokens.error(sign, f"{sign} cannot be used in this kind of tree. Remove it.")
        return self._apply(self._language.primitives[name], sign, operands)

    def _apply(self, primitive: Primitive, token: Token, arguments: list[_Phrase]) -> Node:
        for index, (argument, wanted) in enumerate(zip(arguments, primitive.parameters, strict=True)):
            is_operator = primitive.name in _OPERATORS
            role = f"each side of {token}" if is_operator else f"argument {index + 1} of {primitive.name}"
            self._check_type(argument, wanted, role)
        return self._counted(Node(primitive.name, tuple(argument.node for argument in arguments)), token)

    def _counted(self, node: Node, token: Token) -> Node:
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise self._tokens.error(token, _TOO_LARGE)
        if node.depth > MAX_DEPTH:
            raise self._tokens.error(token, _TOO_DEEP)
        return node

    def _check_type(self, phrase: _Phrase, wanted: Type, role: str) -> None:
        found = self._language.type_of(phrase.node)
        if not found.fits(wanted):
            message = f"expected {_a(wanted)} as {role}, but found {_a(found)}.{self._example(wanted)}"
            raise self._tokens.error(phrase.start, message)

    def _example(self, wanted: Type) -> str:
        example = Grower(self._language).smallest(wanted, _EXAMPLE_DEPTH)
        return f" For example, {to_line(example, self._language)} would fit." if example else ""

    def _unexpected(self, expected: str, remedy: str) -> InputError:
        found = self._tokens.ahead
        return self._tokens.error(found, f"expected {expected}, but found {found}. {remedy}")


def _wrong_count(primitive: Primitive, arguments: list[_Phrase]) -> str:
    count = len(primitive.parameters)
    types = ", ".join(parameter.name for parameter in primitive.parameters)
    usage = primitive.name if primitive.is_constant else f"{primitive.name}({types})"
    message = f"{primitive.name} takes {count} argument{'' if count == 1 else 's'}, not {len(arguments)}."
    numbers = [argument.start.text.isdigit() for argument in arguments]
    has_decimal_comma = len(arguments) > count and any(map(all, pairwise(numbers)))
    return f"{message} Write {usage}{', with a point in decimals (0.5)' if has_decimal_comma else ''}."


def _a(kind: Type) -> str:
    return f"{'an' if kind.name[0] in 'AEIOU' else 'a'} {kind.name}"
