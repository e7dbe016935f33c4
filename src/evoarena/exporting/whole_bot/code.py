"""A whole bot's code before it is in any language. Its names are in snake case."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Type:
    """A value is copied and never changed. A record, an array and the bot are changed in place."""

    kind: Literal["int", "float", "bool", "void", "value", "record", "array", "bot"]
    cls: type | None = None
    element: "Type | None" = None
    length: int = 0  # of an array, if that is known


INT, FLOAT, BOOL, VOID, BOT = Type("int"), Type("float"), Type("bool"), Type("void"), Type("bot")


@dataclass(frozen=True)
class Expression:
    """Its form is a key of a target's `[forms]`, whose text takes the name and the parts."""

    form: str
    type: Type
    parts: tuple["Expression", ...] = ()
    name: str = ""
    value: Any = None  # of a number or a truth that is known beforehand
    about: Any = field(default=None, hash=False)  # the `Function`, `Constant` or enum that it names

    def walk(self) -> Iterator["Expression"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def is_pure(self) -> bool:
        """Whether working it out changes nothing, and asks the game nothing."""
        return all(one.about.is_pure for one in self.walk() if one.form == "call")


SELF = Expression("self", BOT)


def literal(value: float) -> Expression:
    return Expression("literal", {bool: BOOL, int: INT, float: FLOAT}[type(value)], value=value)


@dataclass(frozen=True)
class Statement:
    """Its form is a key of `[forms]` too: `set`, `let`, `declare`, `do`, `return`, `if`, `for` and so on."""

    form: str
    parts: tuple[Expression, ...] = ()  # the target or the counter comes first
    blocks: tuple["Block", ...] = ()  # of an `if`: the one for true, and the one for false
    text: str = ""  # of a remark; or the operator of a `set` that changes its target

    def walk(self) -> Iterator["Statement"]:
        yield self
        for block in self.blocks:
            yield from statements_in(block)


Block = tuple[Statement, ...]


def statements_in(block: Block) -> Iterator[Statement]:
    return (one for statement in block for one in statement.walk())


def expressions_in(block: Block) -> Iterator[Expression]:
    return (one for statement in statements_in(block) for part in statement.parts for one in part.walk())


@dataclass(eq=False)
class Function:
    name: str
    remark: str
    parameters: tuple[Expression, ...]
    result: Type
    role: Literal["private", "public", "question", "answer", "given"] = "private"
    body: Block = ()
    is_method: bool = True
    is_pure: bool = False

    @property
    def calls_a_method(self) -> bool:
        return any(one.form == "call" and one.about.is_method for one in expressions_in(self.body))

    def uses(self, parameter: Expression) -> bool:
        return any(one == parameter for one in expressions_in(self.body))


@dataclass(frozen=True, eq=False)
class Constant:
    name: str
    remark: str
    type: Type
    value: Any  # as Python has it
    labels: tuple[str, ...] = ()  # of a table's rows
