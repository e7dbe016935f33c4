"""The functions and constants that one whole bot needs. Each is translated when it is first met."""

import builtins
import inspect
import math
from collections.abc import Mapping
from typing import Any

from evoarena.compiled.kernels import Kernel, signature
from evoarena.compiled.records import Value
from evoarena.exporting.naming import Namer, is_plain, snake_case
from evoarena.exporting.translating import InexpressibleError, source_of
from evoarena.exporting.whole_bot import layout
from evoarena.exporting.whole_bot.code import (
    SELF,
    Constant,
    Expression,
    Function,
    expressions_in,
    literal,
    statements_in,
)
from evoarena.exporting.whole_bot.runtime import checking, playing, questions
from evoarena.exporting.whole_bot.runtime.state import LONG_MS
from evoarena.exporting.whole_bot.runtime.wayfinding import STAND_INS
from evoarena.exporting.whole_bot.statements import read_function
from evoarena.exporting.whole_bot.tidying import tidied

Figures = Mapping[tuple[type, str], Constant | float]  # what stands for each field that never changes

_RENAMED = {"INFINITY": "VERY_FAR"}
_ROLES: dict[Any, Any] = {
    **dict.fromkeys(playing.ENTRIES, "public"),
    **dict.fromkeys(questions.QUESTIONS, "question"),
    **dict.fromkeys(checking.ANSWERS, "answer"),
    **dict.fromkeys(checking.GIVEN, "given"),
    checking.replay_match: "public",
}
_IN_TEMPLATES = (
    "plus",
    "minus",
    "times",
    "smaller",
    "larger",
    "init",
    "new",
    "user",
    "recording",
    "differs",
    "read",
)
_ENUMS = "action", "style", "sense", "item_kind", "flag_state", "weapon_id", "item_class", "spot_name"


class Library:
    def __init__(self, figures: Figures) -> None:
        self._figures, self.stand_ins = figures, dict(STAND_INS)
        self._functions, self._begun = dict[Kernel, Function](), set[Kernel]()
        self._constants = dict[tuple[str, Any], Constant]()
        self._namer = Namer(
            *layout.bot_s_fields(), *_ENUMS, *(one.__name__ for one in _ROLES), *_IN_TEMPLATES
        )
        self._constant_namer = Namer(*(one.name for one in figures.values() if isinstance(one, Constant)))

    def function(self, python: Any) -> Function:
        python = self.stand_ins.get(python, python)
        if python not in self._functions:
            if not inspect.isfunction(python) or python in self._begun:
                how = "calls itself" if python in self._begun else "is no Python function"
                raise InexpressibleError(f"{getattr(python, '__name__', python)} {how}")
            self._begun.add(python)
            self._functions[python] = self._translated(python)
        return self._functions[python]

    def _translated(self, python: Kernel) -> Function:
        source, role = source_of(python), _ROLES.get(python, "private")
        hints, result = signature(python)
        source.body = [] if role == "given" else source.body
        scope = {**vars(builtins), **python.__globals__, **inspect.getclosurevars(python).nonlocals}
        parameters, body = read_function(
            source, list(map(layout.type_of, hints)), layout.type_of(result), self, scope
        )
        remark = " ".join((inspect.getdoc(python) or "").split())
        name = python.__name__ if role != "private" else self._name_for(python)
        function = Function(name, remark, parameters, layout.type_of(result), role, tidied(body, parameters))
        if role == "private":
            parts = list(expressions_in(function.body))
            targets = (one.parts[0] for one in statements_in(function.body) if one.form == "set")
            function.is_method = function.uses(SELF) or function.calls_a_method
            function.is_pure = all(one.form == "variable" for one in targets) and all(
                one.is_pure for one in parts
            )
        return function

    def _name_for(self, python: Kernel) -> str:
        """Its own name, with that of its module if another has it already."""
        if not is_plain(python.__name__.lstrip("_")):
            raise InexpressibleError(
                f"the name {python.__name__!r} is not of ASCII letters, digits and underscores"
            )
        name = snake_case(python.__name__)
        module = snake_case(python.__module__.rpartition(".")[2])
        return self._namer.fresh(f"{name}_in_{module}" if self._namer.has(name) else name)

    def constant(self, name: str, value: Any) -> Expression:
        if not isinstance(value, Value) and not (type(value) in (bool, int, float) and math.isfinite(value)):
            raise InexpressibleError(f"it uses `{name}`, which is no number")
        if (name, value) not in self._constants:
            fresh = self._constant_namer.fresh(snake_case(_RENAMED.get(name, name)) or "constant")
            kind, remark = layout.type_of(type(value)), layout.remark_on(name, value)
            self._constants[name, value] = Constant(
                fresh, remark, kind, LONG_MS if name == "NEVER" else value
            )
        return _naming(self._constants[name, value])

    def figure(self, cls: type, name: str) -> Expression | None:
        figure = self._figures.get((cls, name))
        return (
            _naming(figure) if isinstance(figure, Constant) else None if figure is None else literal(figure)
        )


def _naming(constant: Constant) -> Expression:
    value = constant.value if constant.type.kind in ("int", "float", "bool") else None
    return Expression("constant", constant.type, name=constant.name, value=value, about=constant)
