"""The files of a whole bot in one language, and those of Godot's node for it."""

from collections.abc import Mapping
from typing import Any

from evoarena.common.wording import capitalised
from evoarena.exporting.naming import harmless, stem_of
from evoarena.exporting.situations import TOLERANCE
from evoarena.exporting.whole_bot.assembling import Field, Struct, assemble
from evoarena.exporting.whole_bot.runtime.questions import QUESTIONS
from evoarena.exporting.whole_bot.spelling import Speller
from evoarena.exporting.writing import HOME
from evoarena.sim.bots.bot import Bot
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.rules import Rules
from evoarena.trees import Node

MATCH_MARK = 1001.0  # begins each match of a recording, and changes with its format

_UNITS_A_METRE = 32
_NODE_FILES = "bot_node.gd", "bot_paths.gd", "bot_walker.gd"
_LENGTHS = "speed", "stop_speed", "gravity", "jump_speed", "step_height"  # of a rule file's movement
_RATES = "ground_acceleration", "air_acceleration", "friction"

# For the fields whose comments are missing, or are not meant for a game's programmer.
_MEANINGS = {
    "ammo": "the rounds for each weapon, those in its magazine included",
    "armour": "in points",
    "crouched": "whether it crouches",
    "fire": "whether to pull the trigger",
    "flags": "by team, after `add_flags`",
    "health": "in points; the bot is dead at 0 or less",
    "is_alive": "whether it lives",
    "is_crouched": "whether it crouches",
    "is_invisible": "whether a powerup hides it from the bot",
    "is_there": "whether it can be taken now",
    "jump": "whether to jump",
    "jump_held": "whether the jump key must be let go before the next jump",
    "look": "a unit vector",
    "missile_count": "up to 64",
    "missiles": "the enemies' missiles in flight",
    "on_ground": "whether it stands",
    "player_count": "up to 16, the bot included",
    "players": "each player as it truly is. The bot takes in only what it can see or hear",
    "position": "in units",
    "reload": "whether to reload, under rules with magazines",
    "spent": "from each weapon's magazine, since it was filled",
    "sprint": "whether to sprint, under rules that allow it",
    "state": "a member of `FlagState`",
    "switch_point": "where to shoot for that",
    "velocity": "in units a second",
    "water_level": "0 on dry land, 1 wading, 2 swimming and 3 under water",
    "weapon": "a member of `WeaponId`",
}
_OF_OTHERS = {("PlayerState", "health"), ("PlayerState", "armour")}  # whose own comments hold


class BotFiles:
    """Making this refuses a bot that cannot be written."""

    def __init__(self, bot: Bot, rules: Rules, mode: Mode) -> None:
        assert isinstance(bot.brain, Node)
        self._bot, self._rules, self._stem = bot, rules, stem_of(bot.name)
        self._code = code = assemble(bot, bot.brain, rules, mode)
        self.recording, own = f"{self._stem}_bot_situations.bin", code.own.functions
        entries, questions = ([one for one in own if one.role == role] for role in ("public", "question"))
        entries.sort(key=lambda one: one.name != "tick")
        questions.sort(key=lambda one: [question.__name__ for question in QUESTIONS].index(one.name))
        inner = [one for one in own[::-1] if one.role == "private"]  # each before those that it calls
        self._values = {
            "code": code,
            "tree": bot.brain_text,
            "rules": harmless(rules.name),
            "mode": mode.value,
            "spots": bot.spots,
            "weapons": code.public_enums[0],
            "item_classes": code.item_classes,
            "entries": entries,
            "questions": questions,
            "sections": [
                ("calls", entries),
                ("questions", questions),
                ("inner", [one for one in inner if one.is_method]),
            ],
            "statics": [one for one in inner if not one.is_method],
            "constants": sorted(
                code.own.constants, key=lambda one: (bool(one.type.element), one.type.kind == "value")
            ),
            "structs": {one.type.cls.__name__: one for one in code.own.structs if one.type.cls},
            "meaning": _meaning,
            "checks": [one for one in code.check.functions if one.role != "given"],
            "situations": self.recording,
            "mark": MATCH_MARK,
            "tolerance": f"{TOLERANCE:f}",
        }

    def code(self, language: str) -> dict[str, str]:
        return self._rendered(language, self._speller(language).target.files)

    def check(self, language: str) -> dict[str, str]:
        return self._rendered(language, self._speller(language).target.check_files)

    def page(self, language: str, is_checked: bool) -> dict[str, str]:
        return {
            self._page_name(language): self._render(language, "whole_bot/page.jinja", is_checked=is_checked)
        }

    def node(self) -> dict[str, str]:
        """What makes the GDScript a node of Godot 4."""
        movement, page = dict(self._rules.movement), f"{self._stem}_godot.md"
        figures = {name: movement[name] / _UNITS_A_METRE for name in _LENGTHS} | {
            name: float(movement[name]) for name in _RATES
        }
        return {
            f"{self._stem}_node.gd": self._render(
                "gdscript", "godot/node.jinja", movement=figures, page=page
            ),
            **{name: (HOME / "godot" / name).read_text("utf-8") for name in _NODE_FILES},
            page: self._render("gdscript", "godot/page.jinja"),
        }

    def _speller(self, language: str) -> Speller:
        return Speller(language, self._stem, self._code)

    def _page_name(self, language: str) -> str:
        return f"{self._stem}_bot_{language}.md"

    def _render(self, language: str, template: str, **values: Any) -> str:
        return self._speller(language).render(
            template, **self._values | {"page": self._page_name(language)} | values
        )

    def _rendered(self, language: str, templates: Mapping[str, str]) -> dict[str, str]:
        named = self._speller(language).named
        return {
            named(name): self._render(language, f"targets/{language}/{one}")
            for name, one in templates.items()
        }


def _meaning(struct: Struct, field: Field) -> str:
    is_own = (getattr(struct.type.cls, "__name__", ""), field.name) in _OF_OTHERS
    return capitalised(field.remark if is_own else _MEANINGS.get(field.name, field.remark))
