"""A bot, and its file."""

import functools
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import tomlkit
from pydantic import Field
from tomlkit.items import Table

from evoarena.common.errors import InputError
from evoarena.common.settings import Settings, check
from evoarena.common.toml import parse_toml, place
from evoarena.sim.bots.dodging import Dodger, DodgerTable
from evoarena.sim.bots.dodging import models as dodging
from evoarena.sim.bots.game_bot import NAME_PATTERN, DecisionTable, GameBot
from evoarena.sim.bots.home import Home, HomeTable
from evoarena.sim.bots.human.traits import HumanBrain
from evoarena.sim.bots.native import PARAMETERS, NativeBrain
from evoarena.sim.bots.native.parameters import MAX_REPORT_DELAY, ParameterTable
from evoarena.sim.bots.native.wording import describe, file_keys
from evoarena.sim.bots.radio import USUAL_DELAY
from evoarena.sim.bots.rule_list.language import WORDS, rule_language
from evoarena.sim.bots.rule_list.simplifier import simplify_rules
from evoarena.sim.bots.rule_list.wording import rules_text
from evoarena.sim.bots.skill import Skill
from evoarena.sim.bots.tree import bot_language, simplify, spots_in
from evoarena.sim.bots.tree.definition import DEFINITIONS
from evoarena.sim.engine.rulebook import MAX_TEAM_SIZE
from evoarena.sim.maps import Point
from evoarena.sim.maps.limits import MAX_COORDINATE
from evoarena.sim.rules import bundled_rules, load_rules
from evoarena.trees import LITERAL, MAX_NODES, Node, TreeLanguage, parse, rule_lists, to_svg, to_text

VERSION = 1

# Algorithm 3 of Kadlec's thesis. The last resort is ours, and acts only in modes without flags.
_FLAG_RUNNER = """
sequentialArbiter(attackPlayer(nearestEnemy(), seeAnyEnemy()),
sequentialArbiter(goTo(flag(MINE), see(flag(MINE)) * isFlagInState(flag(MINE), DROPPED)),
sequentialArbiter(goTo(teamFlagBase(MINE), doIhaveAflag()),
sequentialArbiter(goTo(flag(ENEMY), see(flag(ENEMY))),
sequentialArbiter(goTo(teamFlagBase(ENEMY), 1),
wanderAround(1))))))
"""

_VETERAN = tomllib.loads(Path(__file__).with_name("veteran.bot").read_text("utf-8"))

Brain = Node | NativeBrain | HumanBrain | GameBot | Literal["hunter"]
BUILT_IN: dict[str, Brain] = {
    "hunter": "hunter",
    "flag-runner": parse(_FLAG_RUNNER, bot_language(()), "flag-runner"),
    "native": NativeBrain(),
    "human": HumanBrain(),
    "veteran": rule_lists.parse(_VETERAN["tree"], rule_language(_VETERAN["weapons"]), "veteran"),
}

_HUNTER = "Engage an enemy in sight; turn when hit; pursue; else grab, heal or roam."
_NATIVE_KEYS = {"parameters", "members", "communication", "report_delay"}
_GAME_KEYS = {"character", "level", "decisions"}
_Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Position = tuple[_Coordinate, _Coordinate, _Coordinate]


@dataclass(frozen=True)
class Bot:
    """A player for the simulator: a brain, and perhaps a skill and a dodger."""

    name: str
    brain: Brain
    skill: Skill | None = None  # None to play with the match's own
    map: str | None = None  # the name of the map whose items or places the tree names
    dodger: Dodger | None = None
    positions: tuple[tuple[str, Point], ...] = ()  # where each item or place that it names stood
    home: Home | None = field(default=None, compare=False)  # the conditions under which it evolved

    def with_positions(self, positions: Mapping[str, Point]) -> "Bot":
        """This bot, with the positions of the items and places that it names."""
        rounded = {name: (round(x), round(y), round(z)) for name, (x, y, z) in positions.items()}
        return replace(self, positions=tuple((name, rounded[name]) for name in self.spots if name in rounded))

    @property
    def text(self) -> str:
        """The tree, or else what the bot does in words; and then its dodger, as a comment."""
        return self.brain_text + self.dodger_text

    def _repr_svg_(self) -> str | None:
        tree = self.brain
        return to_svg(tree, language_of(tree)) if isinstance(tree, Node) else None

    def __repr__(self) -> str:
        return f"# {self.name}\n{self.text}"

    @property
    def dodger_text(self) -> str:
        lines = dodging.describe(self.dodger).splitlines() if self.dodger else []
        return "".join(f"\n# {line}" for line in lines)

    @property
    def brain_text(self) -> str:
        if isinstance(self.brain, Node):
            write = rules_text if rule_lists.is_rule_list(self.brain) else to_text
            return write(self.brain, language_of(self.brain))
        if isinstance(self.brain, GameBot | HumanBrain):
            return self.brain.description
        return describe(self.brain) if isinstance(self.brain, NativeBrain) else _HUNTER

    @property
    def spots(self) -> list[str]:
        """The items and places that its tree names."""
        return spots_in(" ".join(_constants_in(self.brain)))

    @property
    def weapons(self) -> list[str]:
        """The weapons that its tree names."""
        return [name for name in _constants_in(self.brain) if name.upper() not in self.spots]

    @property
    def nodes(self) -> int:
        return self.brain.size if isinstance(self.brain, Node) else 0


