"""The files of a brain in one language: its code, its page and its check."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

from evoarena.exporting import notes
from evoarena.exporting.naming import harmless, stem_of
from evoarena.exporting.planning import is_constant, plan
from evoarena.exporting.program import Question, action
from evoarena.exporting.situations import HEADER, TOLERANCE
from evoarena.exporting.writing import HOME, Writer, target_named
from evoarena.networks import Network
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.rule_list.interpreter import senses_of
from evoarena.sim.bots.skill import Skill
from evoarena.sim.bots.tree.definition import DEFINITIONS, PLUGGED
from evoarena.sim.rules import Rules
from evoarena.trees import Node
from evoarena.trees.rule_lists import is_rule_list

_MOST_SHOWN = 5  # differences that a check prints


class Sources:
    """The files of one bot. Making this refuses a bot that cannot be written, before any match is played."""

    def __init__(self, bot: Bot, language: str, rules: Rules) -> None:
        self._speed = rules.movement.speed
        self._bot = bot
        self._tree = bot.brain if isinstance(bot.brain, Node) else None
        network = bot.dodger if isinstance(bot.dodger, Network) else None
        target = target_named(language)
        self._program = plan(self._tree, network, bot.name, target.shunned)
        self._writer = Writer(target, stem_of(bot.name), self._program.style)

    def files(self, situations: str | None = None) -> dict[str, str]:
        """The files by name. With the text of recorded situations, there is a check too."""
        writer, target = self._writer, self._writer.target
        page, recording = writer.named(f"{{stem}}_{target.name}.md"), writer.named("{stem}_situations.txt")
        values = self._values() | {"page": page, "situations": situations and recording}

        def rendered(templates: dict[str, str]) -> dict[str, str]:
            return {
                writer.named(name): writer.render(f"targets/{target.name}/{template}", **values)
                for name, template in templates.items()
            }

        files = rendered(target.files)
        files[page] = writer.render("page.jinja", brain_files=list(files), **values)
        if situations:
            files |= rendered(target.check_files) | {recording: situations} | _copies(target.check_needs)
        return files

    def _values(self) -> dict[str, Any]:
        has_rules = self._tree is not None and is_rule_list(self._tree)
        asked = (senses_of(self._tree) if has_rules else [self._tree]) if self._tree else []
        nodes = (node for branch in asked for node in branch.walk())
        return {
            "program": self._program,
            "tree": self._bot.brain_text if self._tree else "",
            "skill": dict(self._bot.skill or Skill()),
            "names": sorted({node.name for node in nodes if is_constant(node)}),
            "speed": self._speed,
            "spots": self._bot.spots,
            "meanings": {one.key: _meaning(one) for one in self._program.questions},
            "duties": notes.MOVES if has_rules else notes.ACTIONS,
            "usual_style": {name: usual for name, usual, _ in notes.STYLE} if has_rules else {},
            "style": notes.STYLE if has_rules else (),
            "action": action,
            "header": HEADER,
            "tolerance": f"{TOLERANCE:f}",
            "most_shown": _MOST_SHOWN,
        }


def _meaning(question: Question) -> str:
    """What a question means, as a cell of a Markdown table."""
    note = notes.SENSES.get(question.key, "")
    if (definition := DEFINITIONS.get(question.key)) and definition.primitive.group == PLUGGED:
        note = "Held between {:g} and {:g}.".format(*definition.bounds)
        note += " Given an absent player, it is as near to 0 as that allows." if question.parameters else ""
    text = " ".join(harmless(f"{question.meaning} {note}").split())
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("|", "&#124;").replace("[", "&#91;")


def _copies(paths: Iterable[str]) -> dict[str, str]:
    return {PurePosixPath(path).name: (HOME / path).read_text("utf-8") for path in paths}
