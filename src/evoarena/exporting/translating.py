"""From the Python of a primitive to a `Program`'s terms, so that no primitive is written a second time."""

import ast
import inspect
import math
import textwrap
import typing
from collections.abc import Collection, Sequence
from typing import Any

from evoarena.compiled import maths
from evoarena.compiled.kernels import Kernel, signature
from evoarena.exporting.naming import Namer, is_plain, snake_case
from evoarena.exporting.program import (
    DECISION_FIELDS,
    NOTHING,
    Body,
    Helper,
    Kind,
    Let,
    Return,
    Statement,
    Term,
    When,
    action,
    arithmetic,
    number,
)
from evoarena.networks.running import squash
from evoarena.sim.bots.mind import ABSENT, Action, Behaviour, doing
from evoarena.sim.bots.tree.definition import DEFINITIONS, WEAPON_TYPE
from evoarena.sim.bots.tree.primitives import basic
from evoarena.trees import Type

_OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
COMPARISONS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_KINDS = {
    float: Kind.NUMBER,
    bool: Kind.TRUTH,
    int: Kind.THING,
    Action: Kind.ACTION,
    Behaviour: Kind.DECISION,
}

# What every target's own library has: the form, and how many numbers it takes.
_BUILT_IN: dict[Any, tuple[str, int]] = {
    min: ("min", 2),
    max: ("max", 2),
    abs: ("abs", 1),
    math.floor: ("floor", 1),
    math.sqrt: ("sqrt", 1),
    maths.sin: ("sin", 1),
    maths.cos: ("cos", 1),
    maths.exp: ("exp", 1),
    basic.sine: ("sin", 1),
    basic.minimum: ("min", 2),
    basic.maximum: ("max", 2),
}
_OUR_OWN = {"min": basic.minimum, "max": basic.maximum}
_REMARKS: dict[Any, str] = {
    doing: "A decision with no wish for a weapon or a distance.",
    basic.upon: "An action that needs an object. Without one the bot stands still, with suitability 0.",
    maths.clamp: "The value, or the end of the range that it has passed.",
    **dict.fromkeys(_OUR_OWN.values(), "The built-in one can round to single precision, which breaks ties."),
    basic._held: "Keeps a number from overflowing.",
    squash: "A neuron's answer to its weighted sum: from 0 to 1, and a half at 0.",
}


class InexpressibleError(Exception):
    """A primitive cannot be exported. The message completes "it cannot be written as code, since ..."."""


def constants_of(kind: Type) -> dict[int, str]:
    """The names of a type's values, where the language itself has constants for them."""
    constants = (one for one in DEFINITIONS.values() if one.primitive.is_constant)
    return {one.body(): one.primitive.name for one in constants if one.primitive.result == kind}


def kind_of(hint: Any) -> Kind:
    if hint in _KINDS:
        return _KINDS[hint]
    if typing.get_origin(hint) is typing.Annotated and isinstance(kind := typing.get_args(hint)[1], Type):
        return Kind.NAME if kind == WEAPON_TYPE or constants_of(kind) else Kind.THING
    raise InexpressibleError(f"it works on a {getattr(hint, '__name__', hint)}, which only the simulator has")


class Library:
    """The helpers that one program has come to need."""

    def __init__(self, namer: Namer, shunned: Collection[str]) -> None:
        self._namer, self._shunned, self._begun = namer, shunned, set[Kernel]()
        self.helpers: dict[Kernel, Helper] = {}
        self.actions = {Action.STAY}

    def call(self, function: Any, arguments: Sequence[Term]) -> Term:
        """The term that calls a primitive, or the function that the primitive only hands on to."""
        if function is Behaviour:
            return Term("decision", Kind.DECISION, _checked(arguments, list(DECISION_FIELDS.values())))
        if function in _BUILT_IN:
            form, count = _BUILT_IN[function]
            if form not in self._shunned:
                return arithmetic(form, *_checked(arguments, [Kind.NUMBER] * count))
            function = _OUR_OWN[form]
        source = source_of(function)
        parameters, result = signature(function)
        names = [parameter.arg for parameter in source.args.args]
        given = dict(zip(names, _checked(arguments, list(map(kind_of, parameters))), strict=True))
        match source.body:
            case [ast.Return(ast.Call() as call)] if any(
                function is one.body for one in DEFINITIONS.values()
            ):
                return _FunctionReader(self, function, given).term(call)
        if function not in self.helpers:
            self._add(function, source, dict(zip(names, map(kind_of, parameters), strict=True)))
        return Term("call", kind_of(result), tuple(arguments), self.helpers[function].name)

    def _add(self, function: Kernel, source: ast.FunctionDef, kinds: dict[str, Kind]) -> None:
        if function in self._begun:
            raise InexpressibleError(f"{function.__name__} calls itself")
        self._begun.add(function)
        reader = _FunctionReader(self, function, {})
        parameters = tuple((reader.declare(name, kind), kind) for name, kind in kinds.items())
        body, result = reader.body(source.body), kind_of(signature(function)[1])
        remark = _REMARKS.get(function) or inspect.getdoc(function) or ""
        name = self._namer.fresh(_identifier(function.__name__))
        self.helpers[function] = Helper(name, remark, parameters, result, body)


def _identifier(name: str) -> str:
    if not is_plain(name.lstrip("_")):
        raise InexpressibleError(f"the name {name!r} is not of ASCII letters, digits and underscores")
    return snake_case(name)


