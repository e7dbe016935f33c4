"""A bot, and its file."""

import json
import re
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from evoarena.bots.skill import Skill
from evoarena.bots.tree import bot_language
from evoarena.bots.tree.definition import DEFINITIONS
from evoarena.common.errors import InputError
from evoarena.common.settings import Settings, check, check_version, parse_toml
from evoarena.rules import bundled_rules, load_rules
from evoarena.trees import LITERAL, Node, parse, to_text

VERSION = 1
BUILT_IN = {"hunter": "Engage an enemy in sight; turn when hit; pursue; else grab, heal or roam."}


@dataclass(frozen=True)
class Bot:
    name: str
    brain: Node | Literal["hunter"]
    skill: Skill | None = None  # None to play with the match's own

    @property
    def text(self) -> str:
        """The tree, or a built-in bot's rules in a sentence."""
        if isinstance(self.brain, str):
            return BUILT_IN[self.brain]
        return to_text(self.brain, bot_language(_weapons_in(self.brain)))

    @property
    def nodes(self) -> int:
        return 0 if isinstance(self.brain, str) else self.brain.size


class _BotFile(Settings):
    version: Literal[1] = 1
    tree: str | None = None
    brain: Literal["hunter"] | None = None
    weapons: list[str] = Field(
        default=[], max_length=64
    )  # names that the tree uses, in case no bundled rule set has them
    skill: Skill | None = None


def parse_bot(text: str, name: str, source: str, weapons: tuple[str, ...] = ()) -> Bot:
    """A bot file, or the bare text of a tree. `weapons` are those of the rules in play."""
    known = [*weapons, *(weapon for rules in bundled_rules() for weapon in load_rules(rules).weapons)]
    if not re.search(r"^[ \t]*(\[\s*\w+\s*\]|\w+\s*=)", text, re.MULTILINE):
        return Bot(name, parse(text, bot_language(known), source))
    if re.match(r"(\s|#.*)*+\w+\s*\(", text):
        raise InputError(f'{source}: mixes a bare tree with settings. Wrap the tree in tree = """...""".')
    table = parse_toml(text, source)
    check_version(table, VERSION, source)
    file = check(_BotFile, table, source, text)
    if file.tree is not None and file.brain is None:
        language = bot_language(known + file.weapons)
        return Bot(name, parse(_lead_in(text) + file.tree, language, source), file.skill)
    if file.brain is not None and file.tree is None:
        return Bot(name, file.brain, file.skill)
    raise InputError(
        f'{source}: a bot file needs either tree = """...""" or brain = "hunter". Give one of them.'
    )


def _lead_in(text: str) -> str:
    """Blanks in place of all that comes before the tree, so that errors name the file's line and column."""
    opening = r"^[ \t]*tree\s*=\s*(\"\"\"\n?|'''\n?|\"|')"  # TOML drops a line end after three quotes
    found = re.search(opening, text, re.MULTILINE | re.IGNORECASE)
    return re.sub(".", " ", text[: found.end()]) if found else ""


def bot_file_text(bot: Bot) -> str:
    lines = [f"version = {VERSION}"]
    if isinstance(bot.brain, str):
        lines.append(f'brain = "{bot.brain}"')
    else:
        weapons = _weapons_in(bot.brain)
        lines += [f"weapons = {json.dumps(weapons)}"] if weapons else []
        lines += ['tree = """', bot.text, '"""']
    if bot.skill is not None:
        lines += ["", "[skill]", *(f"{key} = {value!r}" for key, value in bot.skill)]
    return "\n".join(lines) + "\n"


def _weapons_in(tree: Node) -> list[str]:
    return sorted({node.name.lower() for node in tree.walk() if node.name not in (LITERAL, *DEFINITIONS)})