class _BotFile(Settings):
    version: Literal[1] = 1
    tree: str | None = None
    brain: Literal["hunter", "flag-runner", "native", "human", "veteran", "openarena"] | None = None
    character: str = Field(default=GameBot.character, pattern=NAME_PATTERN)
    level: int = Field(default=GameBot.level, ge=1, le=5)
    decisions: DecisionTable | None = None
    map: str | None = None
    weapons: list[str] = Field(default=[], max_length=64)  # of the tree, in case no bundled rules have them
    positions: dict[str, _Position] = Field(default={}, max_length=MAX_NODES)
    home: HomeTable | None = None
    skill: Skill | None = None
    dodger: DodgerTable | None = None
    parameters: ParameterTable = ParameterTable()
    members: dict[str, ParameterTable] = Field(default={}, max_length=MAX_TEAM_SIZE)
    communication: bool = False
    report_delay: float = Field(default=USUAL_DELAY, ge=0, le=MAX_REPORT_DELAY)


def parse_bot(text: str, name: str, source: str, weapons: tuple[str, ...] = ()) -> Bot:
    """The bot in a bot file, or in the bare text of a tree. `weapons` are those of the rules in play."""
    known = [*weapons, *_bundled_weapons()]
    if not re.search(r"^[ \t]*(\[[\s\w.]+\]|[\w.]+\s*=)", text, re.MULTILINE):
        return Bot(name, _tree_in(text, known, source))
    if re.match(r"(\s|#.*)*+\w+(\s*\(|[ \t]+\w)", text):
        raise InputError(f'{source}: mixes a bare tree with settings. Wrap the tree in tree = """...""".')
    table = parse_toml(text, source, VERSION)
    file = check(_BotFile, table, source, text)
    bot = _bot_in(file, name, known, source, text)
    positions = {name.upper(): position for name, position in file.positions.items()}
    bot = replace(bot, positions=tuple((name, positions[name]) for name in bot.spots if name in positions))
    if file.home is not None:
        bot = replace(bot, home=file.home.home(place(source, text, ("home", "rules"))))
    if file.dodger is not None:
        dodger = file.dodger.dodger(lambda key: place(source, text, ("dodger", "neurons", *key)))
        bot = replace(bot, dodger=dodger)
    return bot


@functools.cache
def _bundled_weapons() -> list[str]:
    return [weapon for rules in bundled_rules() for weapon in load_rules(rules).weapons]


def _tree_in(text: str, weapons: list[str], source: str) -> Node:
    language = rule_language(weapons, spots_in(text))
    if rule_lists.reads_like_rules(text, language):
        return rule_lists.parse(text, language, source)
    return parse(text, bot_language(weapons, spots_in(text)), source)


def language_of(tree: Node) -> TreeLanguage:
    """The language that a tree is written in, with the constants that it names."""
    names = _constants_in(tree)
    spots = spots_in(" ".join(names))
    weapons = [name for name in names if name.upper() not in spots]
    return (rule_language if rule_lists.is_rule_list(tree) else bot_language)(weapons, spots)


def simplified(tree: Node) -> Node:
    """A rule list or an expression, without all that cannot change a decision."""
    return simplify_rules(tree) if rule_lists.is_rule_list(tree) else simplify(tree)


