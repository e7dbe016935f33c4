"""Making expressions, and working out at once whatever is known beforehand.

So code that this bot can never reach, such as that for a person's quirks, is not written.
"""

import operator
from collections.abc import Sequence

from evoarena.compiled.vectors import Vec
from evoarena.exporting.translating import InexpressibleError
from evoarena.exporting.whole_bot.code import BOOL, FLOAT, INT, Expression, Type, literal

VEC = Type("value", Vec)

_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def _is(expression: Expression, value: float) -> bool:
    return expression.form == "literal" and expression.value == value


def as_float(expression: Expression) -> Expression:
    if expression.type != INT:
        return expression
    return (
        literal(float(expression.value))
        if expression.form == "literal"
        else Expression("to_float", FLOAT, (expression,))
    )


def as_truth(expression: Expression) -> Expression:
    return expression if expression.type == BOOL else compared("!=", expression, literal(0))


def fitted(expression: Expression, wanted: Type) -> Expression:
    """The expression, for a place of that type. Every target takes a whole number for a fraction."""
    if (expression.type, wanted) == (INT, FLOAT):
        return as_float(expression) if expression.form == "literal" else expression
    if expression.type != wanted and not (
        wanted.kind == "array" and expression.type.element == wanted.element
    ):
        raise InexpressibleError(f"it uses a value of the kind {expression.type.kind} as a {wanted.kind}")
    return expression


def number_type(*parts: Expression) -> Type:
    if any(one.type not in (INT, FLOAT) for one in parts):
        raise InexpressibleError("it calculates with something that is no number")
    return FLOAT if any(one.type == FLOAT for one in parts) else INT


def calculated(form: str, left: Expression, right: Expression) -> Expression:
    if left.type == VEC and form in "+-*":
        return Expression(f"vec{form}", VEC, (left, fitted(right, FLOAT if form == "*" else VEC)))
    if left.type == BOOL and form == "|":
        return joined("or", [left, right])
    kind = number_type(left, right)
    if form == "/":
        return Expression(form, FLOAT, (left, right) if kind == FLOAT else _fraction(left, right))
    if form not in "+-*" and kind == FLOAT:
        raise InexpressibleError(f"it uses {form} on a fraction")
    if left.type == kind and ((form in "+-" and _is(right, 0)) or (form == "*" and _is(right, 1))):
        return left
    return Expression(form, kind, (left, right))


def _fraction(left: Expression, right: Expression) -> tuple[Expression, Expression]:
    return (left, as_float(right)) if right.form == "literal" else (as_float(left), right)


def compared(form: str, left: Expression, right: Expression) -> Expression:
    if not (left.type == right.type == BOOL and form in ("==", "!=")):
        number_type(left, right)
    if left.value is not None and right.value is not None:
        return literal(bool(_TESTS[form](left.value, right.value)))
    return Expression(form, BOOL, (left, right))


def negated(test: Expression) -> Expression:
    return literal(not test.value) if test.form == "literal" else Expression("not", BOOL, (test,))


def joined(form: str, tests: Sequence[Expression]) -> Expression:
    """An `and` or an `or`. A test that settles it must come last."""
    settling = form == "or"
    *others, last = [one for one in tests if not _is(one, not settling)] or [literal(not settling)]
    if not others or (_is(last, settling) and all(one.is_pure for one in others)):
        return last
    return Expression(form, BOOL, (joined(form, others), last))


def chosen(test: Expression, first: Expression, second: Expression) -> Expression:
    if first == second and test.is_pure:
        return first
    if first.type == BOOL == second.type:  # Lua's idiom for a choice cannot give false
        return joined("or", [joined("and", [test, first]), joined("and", [negated(test), second])])
    if {first.type, second.type} == {INT, FLOAT}:
        first, second = as_float(first), as_float(second)
    return Expression("choose", first.type, (test, first, fitted(second, first.type)))
