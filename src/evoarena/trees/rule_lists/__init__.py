"""Rule lists: trees that are written as one plain sentence a line, in the phrases of any language."""

from evoarena.trees.rule_lists.grammar import (
    CONDITION,
    GRAMMAR,
    MEASURE,
    MOST_RULES,
    MOVE,
    NOT,
    OVER,
    RULE_LIST,
    SETTING,
    UNDER,
    Rule,
    is_rule_list,
    list_of,
    rule_in,
    rules_of,
)
from evoarena.trees.rule_lists.parser import parse, reads_like_rules
from evoarena.trees.rule_lists.printer import phrase_of, to_lines, to_text

__all__ = [
    "CONDITION",
    "GRAMMAR",
    "MEASURE",
    "MOST_RULES",
    "MOVE",
    "NOT",
    "OVER",
    "RULE_LIST",
    "SETTING",
    "UNDER",
    "Rule",
    "is_rule_list",
    "list_of",
    "parse",
    "phrase_of",
    "reads_like_rules",
    "rule_in",
    "rules_of",
    "to_lines",
    "to_text",
]
