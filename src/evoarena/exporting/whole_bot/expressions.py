"""Reading the expressions of a kernel."""

import ast
import enum
import itertools
import math
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from evoarena.compiled import maths
from evoarena.compiled.records import Value
from evoarena.exporting.translating import COMPARISONS, InexpressibleError
from evoarena.exporting.whole_bot import folding, layout
from evoarena.exporting.whole_bot.code import BOT, FLOAT, INT, SELF, Expression, Function, Type, literal
from evoarena.exporting.whole_bot.runtime.state import Bot
from evoarena.sim.navigation.graph import Graph

OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Mod: "%",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.LShift: "<<",
    ast.RShift: ">>",
}
_OF_FRACTIONS: dict[Any, str] = {  # what every target's own library has
    math.sqrt: "sqrt",
    math.floor: "floor",
    maths.sin: "sin",
    maths.cos: "cos",
    maths.exp: "exp",
    maths.atan2: "atan2",
    random.random: "random",
}


class Definitions(Protocol):
    """Where an expression finds all that lies outside its function."""

    def function(self, python: Any) -> Function: ...

    def constant(self, name: str, value: Any) -> Expression: ...

    def figure(self, cls: type, name: str) -> Expression | None:
        """What stands for a field, if that never changes in this bot."""


def refusal(part: ast.AST) -> InexpressibleError:
    return InexpressibleError(f"it uses `{ast.unparse(part).splitlines()[0]}`")


def the_one(kind: Type) -> Expression:
    """The bot, or its one member of that type."""
    return SELF if kind.cls is None else Expression("field", kind, (SELF,), layout.MEMBERS[kind.cls])


