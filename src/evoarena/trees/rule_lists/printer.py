"""Rule lists as text, which the parser reads back as exactly the same tree."""

from evoarena.trees.language import LITERAL, Node, TreeLanguage
from evoarena.trees.printer import to_line
from evoarena.trees.rule_lists.grammar import MOVE, NOT, OVER, UNDER, rules_of

OTHERWISE = "otherwise"


def phrase_of(node: Node, language: TreeLanguage) -> str:
    """A condition, an order or one of their parts, in words."""
    if node.name == LITERAL:
        return to_line(node, language)
    if node.name in (UNDER, OVER):
        measure, number = (phrase_of(child, language) for child in node.children)
        unit = language.primitives[node.children[0].name].unit
        return f"{measure} {node.name} {number}{' ' * unit.isalpha()}{unit}"
    said = node.children[0] if node.name == NOT else node
    phrase = language.primitives[said.name].phrase.split("|")[node.name == NOT]
    return phrase.format(*(phrase_of(child, language) for child in said.children))


def to_lines(rule_list: Node, language: TreeLanguage) -> list[str]:
    """A line for each rule."""
    lines, follows_a_move = [], False
    for conditions, order in rules_of(rule_list):
        is_move = language.type_of(order) == MOVE
        when = " and ".join(phrase_of(condition, language) for condition in conditions)
        lead_in = f"if {when}: " if when else f"{OTHERWISE}: " if is_move and follows_a_move else ""
        lines.append(lead_in + phrase_of(order, language))
        follows_a_move |= is_move
    return lines


def to_text(rule_list: Node, language: TreeLanguage) -> str:
    return "\n".join(to_lines(rule_list, language))
