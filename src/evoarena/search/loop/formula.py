"""Fitness as a formula over named statistics. Python parses the text, but never runs it."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError, suggestion

MAX_LENGTH = 1000  # characters
MAX_NESTING = 100  # levels, well within Python's limit of recursion

# Far beyond any real fitness, yet small enough that no sum of results overflows.
_LARGEST_RESULT = 1e100

_Values = Mapping[str, NDArray[Any]]
_Term = Callable[[_Values], Any]

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_FUNCTIONS_OF_ONE = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "log": np.log,
    "exp": np.exp,
    "atan": np.arctan,
    "tanh": np.tanh,
}
_FUNCTIONS_OF_MANY = {"min": np.minimum, "max": np.maximum}
_FUNCTIONS = [*_FUNCTIONS_OF_MANY, *_FUNCTIONS_OF_ONE]

_FOREIGN_CHARACTER = re.compile(r"[^a-zA-Z0-9_ .,()+\-*/<>=!]")
_ALLOWED = f"Use statistics, numbers, + - * / **, comparisons, a if test else b, and {', '.join(_FUNCTIONS)}."
_CONTEXT = 60  # characters that an error shows to each side of its place


class Formula:
    """A formula, parsed from `text` and checked against the statistics' `names`. Errors cite `source`."""

    def __init__(self, text: str, names: Iterable[str], source: str = "fitness") -> None:
        self.text = re.sub(r"\s", " ", text).strip()
        self.source = source
        self.uses: list[str] = []
        self._names = {name.lower(): name for name in names}
        self._evaluate = self._term(self._parse(), 1)

    def __call__(self, statistics: _Values) -> NDArray[np.float64]:
        """The formula's value for each element of the statistics, which all have one shape."""
        shape = np.broadcast_shapes(*(array.shape for array in statistics.values()))
        with np.errstate(all="ignore"):
            result = np.full(shape, self._evaluate(statistics), dtype=np.float64)
        unusable = ~(np.abs(result) <= _LARGEST_RESULT)
        if unusable.any():
            first = np.unravel_index(unusable.argmax(), shape)
            values = ", ".join(f"{name} = {statistics[name][first]:g}" for name in self.uses)
            raise InputError(
                f"{self.source}: '{self.text}' gives {result[first]:g}{' for ' if values else ''}{values}. "
                "Keep divisors and the arguments of log and sqrt above zero, and powers small: "
                "for example, divide by max(deaths, 1), not by deaths."
            )
        return result

    def _parse(self) -> ast.expr:
        if not self.text:
            raise InputError(f"{self.source}: the formula is empty. {_ALLOWED}")
        if len(self.text) > MAX_LENGTH:
            raise InputError(f"{self.source}: the formula has over {MAX_LENGTH} characters. Shorten it.")
        if foreign := _FOREIGN_CHARACTER.search(self.text):
            raise self._error(foreign.start(), f"{foreign[0]!r} has no meaning in a formula. {_ALLOWED}")
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text, mode="eval").body
        except SyntaxError as error:
            offset = error.offset - 1 if error.offset else len(self.text)
            remedy = "Check the brackets, and put one operator between any two values, as in 5 * deaths."
            raise self._error(offset, f"the formula cannot be read. {remedy}") from None
        except (RecursionError, MemoryError):
            raise self._too_deep(0) from None

    def _term(self, node: ast.expr, depth: int) -> _Term:
        if depth > MAX_NESTING:
            raise self._too_deep(node.col_offset)
        match node:
            case ast.Constant(value=int() | float() as number):
                if abs(number) > _LARGEST_RESULT:
                    raise self._error(node.col_offset, "this number is too large. Use a smaller one.")
                return lambda _: float(number)
            case ast.Name():
                return self._name(node)
        function, operands = self._operation(node)
        terms = [self._term(operand, depth + 1) for operand in operands]
        # A comparison's truth becomes 0 or 1 here, before anything can add it up as a bool.
        return lambda values: np.asarray(function(*(term(values) for term in terms)), dtype=np.float64)

    def _name(self, node: ast.Name) -> _Term:
        name = self._names.get(node.id.lower())
        if name is None and node.id.lower() == "pi":
            return lambda _: np.pi
        if name is None:
            hint = suggestion(node.id, self._names.values())
            raise self._error(node.col_offset, f"unknown statistic '{node.id}'. {hint}")
        if name not in self.uses:
            self.uses.append(name)
        return lambda values: np.asarray(values[name], dtype=np.float64)

    def _operation(self, node: ast.expr) -> tuple[Callable[..., Any], list[ast.expr]]:
        match node:
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return _OPERATORS[type(operator)], [left, right]
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)], [operand]
            case ast.Compare(left, tests, others) if all(type(test) in _OPERATORS for test in tests):
                return _chain_of([_OPERATORS[type(test)] for test in tests]), [left, *others]
            case ast.IfExp(test, then, otherwise):
                return np.where, [test, then, otherwise]
            case ast.Call(ast.Name() as function, arguments, []):
                return self._function(function, len(arguments)), arguments
            case ast.Tuple():
                raise self._error(
                    node.col_offset, "a comma stands outside a function. Write decimals as 0.5."
                )
        raise self._error(node.col_offset, f"this cannot be part of a formula. {_ALLOWED}")

    def _function(self, node: ast.Name, count: int) -> Callable[..., Any]:
        name = node.id.lower()
        if name in _FUNCTIONS_OF_ONE:
            if count != 1:
                raise self._error(
                    node.col_offset, f"{name} takes one argument, not {count}. Write {name}(x)."
                )
            return _FUNCTIONS_OF_ONE[name]
        if name in _FUNCTIONS_OF_MANY:
            if count < 2:
                raise self._error(node.col_offset, f"{name} takes two arguments or more. Write {name}(a, b).")
            return lambda *values: reduce(_FUNCTIONS_OF_MANY[name], values)
        raise self._error(node.col_offset, f"unknown function '{node.id}'. {suggestion(name, _FUNCTIONS)}")

    def _too_deep(self, offset: int) -> InputError:
        return self._error(offset, f"the formula is nested more than {MAX_NESTING} deep. Simplify it.")

    def _error(self, offset: int, message: str) -> InputError:
        start = max(0, offset - _CONTEXT)
        shown = "".join(one if one.isprintable() else " " for one in self.text[start : offset + _CONTEXT])
        caret = " " * (offset - start) + "^"
        return InputError(f"{self.source}, column {offset + 1}: {message}\n    {shown}\n    {caret}")


def _chain_of(tests: list[Callable[..., Any]]) -> Callable[..., Any]:
    """A chain of comparisons such as a < b < c, which holds if each neighbouring pair does."""
    return lambda *values: reduce(
        np.logical_and, (test(*pair) for test, pair in zip(tests, pairwise(values), strict=True))
    )
