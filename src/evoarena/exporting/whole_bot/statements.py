"""Reading the statements of a kernel."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evoarena.exporting.naming import is_plain
from evoarena.exporting.translating import InexpressibleError
from evoarena.exporting.whole_bot import folding, layout
from evoarena.exporting.whole_bot.code import FLOAT, INT, Block, Expression, Statement, Type, literal
from evoarena.exporting.whole_bot.expressions import (
    OPERATORS,
    Definitions,
    ExpressionReader,
    refusal,
    the_one,
)


class _NoWholeNumberError(Exception):
    """A variable that began as a whole number is given a fraction, so its function must be read again."""


def read_function(
    source: ast.FunctionDef,
    kinds: Sequence[Type],
    result: Type,
    definitions: Definitions,
    scope: Mapping[str, Any],
) -> tuple[tuple[Expression, ...], Block]:
    """A function's parameters, but for those that are members of the bot; and its body."""
    fractions = set[str]()
    while True:
        reader = _StatementReader(source, result, ExpressionReader(definitions, scope), fractions)
        named = zip((one.arg for one in source.args.args), kinds, strict=True)
        parameters = [reader.introduce(name, kind) for name, kind in named]
        try:
            return tuple(one for one in parameters if one.form == "variable"), reader.block(source.body)
        except _NoWholeNumberError as error:
            fractions.add(error.args[0])


class _StatementReader:
    def __init__(
        self, source: ast.FunctionDef, result: Type, reader: ExpressionReader, fractions: set[str]
    ) -> None:
        self._result, self._reader, self._fractions = result, reader, fractions
        names = (one for one in ast.walk(source) if isinstance(one, ast.Name))
        self._assignments = Counter(one.id for one in names if isinstance(one.ctx, ast.Store))

    def introduce(self, name: str, kind: Type) -> Expression:
        if not is_plain(name) and name != "_":
            raise InexpressibleError(f"the name {name!r} is not of ASCII letters, digits and underscores")
        kind = FLOAT if name in self._fractions else kind
        variable = Expression("variable", kind, name="turn" if name == "_" else name)
        self._reader.known[name] = the_one(kind) if layout.is_one_of_a_kind(kind) else variable
        return self._reader.known[name]

    def block(self, nodes: Sequence[ast.stmt]) -> Block:
        block = list[Statement]()
        for node in nodes:
            block += self._statement(node)
            if block and block[-1].form == "return":
                break
        return tuple(block)

    def _statement(self, node: ast.stmt) -> Iterator[Statement]:
        read = self._reader.read
        match node:
            case ast.Expr(ast.Constant(str() as text)):
                yield Statement("remark", text=text)
            case ast.Expr(ast.Call() as call):
                yield Statement("do", (read(call),))
            case ast.Return(value):
                yield Statement("return", (folding.fitted(read(value), self._result),) if value else ())
            case ast.Assign([ast.Tuple() as targets], ast.IfExp(test, first, second)):
                branches: list[list[ast.stmt]] = [[ast.Assign([targets], one)] for one in (first, second)]
                yield from self._statement(ast.If(test, *branches))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                yield from self._at_once(targets, values)
            case ast.Assign([target], value):
                yield from self._set(target, read(value), isinstance(value, ast.Constant))
            case ast.AugAssign(target, operator, value) if type(operator) in OPERATORS:
                yield from self._set(target, read(ast.BinOp(target, operator, value)), True)
            case ast.If(test, first, second):
                if (condition := self._reader.truth(test)).form == "literal":
                    yield from self.block(first if condition.value else second)
                else:
                    yield Statement("if", (condition,), (self.block(first), self.block(second)))
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [_] | [_, _] as bounds), body, []):
                ends = [literal(0), *(folding.fitted(read(one), INT) for one in bounds)][-2:]
                yield Statement("for", (self.introduce(name, INT), *ends), (self.block(body),))
            case ast.While(test, body, []):
                yield Statement("while", (self._reader.truth(test),), (self.block(body),))
            case ast.Break():
                yield Statement("break")
            case _:
                raise refusal(node)

    def _at_once(self, targets: Sequence[ast.expr], nodes: Sequence[ast.expr]) -> Iterator[Statement]:
        """Several assignments. A value waits in a variable of its own while a later one needs the old."""
        values, waiting = list(map(self._reader.read, nodes)), list[Statement]()
        for at, (target, value) in enumerate(zip(targets, values, strict=True)):
            is_new = isinstance(target, ast.Name) and target.id not in self._reader.known
            if not is_new and any(
                _depends_on(later, self._reader.read(target)) for later in values[at + 1 :]
            ):
                name = next(one.name for one in self._reader.read(target).walk() if one.name)
                kept = Expression("variable", value.type, name=f"new_{name}")
                yield Statement("set", (kept, value))
                waiting += self._set(target, kept, True)
            else:
                yield from self._set(target, value, isinstance(nodes[at], ast.Constant))
        yield from waiting

    def _set(self, node: ast.expr, value: Expression, is_meant: bool) -> Iterator[Statement]:
        """An assignment. A name that only stands for a member or for a folded number is not written."""
        known = self._reader.known
        if isinstance(node, ast.Name) and (node.id not in known or layout.is_one_of_a_kind(value.type)):
            is_folded = value.form == "literal" and not is_meant and self._assignments[node.id] == 1
            if is_folded or layout.is_one_of_a_kind(value.type) or (value.type.element and value.is_pure):
                known[node.id] = value
                return
            self.introduce(node.id, value.type)
        target = self._reader.read(node)
        if (
            isinstance(node, ast.Name)
            and (target.type, value.type) == (INT, FLOAT)
            and node.id not in self._fractions
        ):
            raise _NoWholeNumberError(node.id)
        if target.form != "literal" and target != value:  # a field that is folded is never set
            yield Statement("set", (target, folding.fitted(value, target.type)))


def _depends_on(value: Expression, target: Expression) -> bool:
    calls_may_read_it = target.form != "variable"
    return any(
        one == target or (calls_may_read_it and one.form == "call" and one.about.is_method)
        for one in value.walk()
    )
