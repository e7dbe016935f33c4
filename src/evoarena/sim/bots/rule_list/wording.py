"""A rule list as people read it: its lines, and the few comments that they need."""

from evoarena.sim.bots.rule_list.simplifier import subject_of
from evoarena.sim.bots.style import Style
from evoarena.trees import Node, TreeLanguage
from evoarena.trees.rule_lists import to_lines


def rules_text(rule_list: Node, language: TreeLanguage) -> str:
    subjects, lines = list(map(subject_of, rule_list.children)), to_lines(rule_list, language)
    unless = ", but for the rules below" if (Style.FIRE_RANGE,) in subjects else ""
    heading = f"# It makes the first move that applies, and shoots at any enemy in sight{unless}."
    moves = max((at + 1 for at, subject in enumerate(subjects) if not subject), default=0)
    return "\n".join([heading, *lines[:moves], *(["# Its style:"] if lines[moves:] else []), *lines[moves:]])