def _checked(arguments: Sequence[Term], kinds: Sequence[Kind]) -> tuple[Term, ...]:
    """The arguments, if they have the kinds that are wanted. `ABSENT` can stand for a name too."""
    if len(arguments) != len(kinds):
        raise InexpressibleError(f"it gives {len(arguments)} arguments where {len(kinds)} are taken")
    for argument, kind in zip(arguments, kinds, strict=True):
        if argument.kind != kind and (argument, kind) != (NOTHING, Kind.NAME):
            raise InexpressibleError(f"it uses a {argument.kind} as a {kind}")
    return tuple(arguments)


def source_of(function: Any) -> ast.FunctionDef:
    """A function's syntax tree, without its docstring. One that we have written carries its `text`."""
    try:
        (source,) = ast.parse(
            getattr(function, "text", "") or textwrap.dedent(inspect.getsource(function))
        ).body
    except (OSError, TypeError, SyntaxError):
        source = None
    if not isinstance(source, ast.FunctionDef):
        raise InexpressibleError(f"there is no Python source of {getattr(function, '__name__', function)}")
    source.body = source.body[ast.get_docstring(source) is not None :]
    return source


class _FunctionReader:
    """Reads one function: arithmetic, comparisons, calls, `if`, `return`, and names that are set once."""

    def __init__(self, library: Library, function: Kernel, known: dict[str, Term]) -> None:
        self._library, self._known, self._namer = library, known, Namer()
        outer = inspect.getclosurevars(function)
        self._scope = {**outer.builtins, **outer.globals, **outer.nonlocals}

    def declare(self, name: str, kind: Kind) -> str:
        self._known[name] = Term("variable", kind, name=self._namer.fresh(_identifier(name)))
        return self._known[name].name

    def body(self, statements: Sequence[ast.stmt]) -> Body:
        return tuple(one for statement in statements for one in self._statement(statement))

    def _statement(self, statement: ast.stmt) -> Sequence[Statement]:
        match statement:
            case ast.Return(ast.IfExp(test, first, second)):
                return [
                    When(self._truth(test), self.body([ast.Return(first)])),
                    *self.body([ast.Return(second)]),
                ]
            case ast.Return(ast.expr() as value):
                return [Return(self.term(value))]
            case ast.If(test, [*_, ast.Return()] as first, second):
                return [When(self._truth(test), self.body(first)), *self.body(second)]
            case ast.Assign([ast.Name(name)], value) if name not in self._known:
                term = self.term(value)
                return [Let(self.declare(name, term.kind), term)]
        raise self._refusal(statement)

    def term(self, expression: ast.expr) -> Term:
        match expression:
            case ast.Name(name) if name in self._known:
                return self._known[name]
            case ast.Attribute(ast.Name(name), field) if name in self._known and field in DECISION_FIELDS:
                return Term("field", DECISION_FIELDS[field], (self._known[name],), field)
            case ast.Name("ABSENT"):
                return NOTHING
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return arithmetic(_OPERATORS[type(operator)], self._number(left), self._number(right))
            case ast.UnaryOp(ast.USub(), operand):
                term = self._number(operand)
                return number(-term.value) if term.form == "number" else arithmetic("negative", term)
            case ast.UnaryOp(ast.Not(), operand):
                return Term("not", Kind.TRUTH, (self._truth(operand),))
            case ast.BoolOp(operator, [*others, last]):
                first = others[0] if len(others) == 1 else ast.BoolOp(operator, others)
                form = "and" if isinstance(operator, ast.And) else "or"
                return Term(form, Kind.TRUTH, (self._truth(first), self._truth(last)))
            case ast.Compare(left, [operator], [right]) if type(operator) in COMPARISONS:
                return self._comparison(COMPARISONS[type(operator)], self.term(left), self.term(right))
            case ast.IfExp(test, first, second):
                return arithmetic("choose", self._truth(test), self._number(first), self._number(second))
            case ast.Call(function, arguments, []):
                return self._library.call(self._value(function), list(map(self.term, arguments)))
        return self._constant(self._value(expression), expression)

    def _comparison(self, form: str, left: Term, right: Term) -> Term:
        if right == NOTHING and form in ("==", "!=") and left.kind in (Kind.THING, Kind.NAME):
            return Term("is_absent" if form == "==" else "is_present", Kind.TRUTH, (left,))
        kind = Kind.ACTION if left.kind == Kind.ACTION and form in ("==", "!=") else Kind.NUMBER
        return Term(form, Kind.TRUTH, _checked((left, right), (kind, kind)))

    def _constant(self, value: Any, expression: ast.expr) -> Term:
        if isinstance(value, Action):
            self._library.actions.add(value)
            return action(value)
        if isinstance(value, Behaviour) and value.target == value.weapon == ABSENT:
            what = self._constant(Action(value.action), expression)
            parts = what, NOTHING, number(value.suitability), NOTHING, number(value.distance)
            return Term("decision", Kind.DECISION, parts)
        if type(value) in (int, float) and math.isfinite(value):
            return number(value)
        raise self._refusal(expression)

    def _value(self, expression: ast.expr) -> Any:
        """The value of an expression that is fixed before the function runs."""
        match expression:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in self._scope:
                return self._scope[name]
            case ast.Attribute(owner, name) if hasattr(found := self._value(owner), name):
                return getattr(found, name)
        raise self._refusal(expression)

    def _number(self, expression: ast.expr) -> Term:
        return _checked([self.term(expression)], [Kind.NUMBER])[0]

    def _truth(self, expression: ast.expr) -> Term:
        return _checked([self.term(expression)], [Kind.TRUTH])[0]

    def _refusal(self, part: ast.AST) -> InexpressibleError:
        return InexpressibleError(f"it uses `{ast.unparse(part).splitlines()[0]}`")