def _bot_in(file: _BotFile, name: str, known: list[str], source: str, text: str) -> Bot:
    is_the_games = file.brain == "openarena" and file.tree is None
    for key in sorted(file.model_fields_set - {"version", "brain", "home"}):
        if (key in _GAME_KEYS) != is_the_games:
            where, whose = place(source, text, (key,)), "has no" if is_the_games else "alone has"
            raise InputError(f"{where}: brain = \"openarena\" {whose} '{key}'. Remove it.")
    if is_the_games:
        decisions = file.decisions and tuple(dict(file.decisions).values())
        return Bot(name, GameBot(file.character, file.level, decisions))
    if file.brain == "native" and file.tree is None:
        if file.model_fields_set & {"report_delay", "communication"} == {"report_delay"}:
            where = place(source, text, ("report_delay",))
            raise InputError(f"{where}: report_delay has no effect. Add communication = true, or remove it.")
        return Bot(name, _native_brain(file, source), file.skill)
    for key in sorted(_NATIVE_KEYS & file.model_fields_set):
        raise InputError(
            f"{place(source, text, (key,))}: only the native bot has '{key}'. "
            'Remove it, or write brain = "native" in place of any other brain or tree.'
        )
    if file.tree is not None and file.brain is None:
        tree = _tree_in(_lead_in(text) + file.tree, known + file.weapons, source)
        return Bot(name, tree, file.skill, file.map)
    if file.brain is not None and file.tree is None:
        return Bot(name, BUILT_IN[file.brain], file.skill)
    raise InputError(
        f'{source}: a bot file needs either tree = """...""" or a brain such as "native". Give one of them.'
    )


def _native_brain(file: _BotFile, source: str) -> NativeBrain:
    """The brain in the file. A member has the shared parameters, unless its own table sets them."""
    numbers = [str(number + 1) for number in range(len(file.members))]
    if set(numbers) != set(file.members):
        raise InputError(
            f"{source}: has members {', '.join(file.members)}. Number them from 1, as in [members.1]."
        )
    tables = [file.members[number].model_dump(exclude_unset=True) for number in numbers] or [{}]
    shared = dict(file.parameters)
    members = tuple(tuple(float((shared | table)[name]) for name in PARAMETERS) for table in tables)
    return NativeBrain(members, file.report_delay if file.communication else None)


def _lead_in(text: str) -> str:
    """Blanks in place of all that comes before the tree, so that errors name the file's line and column."""
    opening = r"^[ \t]*tree\s*=\s*(\"\"\"\n?|'''\n?|\"|')"  # TOML drops a line end after three quotes
    found = re.search(opening, text, re.MULTILINE | re.IGNORECASE)
    return re.sub(".", " ", text[: found.end()]) if found else ""


def bot_file_text(bot: Bot) -> str:
    """The bot as TOML. A run knows an unedited champion by this text, so its layout must not change."""
    positions = {name: [tomlkit.value(f"{x:g}") for x in at] for name, at in bot.positions}
    keys = {
        "version": VERSION,
        **_brain_keys(bot),
        "positions": _remarked(positions, "so that each name keeps its meaning when the map is edited"),
        "skill": bot.skill
        and {key: float(value) for key, value in bot.skill if value or key != "forgetfulness"},
        "dodger": bot.dodger and dodging.file_keys(bot.dodger),
        "home": bot.home and _remarked(bot.home.file_keys(), "where it plays unless you say otherwise"),
    }
    document = tomlkit.document()
    document.update({key: value for key, value in keys.items() if value not in (None, "", [], {})})
    return document.as_string()


def _brain_keys(bot: Bot) -> dict[str, Any]:
    brain = bot.brain
    if isinstance(brain, GameBot):
        return {"brain": "openarena", **asdict(brain), "decisions": brain.values}
    if isinstance(brain, NativeBrain):
        return {"brain": "native", **file_keys(brain)}
    if isinstance(brain, Node):
        tree = tomlkit.value(f'"""\n{bot.brain_text}\n"""')  # `tomlkit.string` would lay it out otherwise
        return {"map": bot.map, "weapons": bot.weapons, "tree": tree}
    return {"brain": "human" if isinstance(brain, HumanBrain) else brain}


def _remarked(keys: Mapping[str, Any], remark: str) -> Table:
    """A table of the keys that have a value, with a comment beside its heading."""
    table = tomlkit.table()
    table.trivia.comment_ws, table.trivia.comment = "  ", f"# {remark}"
    for key, value in keys.items():
        if value is not None:
            table.add(tomlkit.key(key.split(".")), value)
    return table


def _constants_in(brain: Brain) -> list[str]:
    nodes = brain.walk() if isinstance(brain, Node) else ()
    return sorted(
        name.lower() for name in {node.name for node in nodes} - DEFINITIONS.keys() - WORDS - {LITERAL}
    )
