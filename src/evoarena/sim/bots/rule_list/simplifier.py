"""Making a rule list plainer without changing any decision that it could ever make."""

import functools

from evoarena.sim.bots.rule_list.interpreter import object_of
from evoarena.sim.bots.rule_list.orders import MOVES, SETTINGS
from evoarena.trees import Node
from evoarena.trees.rule_lists.grammar import rule_in

Subject = tuple[int | str, ...]


@functools.lru_cache(maxsize=4096)
def subject_of(rule: Node) -> Subject:
    """What a rule decides: one number of the style, or else the legs, for which this is empty."""
    order = rule_in(rule).order
    return (
        () if order.name in MOVES else (SETTINGS[order.name].slot, *(one.name for one in order.children[:-1]))
    )


def by_subject(rule_list: Node) -> dict[Subject, list[Node]]:
    """The rules on each subject, without those that an earlier one always forestalls. Moves come first."""
    kept: dict[Subject, list[Node]] = {}
    for rule in sorted(rule_list.children, key=subject_of):
        rivals = kept.setdefault(subject_of(rule), [])
        if not any(forestalls(earlier, rule) for earlier in rivals):
            rivals.append(rule)
    return kept


def simplify_rules(rule_list: Node) -> Node:
    return Node(rule_list.name, tuple(rule for rules in by_subject(rule_list).values() for rule in rules))


def forestalls(earlier: Node, later: Node) -> bool:
    """Whether one rule always applies when a later one on the same subject does."""
    first, second = rule_in(earlier), rule_in(later)
    has_object = object_of(first.order) in (None, object_of(second.order))
    return has_object and set(first.conditions) <= set(second.conditions)
