"""The shape of a rule list as a tree.

The root holds the rules. A rule is an order, or an `IF` over its conditions and its order. An order is a
move or a setting. Of all moves, and of the settings of one kind, the first that applies decides.
"""

from collections.abc import Iterable
from typing import NamedTuple

from evoarena.trees.language import NUMBER, Node, Primitive, Type

RULE_LIST = Type("RuleList")
ORDER = Type("Order")
MOVE = Type("Move", (ORDER,))
SETTING = Type("Setting", (ORDER,))
CONDITION = Type("Condition")
MEASURE = Type("Measure")

ROOT = "rule list"
IF = "if"
NOT = "not"
UNDER = "is under"
OVER = "is over"

MOST_RULES = 60  # so that one word has a bit for each

GRAMMAR = {
    one.name: one
    for one in (
        Primitive(ROOT, (), RULE_LIST, "Any number of rules."),
        Primitive(IF, (), ORDER, "Any number of conditions, and the order that they guard."),
        Primitive(NOT, (CONDITION,), CONDITION, "The condition does not hold."),
        Primitive(UNDER, (MEASURE, NUMBER), CONDITION, "The measure is less than the number."),
        Primitive(OVER, (MEASURE, NUMBER), CONDITION, "The measure is more than the number."),
    )
}


class Rule(NamedTuple):
    conditions: tuple[Node, ...]  # which must all hold
    order: Node

    @property
    def node(self) -> Node:
        return Node(IF, (*self.conditions, self.order)) if self.conditions else self.order


def rule_in(node: Node) -> Rule:
    return Rule(node.children[:-1], node.children[-1]) if node.name == IF else Rule((), node)


def is_rule_list(tree: Node) -> bool:
    return tree.name == ROOT


def rules_of(rule_list: Node) -> list[Rule]:
    return list(map(rule_in, rule_list.children))


def list_of(rules: Iterable[Rule]) -> Node:
    return Node(ROOT, tuple(rule.node for rule in rules))
