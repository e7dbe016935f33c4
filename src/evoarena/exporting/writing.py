"""Spelling a `Program` in a language, as that language's folder under `targets/` describes."""

import functools
import re
import textwrap
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from evoarena.exporting.naming import harmless, in_case
from evoarena.exporting.program import (
    DECISION_FIELDS,
    Body,
    Keep,
    Kind,
    Let,
    Parameters,
    Remark,
    Return,
    Term,
    When,
)
from evoarena.sim.bots.mind import Action

HOME = Path(__file__).parent
TARGETS = tuple(sorted(path.parent.name for path in HOME.glob("targets/*/target.toml")))

WIDTH = 100
_SAFE_DIGITS = 15  # any reader of decimals gets this many exactly

# How tightly each form binds, and what it asks of each of its parts. Any other form is a call or an atom.
ATOM = 9
BINDING = {
    "choose": (1, (5, 5, 5)),
    "or": (2, (4, 4)),
    "and": (3, (3, 4)),
    "not": (4, (ATOM,)),
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "is_absent", "is_present"), (5, (6, 6))),
    **dict.fromkeys(("+", "-"), (6, (6, 7))),  # rounding differs if a sum is regrouped
    **dict.fromkeys(("*", "/"), (7, (7, 8))),
    "negative": (8, (ATOM,)),
}
_ROLES = {"call": "helper", "ask": "method", "field": "field", "action": "action"}


@dataclass(frozen=True)
class Target:
    """A `target.toml`, on top of `targets/common.toml`, which explains the keys."""

    name: str
    title: str
    indent: str
    comment: str
    reserved: str
    misreads_long_numbers: bool
    shunned: list[str]
    most_locals: int
    run_check: str
    check_needs: list[str]
    files: dict[str, str]
    check_files: dict[str, str]
    cases: dict[str, str]
    types: dict[str, str]
    forms: dict[str, str]


@functools.cache
def target_named(name: str) -> Target:
    common, own = (
        tomllib.loads((HOME / "targets" / path).read_text("utf-8"))
        for path in ("common.toml", f"{name}/target.toml")
    )
    tables = {key: common[key] | own.get(key, {}) for key in common if isinstance(common[key], dict)}
    return Target(name=name, **common | own | tables)


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(HOME),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


