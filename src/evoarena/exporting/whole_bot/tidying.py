"""Removing what folding has left unused, and declaring each variable in the innermost block that needs it."""

from collections.abc import Iterator
from dataclasses import replace

from evoarena.exporting.whole_bot.code import Block, Expression, Statement, expressions_in, statements_in


def tidied(block: Block, parameters: tuple[Expression, ...]) -> Block:
    while (shorter := tuple(_needed(block, _read_in(block)))) != block:
        block = shorter
    return tuple(_declaring(block, set(parameters)))


def _read_in(block: Block) -> set[Expression]:
    parts = (
        part
        for one in statements_in(block)
        for part in one.parts[one.form == "set" and one.parts[0].form == "variable" :]
    )
    return {one for part in parts for one in part.walk() if one.form == "variable"}


def _needed(block: Block, read: set[Expression]) -> Iterator[Statement]:
    for statement in block:
        statement = replace(statement, blocks=tuple(tuple(_needed(one, read)) for one in statement.blocks))
        is_pure = all(part.is_pure for part in statement.parts)
        if (
            statement.form == "set"
            and statement.parts[0].form == "variable"
            and statement.parts[0] not in read
        ):
            yield from [Statement("do", statement.parts[1:])] * (not is_pure)
        elif not (is_pure and (statement.form == "do" or (statement.blocks and not any(statement.blocks)))):
            yield statement


def _declaring(block: Block, declared: set[Expression]) -> Iterator[Statement]:
    declared = set(declared)
    for at, statement in enumerate(block):
        targets = (one.parts[0] for one in statement.walk() if one.form == "set")
        new = [one for one in dict.fromkeys(targets) if one.form == "variable" and one not in declared]
        if statement.form == "set" and new:
            declared.update(new)
            yield replace(statement, form="let")
            continue
        later = set(expressions_in(block[at + 1 :])) if new else set()
        for variable in (one for one in new if one in later):
            declared.add(variable)
            yield Statement("declare", (variable,))
        yield replace(statement, blocks=tuple(tuple(_declaring(one, declared)) for one in statement.blocks))
