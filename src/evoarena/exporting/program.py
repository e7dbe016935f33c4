"""Exported code before it is in any language. Its names are in snake case."""

import enum
from dataclasses import dataclass

from evoarena.sim.bots.mind import Action


class Kind(enum.StrEnum):
    """The types that every target has."""

    NUMBER = "number"
    TRUTH = "truth"
    THING = "thing"  # whatever the game knows an object by, or absent
    NAME = "name"  # a constant of the tree, as a string, or absent
    ACTION = "action"
    DECISION = "decision"


DECISION_FIELDS = {
    "action": Kind.ACTION,
    "target": Kind.THING,
    "suitability": Kind.NUMBER,
    "weapon": Kind.NAME,
    "distance": Kind.NUMBER,
}


@dataclass(frozen=True)
class Term:
    """An expression. Its form is a key of a target's `[forms]`, whose text takes the name and the parts."""

    form: str
    kind: Kind
    parts: tuple["Term", ...] = ()
    name: str = ""
    value: float = 0.0

    @property
    def width(self) -> int:
        """About how many letters it takes."""
        return 3 + len(self.name) + sum(part.width for part in self.parts)


NOTHING = Term("absent", Kind.THING)


def number(value: float) -> Term:
    return Term("number", Kind.NUMBER, value=float(value))


def action(which: Action) -> Term:
    return Term("action", Kind.ACTION, name=which.name.lower())


def arithmetic(form: str, *parts: Term) -> Term:
    if form == "+" and parts[1].form == "number" and parts[1].value < 0:
        return Term("-", Kind.NUMBER, (parts[0], number(-parts[1].value)))
    return Term(form, Kind.NUMBER, parts)


@dataclass(frozen=True)
class Let:
    name: str
    term: Term


@dataclass(frozen=True)
class Keep:
    """Store a number until the next decision."""

    name: str
    term: Term


@dataclass(frozen=True)
class Return:
    term: Term


@dataclass(frozen=True)
class When:
    condition: Term
    body: "Body"


@dataclass(frozen=True)
class Remark:
    """A comment that begins a paragraph."""

    text: str


Statement = Let | Keep | Return | When | Remark
Body = tuple[Statement, ...]
Parameters = tuple[tuple[str, Kind], ...]


@dataclass(frozen=True)
class Helper:
    name: str
    remark: str
    parameters: Parameters
    result: Kind
    body: Body


@dataclass(frozen=True)
class Question:
    """A method of the interface that the game implements."""

    key: str  # as trees, networks and recorded situations spell it
    name: str
    parameters: Parameters
    result: Kind
    meaning: str


@dataclass(frozen=True)
class Program:
    questions: tuple[Question, ...]
    helpers: tuple[Helper, ...]  # each after those that it calls
    memory: tuple[str, ...]
    actions: tuple[Action, ...]  # that it can choose
    decide: Body  # empty without a tree
    dodge: Body  # empty without a network
    style: tuple[str, ...] = ()  # the numbers that a rule list adds to a decision
    rates: bool = False  # whether `dodge` rates a direction, in place of giving one