class Writer:
    """Writes one bot in one language. Templates know it as `w`."""

    def __init__(self, target: Target, stem: str, style: Sequence[str] = ()) -> None:
        self._style, self._fields = style, DECISION_FIELDS | dict.fromkeys(style, Kind.NUMBER)
        self.target, self._reserved = target, set(target.reserved.split())
        self.stems = {"stem": stem, "Stem": in_case(stem, "pascal"), "STEM": stem.upper()}
        self._locals: dict[str, str] = {}
        self._is_exact = True

    def render(self, template: str, **values: Any) -> str:
        shared = {
            "w": self,
            "ACTIONS": list(Action),
            "FIELDS": self._fields,
            "STYLE": self._style,
            **self.stems,
        }
        return _templates().get_template(template).render(shared | values)

    def named(self, pattern: str) -> str:
        return pattern.format(**self.stems)

    def name(self, name: str, role: str = "variable") -> str:
        spelt = in_case(name.lower(), self.target.cases[role])
        return f"{spelt}_" if spelt in self._reserved else spelt

    def type(self, kind: Kind) -> str:
        return self.named(self.target.types.get(kind, ""))

    def typed(self, name: str, kind: Kind, role: str = "variable") -> str:
        return self._form("typed", type=self.type(kind), name=self.name(name, role)).replace("* ", "*")

    def parameters(self, parameters: Parameters, *first: str) -> str:
        return ", ".join([*first, *(self.typed(name, kind) for name, kind in parameters)])

    def comment(self, text: str, depth: int = 0) -> str:
        start = f"{self.target.indent * depth}{self.target.comment} "
        return "\n".join(start + line for line in textwrap.wrap(harmless(text), WIDTH - len(start)))

    def listing(self, text: str) -> str:
        """A comment that keeps its lines."""
        return "\n".join(f"{self.target.comment}     {harmless(line)}" for line in text.splitlines())

    def body(self, body: Body, depth: int, is_exact: bool = True) -> str:
        """A function's statements as lines. Unless `is_exact`, the last bit of a number does not matter."""
        self._locals, self._is_exact = {}, is_exact
        return re.sub(r"\n{3,}", "\n\n", "\n".join(self._lines(body, depth))).strip("\n")

    def _lines(self, body: Body, depth: int) -> Iterator[str]:
        indent = self.target.indent * depth
        for statement in body:
            match statement:
                case Remark(text):
                    yield from ["", self.comment(text, depth)] if text else [""]
                case Let(name, term):
                    for line in self._declaration(name, term):
                        yield wrapped(indent, line, self.target.indent)
                case Keep(name, term):
                    place = self._form("memory", name=self.name(name))
                    yield wrapped(indent, self._form("set", self.term(term), name=place), self.target.indent)
                case Return(term):
                    yield wrapped(indent, self._form("return", self.term(term)), self.target.indent)
                case When(condition, inner):
                    opening, _, closing = self._form("when", self.term(condition)).partition("...")
                    yield from (wrapped(indent, line, self.target.indent) for line in opening.splitlines())
                    yield from self._lines(inner, depth + 1)
                    yield from (indent + line for line in closing.splitlines())

    def _declaration(self, name: str, term: Term) -> Iterator[str]:
        """A local's declaration. Where a language allows only so many locals, the rest go into a table."""
        most = self.target.most_locals
        if most and len(self._locals) == most:
            yield self._form("open_overflow")
        if most and len(self._locals) >= most:
            self._locals[name] = self._form("overflow", name=self.name(name))
            yield self._form("set", self.term(term), name=self._locals[name])
        else:
            self._locals[name] = self.name(name)
            yield self._form("let", self.term(term), name=self.name(name), typed=self.typed(name, term.kind))

    def term(self, term: Term, binding: int = 0) -> str:
        if term.form == "number":
            return self._number(term.value, binding)
        if term.form == "variable":
            return self._locals.get(term.name) or self.name(term.name)
        own, asked = BINDING.get(term.form, (ATOM, (0,) * len(term.parts)))
        parts = [self.term(part, least) for part, least in zip(term.parts, asked, strict=False)]
        if term.form == "decision":
            parts = [
                self._form("member", part, name=name) for name, part in zip(self._fields, parts, strict=True)
            ]
        is_identifier = term.name and term.form != "text"
        name = self.name(term.name, _ROLES.get(term.form, "variable")) if is_identifier else term.name
        text = self._form(term.form, *parts, name=name)
        return f"({text})" if own < binding else text

    def _number(self, value: float, binding: int) -> str:
        short = float(f"{value:.{_SAFE_DIGITS}g}")
        if short != value and self._is_exact and self.target.misreads_long_numbers:
            return f"({short!r} {'+' if value > short else '-'} {abs(value - short):.4e})"
        return f"({value!r})" if repr(value).startswith("-") and binding == ATOM else repr(value)

    def _form(self, form: str, *parts: str, **values: str) -> str:
        lists = {"all": ", ".join(parts), "more": "".join(f", {part}" for part in parts)}
        return self.target.forms[form].format(*parts, **lists, **self.stems, **values)


def wrapped(indent: str, line: str, step: str) -> str:
    """A long line, broken at its outermost commas and operators. Outside brackets, it is put in some."""

    def fits(text: str) -> bool:
        return len(text.expandtabs(4)) <= WIDTH

    if fits(indent + line):
        return indent + line
    breaks = list(_breaks(line))
    if not line.endswith(";") and any(depth == 0 for _, depth, _ in breaks):
        line = (
            re.sub(r"^(.*? :?[-+*|]?= |return |(?:if|elif|while) )(.*?)(:?)$", r"\1(\2)\3", line)
            if _needs_brackets(line)
            else line
        )
        breaks = list(_breaks(line))
    lines, start, margin = [], 0, indent
    while not fits(margin + line[start:]):
        room = [one for one in breaks if one[0] > start + WIDTH // 5 and fits(margin + line[start : one[0]])]
        if not room:
            break
        end = min(room, key=lambda one: (one[1], one[2], -one[0]))[0]
        lines.append(margin + line[start:end])
        start, margin = (
            end + 1,
            indent + 2 * step if line.endswith((":", "{", "then", "do")) else indent + step,
        )
    return "\n".join([*lines, margin + line[start:]])


def _needs_brackets(line: str) -> bool:
    """Whether it is a line of a language that ends a statement at the end of a line. Lua's take no harm."""
    return not line.endswith(("{", "then", " do"))


def _breaks(line: str) -> Iterator[tuple[int, int, int]]:
    """Each space at which to break a line, its depth in brackets, and how tightly its operator binds."""
    for found in re.finditer(r"(?<=,) | (?=(?:(\?|:|if|else|or|\|\|)|(and|&&)|([-+*/<>]|[<>=!~]=)) )", line):
        before = line[: found.start()]
        depth = sum(map(before.count, "({[")) - sum(map(before.count, ")}]"))
        yield found.start(), depth, found.lastindex or 0
