"""Spelling a whole bot in a language, as `bot.toml` in that language's folder describes."""

import enum
import functools
import re
import textwrap
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from evoarena.exporting.naming import harmless, in_case, snake_case
from evoarena.exporting.whole_bot import folding
from evoarena.exporting.whole_bot.assembling import Field, WholeBot
from evoarena.exporting.whole_bot.code import (
    BOT,
    SELF,
    Block,
    Constant,
    Expression,
    Function,
    Statement,
    Type,
    literal,
)
from evoarena.exporting.writing import ATOM, BINDING, HOME, WIDTH, Target, Writer, target_named, wrapped

_BINDING = {
    **BINDING,
    **{f"vec{sign}": BINDING[sign] for sign in "+-*"},
    **dict.fromkeys(("&", "|", "<<", ">>"), (1, (8, 8))),  # languages rank these differently
    "%": BINDING["*"],
    "field": (ATOM, (ATOM,)),
    "index": (ATOM, (ATOM, 0)),
    "to_float": (8, (8,)),
    "random": (7, ()),
}
_CHANGES = "+", "-", "*", "|"


@functools.cache
def bot_target(name: str) -> Target:
    """A target, with what `bot.toml` changes and adds."""
    target = target_named(name)
    for path in ("bot.toml", f"{name}/bot.toml"):
        changes = tomllib.loads((HOME / "targets" / path).read_text("utf-8"))
        tables = {key: getattr(target, key) | changes.pop(key, {}) for key in ("cases", "types", "forms")}
        target = replace(
            target, reserved=f"{target.reserved} {changes.pop('reserved', '')}", **changes, **tables
        )
    return target


