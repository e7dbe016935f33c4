"""A rule list as a `Program`'s statements: first its style, and then a test for each move."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence

from evoarena.exporting.naming import snake_case
from evoarena.exporting.program import (
    NOTHING,
    Kind,
    Let,
    Remark,
    Return,
    Statement,
    Term,
    When,
    action,
    number,
)
from evoarena.sim.bots.bot import language_of
from evoarena.sim.bots.mind import Action
from evoarena.sim.bots.rule_list.interpreter import USUAL_STYLE, bounded, object_of, value_of
from evoarena.sim.bots.rule_list.orders import MOVES, SETTINGS, WEAPON_VALUE
from evoarena.sim.bots.rule_list.simplifier import by_subject
from evoarena.sim.bots.style import FIRST_ITEM_VALUE, Style
from evoarena.sim.engine.rulebook import ItemKind
from evoarena.trees import Node
from evoarena.trees.rule_lists import Rule, rule_in, to_text

TermOf = Callable[[Node], Term]


def slot_name(slot: int) -> str:
    """What exported code calls a number of the style, other than a weapon's value."""
    is_item = slot >= FIRST_ITEM_VALUE
    return f"{ItemKind(slot - FIRST_ITEM_VALUE).name}_value".lower() if is_item else Style(slot).name.lower()


def style_fields(rule_list: Node) -> dict[str, list[Rule]]:
    """The numbers that a list adds to a decision, each with the rules that set it."""
    fields = {}
    for subject, nodes in by_subject(rule_list).items():
        if subject:
            order = rule_in(nodes[0]).order
            is_weapon = order.name == WEAPON_VALUE
            name = (
                f"value_of_{snake_case(order.children[0].name)}"
                if is_weapon
                else slot_name(SETTINGS[order.name].slot)
            )
            fields[name] = list(map(rule_in, nodes))
    return fields


def actions_of(rule_list: Node) -> set[Action]:
    return {MOVES[rule_in(node).order.name].action for node in by_subject(rule_list).get((), [])}


def rule_statements(rule_list: Node, term_of: TermOf, fresh: Callable[[str], str]) -> Iterator[Statement]:
    """What follows the sensing. `term_of` gives a sense's value, and `fresh` a name for a variable."""
    language, style = language_of(rule_list), list[Term]()

    def remark(rules: Sequence[Rule]) -> Remark:
        return Remark("; ".join(to_text(Node(rule_list.name, (rule.node,)), language) for rule in rules))

    def decision(chosen: Action, target: Term) -> Return:
        return Return(
            Term("decision", Kind.DECISION, (action(chosen), target, number(1), NOTHING, number(0), *style))
        )

    for name, rules in style_fields(rule_list).items():
        value = number(USUAL_STYLE[SETTINGS[rules[0].order.name].slot])
        for rule in reversed(rules):
            own, test = number(value_of(rule.order)), _test(rule, term_of)
            value = Term("choose", Kind.NUMBER, (test, own, value)) if test else own
        style.append(Term("variable", Kind.NUMBER, name=fresh(name)))
        yield from (remark(rules), Let(style[-1].name, value))
    for rule in map(rule_in, by_subject(rule_list).get((), [])):
        about, test = object_of(rule.order), _test(rule, term_of)
        made = decision(MOVES[rule.order.name].action, term_of(about) if about else NOTHING)
        yield from (remark([rule]), When(test, (made,)) if test else made)
        if not test:
            return
    yield from (Remark("No move applies."), decision(Action.STAY, NOTHING))


def _test(rule: Rule, term_of: TermOf) -> Term | None:
    """Whether a rule applies; None if it always does."""
    tests = [
        Term("<", Kind.TRUTH, (term_of(sense), number(high)))
        if math.isfinite(high)
        else Term(">", Kind.TRUTH, (term_of(sense), number(low)))
        for sense, low, high in map(bounded, rule.conditions)
    ]
    if about := object_of(rule.order):
        tests.append(Term("is_present", Kind.TRUTH, (term_of(about),)))
    return (
        functools.reduce(lambda one, other: Term("and", Kind.TRUTH, (one, other)), tests) if tests else None
    )