class ExpressionReader:
    def __init__(self, definitions: Definitions, scope: Mapping[str, Any]) -> None:
        self._definitions, self._scope = definitions, scope
        self.known: dict[str, Expression] = {}  # what each local name stands for

    def read(self, node: ast.expr) -> Expression:
        match node:
            case ast.Constant(bool() | int() | float() as value):
                return literal(value)
            case ast.Name(name) if name in self.known:
                return self.known[name]
            case ast.Name(name) | ast.Attribute(_, name) if self._is_fixed(node):
                return self._fixed(name, self._value(node))
            case ast.Attribute(owner, name):
                return self._field(self.read(owner), name)
            case ast.Subscript(owner, index) if element := (array := self.read(owner)).type.element:
                return Expression("index", element, (array, folding.fitted(self.read(index), INT)))
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return folding.calculated(OPERATORS[type(operator)], self.read(left), self.read(right))
            case ast.UnaryOp(ast.USub(), operand):
                kind = folding.number_type(part := self.read(operand))
                return (
                    literal(-part.value) if part.form == "literal" else Expression("negative", kind, (part,))
                )
            case ast.UnaryOp(ast.Not(), operand):
                return folding.negated(self.truth(operand))
            case ast.BoolOp(operator, tests):
                form = "and" if isinstance(operator, ast.And) else "or"
                return folding.joined(form, list(_until_settled(form, map(self.truth, tests))))
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp(test, first, second):
                if (condition := self.truth(test)).form == "literal":
                    return self.read(first if condition.value else second)
                return folding.chosen(condition, self.read(first), self.read(second))
            case ast.Call(function, arguments, []) if self._is_fixed(function):
                return self._call(self._value(function), list(map(self.read, arguments)))
        raise refusal(node)

    def truth(self, node: ast.expr) -> Expression:
        return folding.as_truth(self.read(node))

    def _is_fixed(self, node: ast.expr) -> bool:
        """Whether it names something of the module, and not of the function."""
        if isinstance(node, ast.Attribute):
            return self._is_fixed(node.value)
        return isinstance(node, ast.Name) and node.id not in self.known and node.id in self._scope

    def _value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            return getattr(self._value(node.value), node.attr)
        assert isinstance(node, ast.Name)
        return self._scope[node.id]

    def _fixed(self, name: str, value: Any) -> Expression:
        if isinstance(value, enum.IntEnum):
            return Expression("member", INT, name=value.name.lower(), value=int(value), about=type(value))
        return self._definitions.constant(name, value)

    def _field(self, owner: Expression, name: str) -> Expression:
        cls = Bot if owner.type == BOT else owner.type.cls
        kind = layout.fields_of(cls).get(name) if cls else None
        if owner.type == BOT:
            kind = layout.any_field(name)
        if cls is None or kind is None:
            raise InexpressibleError(f"it reads `{name}`, which it cannot have")
        if layout.is_one_of_a_kind(kind):
            return the_one(kind)
        if figure := self._definitions.figure(cls, name):
            return figure
        if (kind.kind == "array" and not kind.length) or name not in layout.fields_of(cls):
            raise InexpressibleError(f"it reads `{name}`, which only the simulator has")
        return Expression("field", kind, (owner,), name)

    def _comparison(self, node: ast.Compare) -> Expression:
        match node:
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [ast.Tuple(options)]):
                test, form = ("==", "or") if isinstance(operator, ast.In) else ("!=", "and")
                return folding.joined(
                    form, [folding.compared(test, self.read(left), self.read(one)) for one in options]
                )
        if not all(type(operator) in COMPARISONS for operator in node.ops):
            raise refusal(node)
        pairs = itertools.pairwise(map(self.read, (node.left, *node.comparators)))
        tests = [
            folding.compared(COMPARISONS[type(one)], *pair) for one, pair in zip(node.ops, pairs, strict=True)
        ]
        return folding.joined("and", list(_until_settled("and", tests)))

    def _call(self, function: Any, arguments: list[Expression]) -> Expression:
        if function in _OF_FRACTIONS:
            return Expression(
                _OF_FRACTIONS[function], FLOAT, tuple(folding.fitted(one, FLOAT) for one in arguments)
            )
        if function in (min, max, abs):
            return _of_numbers(function.__name__, arguments)
        if function is len:
            return _length(*arguments)
        if function is float:
            return folding.fitted(folding.as_float(*arguments), FLOAT)
        if function is int or isinstance(function, enum.EnumType):
            return (
                arguments[0]
                if folding.number_type(*arguments) == INT
                else Expression("to_int", INT, tuple(arguments))
            )
        if isinstance(function, type) and issubclass(function, Value):
            cls: type = function
            return Expression("new", layout.type_of(cls), _fitted(arguments, layout.fields_of(cls).values()))
        called = self._definitions.function(function)
        given = [one for one in arguments if not layout.is_one_of_a_kind(one.type)]
        return Expression(
            "call", called.result, _fitted(given, [one.type for one in called.parameters]), about=called
        )


def _until_settled(form: str, tests: Iterable[Expression]) -> Iterator[Expression]:
    """The tests that Python would make. Those after them are not even read."""
    for test in tests:
        yield test
        if test == literal(form == "or"):
            return


def _fitted(arguments: Sequence[Expression], kinds: Iterable[Type]) -> tuple[Expression, ...]:
    return tuple(folding.fitted(one, kind) for one, kind in zip(arguments, kinds, strict=True))


def _of_numbers(name: str, arguments: list[Expression]) -> Expression:
    kind = folding.number_type(*arguments)
    if len(arguments) > 2:
        arguments = [_of_numbers(name, arguments[:-1]), arguments[-1]]
    parts = tuple(folding.fitted(one, kind) for one in arguments)
    return Expression(f"whole_{name}" if kind == INT else name, kind, parts)


def _length(array: Expression) -> Expression:
    if array.form == "field" and (array.parts[0].type.cls, array.name) == (Graph, "landmarks"):
        return Expression("field", INT, (SELF,), "item_count")
    if array.form == "constant":
        return Expression("count", INT, (array,))
    if not array.type.length:
        raise InexpressibleError("it takes the length of an array that it was handed")
    return literal(array.type.length)