class Speller(Writer):
    """Templates know it as `w`."""

    def __init__(self, language: str, stem: str, code: WholeBot) -> None:
        super().__init__(bot_target(language), stem)
        self._code, self._unused = code, set[Expression]()
        self._structs = {one.type: one for part in (code.own, code.check) for one in part.structs}
        functions = (one for part in (code.own, code.check) for one in part.functions)
        self._taken = {self.function_name(one) for one in functions if self._is_bare(one)}
        if self._has("bare_members"):
            self._taken |= {self.name(one.name, "field") for one in code.bot.fields}

    def _has(self, form: str) -> bool:
        return bool(self.target.forms.get(form))

    def _is_bare(self, function: Function) -> bool:
        """Whether a call of it begins with its name, which a variable could hide."""
        return self.target.forms[self._call_form(function)].startswith("{name}")

    def _call_form(self, function: Function) -> str:
        return "ask" if function.role == "question" else "method_call" if function.is_method else "call"

    def function_name(self, function: Function) -> str:
        kind = (
            "static" if not function.is_method else "private" if function.role == "given" else function.role
        )
        pattern = self._form(f"{kind}_name", name=in_case(function.name, self.target.cases["method"]))
        return f"{pattern}_" if pattern in self._reserved else pattern

    def type_name(self, cls: type | None, is_public: bool = False) -> str:
        name = cls.__name__ if cls else "Bot"
        return self._form("public_type" if is_public else "type", name=name, snake=snake_case(name))

    def spelt_type(self, kind: Type, is_public: bool = False, is_held: bool = False) -> str:
        """A variable's type. A record that `is_held` in a field is no pointer."""
        if kind.element:
            return self._form("array_type", self.spelt_type(kind.element, is_public, True))
        if kind.kind in ("record", "bot") and not is_held:
            return self._form("record_type", self.type_name(kind.cls, is_public))
        return self.type_name(kind.cls, is_public) if kind.cls else self.target.types[kind.kind]

    def _typed(self, name: str, kind: Type, is_public: bool = False) -> str:
        return self._form("typed", type=self.spelt_type(kind, is_public), name=name).replace("* ", "*")

    def remarked(self, line: str, remark: str, depth: int) -> str:
        """A line with a comment at its end, or above it if there is no room."""
        text = f"{self.target.indent * depth}{line}  {self.target.comment} {harmless(remark)}"
        if remark and len(text.expandtabs(4)) <= WIDTH:
            return text
        return "\n".join([*[self.comment(remark, depth)] * bool(remark), self.line(line, depth)])

    def field(self, field: Field, depth: int, form: str = "record_field") -> str:
        """A field's declaration, with the value that it starts as."""
        kind, name = field.type, self.name(field.name, "field")
        held = kind.element if kind.element and self._has("array_size") else kind
        size = self._form("array_size", str(kind.length)) if held != kind else ""
        spelt = self.spelt_type(held, is_public=True, is_held=True)
        return self.remarked(
            self._form(form, self.zero(kind), name=name, type=spelt, size=size), field.remark, depth
        )

    def zero(self, kind: Type) -> str:
        if kind.element:
            each, spelt = self.zero(kind.element), self.spelt_type(kind.element, is_held=True)
            form = "records" if kind.element.kind == "record" else "values"
            return self._form(form, each, type=spelt, count=str(kind.length))
        if kind.kind == "record":
            return self._form("new", name=self.type_name(kind.cls))
        if kind.kind == "value":
            parts = (self.zero(one.type) for one in self._structs[kind].fields)
            return self._form("zero_value", *parts, name=self.type_name(kind.cls))
        return self.expression(literal({"int": 0, "float": 0.0, "bool": False}[kind.kind]))

    def _data(self, value: Any, kind: Type) -> str:
        if kind.kind != "value":
            return self.expression(literal({"int": int, "float": float, "bool": bool}[kind.kind](value)))
        parts = (self._data(getattr(value, one.name), one.type) for one in self._structs[kind].fields)
        return self._form("data", *parts, name=self.type_name(kind.cls))

    def constant(self, constant: Constant, depth: int) -> str:
        kind, name = constant.type, self.name(constant.name, "constant")
        if not kind.element:
            form = "value_constant" if kind.kind == "value" else "constant"
            line = self._form(form, self._data(constant.value, kind), name=name, type=self.spelt_type(kind))
            return self.remarked(line, constant.remark, depth)
        indent, rows = (
            self.target.indent * depth,
            [f"{self._data(one, kind.element)}," for one in constant.value],
        )
        form = "table" if constant.labels else "numbers"
        opening, closing = self._form(form, name=name, type=self.spelt_type(kind.element)).split("...")
        inner = indent + self.target.indent
        lines = [
            f"{inner}{row}  {self.target.comment} {harmless(label)}"
            for row, label in zip(rows, constant.labels, strict=False)
        ]
        lines = lines or textwrap.wrap(
            " ".join(rows), WIDTH, initial_indent=inner, subsequent_indent=inner, break_on_hyphens=False
        )
        columns = (
            ", ".join(self.name(one.name, "field") for one in self._structs[kind.element].fields)
            if constant.labels
            else ""
        )
        remark = f"{constant.remark[:-1]}: {columns}." if columns else constant.remark
        return "\n".join(["", self.comment(remark, depth), indent + opening, *lines, indent + closing])

    def member(self, member: enum.IntEnum) -> str:
        """An enum's member, as its declaration spells it."""
        name = self.name(member.name, "member")
        is_public = type(member) in self._code.public_enums
        return self._form(
            "public_member" if is_public else "own_member",
            name=name,
            ENUM=snake_case(type(member).__name__).upper(),
        )

    def signature(self, function: Function, is_public: bool = False) -> str:
        self._unused = {one for one in function.parameters if not function.uses(one)}
        parameters = [self._typed(self._variable(one), one.type, is_public) for one in function.parameters]
        role = function.role if function.is_method else "static"
        result = self.spelt_type(function.result, is_public)
        bot = self._typed("bot", BOT, is_public)
        text = self._form(
            f"{role}_function", *parameters, name=self.function_name(function), type=result, bot=bot
        )
        return text.replace("* ", "*")

    def prototype(self, function: Function, depth: int) -> str:
        """In C's header: a public function, or the pointer to a question's answer."""
        text, name = self.signature(function, is_public=True).splitlines()[0], self.function_name(function)
        if function.role == "question":
            text = text.removeprefix("static ").replace(f"{name}(", f"(*{name})(", 1)
        return self.line(f"{text};", depth)

    def parameters_for(self, fields: Sequence[Field], prefix: str = "") -> str:
        """Those of a value's constructor."""
        return ", ".join(self._typed(self.name(prefix + one.name), one.type) for one in fields)

    def line(self, text: str, depth: int) -> str:
        return wrapped(self.target.indent * depth, text, self.target.indent)

    def function(self, function: Function, depth: int) -> str:
        indent = self.target.indent * depth
        opening, _, closing = self.signature(function).partition("...")
        lines = [self.comment(function.remark, depth)] if function.remark else []
        lines += [self.line(line, depth) for line in opening.splitlines()]
        if self._has("unused"):
            has_bot = function.uses(SELF) or not function.is_method or function.calls_a_method
            names = ["bot"] * (not has_bot) + [
                self._variable(one) for one in function.parameters if one in self._unused
            ]
            lines += [f"{indent}{self.target.indent}{self._form('unused', name)}" for name in names]
        body = "\n".join(self._block(function.body, depth + 1)).strip("\n")
        return "\n".join([*lines, body, *(indent + line for line in closing.splitlines())])

    def _block(self, block: Block, depth: int) -> Iterator[str]:
        indent = self.target.indent * depth
        for at, statement in enumerate(block):
            if statement.form == "remark":
                yield from [""] * (at > 0 and block[at - 1].form != "remark")
                yield self.comment(statement.text, depth)
                continue
            for text, inner in self._heads(statement):
                yield from (self.line(line, depth) for line in text.splitlines())
                yield from self._block(inner, depth + 1)
            if statement.blocks:
                yield from (indent + line for line in self._form("end").splitlines())

    def _heads(self, statement: Statement, form: str = "") -> Iterator[tuple[str, Block]]:
        """Each line of a statement that is not within its blocks, with the block that follows it."""
        form, parts = form or statement.form, statement.parts
        if form in ("let", "declare"):
            name = self._variable(parts[0])
            values = map(self._given, parts[1:])
            yield self._form(form, *values, name=name, typed=self._typed(name, parts[0].type)), ()
        elif (
            form == "set"
            and self._has("change")
            and parts[1].form in _CHANGES
            and parts[1].parts[0] == parts[0]
        ):
            yield (
                self._form(
                    "change",
                    self.expression(parts[1].parts[1]),
                    name=self.expression(parts[0]),
                    sign=parts[1].form,
                ),
                (),
            )
        elif form == "set":
            yield self._form(form, self._given(parts[1]), name=self.expression(parts[0])), ()
        elif form == "for":
            ends = *parts, folding.calculated("-", parts[2], literal(1))
            form = "for_from_zero" if parts[1] == literal(0) and self._has("for_from_zero") else form
            yield self._form(form, *(self.expression(one, 6) for one in ends)), statement.blocks[0]
        else:
            form = "leave" if form == "return" and not parts else form
            yield self._form(form, *map(self._given, parts)), next(iter(statement.blocks), ())
            match statement.blocks[1:]:
                case [(Statement("if") as other,)]:
                    yield from self._heads(other, "else_if")
                case [otherwise] if otherwise:
                    yield self._form("else"), otherwise

    def _variable(self, variable: Expression) -> str:
        name = self.name(variable.name.removeprefix("v_"))
        name = self.name(f"the_{variable.name.removeprefix('v_')}") if name in self._taken else name
        return self._form("unused_name", name=name) if variable in self._unused else name

    def _given(self, expression: Expression) -> str:
        """An expression that is handed on. In C, a record is handed on by its address."""
        is_held = expression.type.kind == "record" and expression.form in ("field", "index")
        return self._form("address", self.expression(expression)) if is_held else self.expression(expression)

    def expression(self, expression: Expression, binding: int = 0) -> str:
        form, parts = expression.form, expression.parts
        if form == "literal":
            text = (
                self._form(str(expression.value).lower())
                if isinstance(expression.value, bool)
                else repr(expression.value)
            )
            return f"({text})" if text.startswith("-") and binding == ATOM else text
        if form == "variable":
            return self._variable(expression)
        if form == "constant":
            return self.name(expression.name, "constant")
        if form == "member":
            name = self.member(expression.about(expression.value))
            return self._form("enum_member", name=name, type=self.type_name(expression.about))
        if form == "count":
            return self._form(form, self.expression(parts[0]), count=str(len(parts[0].about.value)))
        if form == "call":
            return self._form(
                self._call_form(expression.about),
                *map(self._given, parts),
                name=self.function_name(expression.about),
            )
        if form == "new":
            return self._form(
                "new_value", *map(self.expression, parts), name=self.type_name(expression.type.cls)
            )
        if form == "field":
            is_pointer = parts[0].type.kind == "record" and parts[0].form in ("variable", "call")
            form = "own_field" if parts[0] == SELF else "pointer_field" if is_pointer else form
            return self._form(
                form,
                *(self.expression(one, ATOM) for one in parts if one != SELF),
                name=self.name(expression.name, "field"),
            )
        if self.target.forms[form] == "{0}":
            return self.expression(parts[0], binding)
        is_a_call = re.fullmatch(r"[\w.]+\(.*\)", self.target.forms[form])
        own, asked = (ATOM, (0,) * len(parts)) if is_a_call or form not in _BINDING else _BINDING[form]
        text = self._form(
            form, *(self.expression(part, least) for part, least in zip(parts, asked, strict=True))
        )
        return f"({text})" if own < binding else text
