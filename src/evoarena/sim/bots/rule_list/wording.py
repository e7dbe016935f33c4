"""A rule list as people read it: its lines, the few comments that they need, and likely slips."""

import re
from collections.abc import Iterator

from evoarena.sim.bots.rule_list.simplifier import forestalls, subject_of
from evoarena.sim.bots.style import Style
from evoarena.trees import Node, TreeLanguage
from evoarena.trees.rule_lists import to_lines


def rules_text(rule_list: Node, language: TreeLanguage) -> str:
    subjects, lines = list(map(subject_of, rule_list.children)), to_lines(rule_list, language)
    unless = ", but for the rules below" if (Style.FIRE_RANGE,) in subjects else ""
    heading = f"# It makes the first move that applies, and shoots at any enemy in sight{unless}."
    moves = max((at + 1 for at, subject in enumerate(subjects) if not subject), default=0)
    return "\n".join([heading, *lines[:moves], *(["# Its style:"] if lines[moves:] else []), *lines[moves:]])


def doubts(rule_list: Node, language: TreeLanguage, text: str) -> Iterator[str]:
    """What the writer of a list, whose file has this text, has most likely not meant."""
    rules, lines = rule_list.children, to_lines(rule_list, language)
    for at, rule in enumerate(rules):
        rivals = (one for one in range(at) if subject_of(rules[one]) == subject_of(rule))
        if (earlier := next((one for one in rivals if forestalls(rules[one], rule)), None)) is not None:
            reason = f"because '{lines[earlier]}' comes first"
            yield f"'{lines[at]}' never applies, {reason}. Move it up, or remove one."
    if all(map(subject_of, rules)):
        yield "it has no move, so it stands still. Add one, such as 'fetch the best item'."
    if found := re.search(
        r"^[ \t]*if\b[^#;\n]*;[ \t]*+(?!if\b|otherwise\b|else\b)(\w[^#;\n]*)", text, re.I | re.M
    ):
        yield f"'{found[1].strip()}' is a rule of its own, without the conditions before the semicolon."
