"""The figures of a rule set and of a bot, as the data of exported code."""

import enum
from collections.abc import Collection, Iterable
from typing import Any

from evoarena.compiled.kernels import Kernel
from evoarena.exporting.naming import Namer, snake_case
from evoarena.exporting.rule_planning import actions_of
from evoarena.exporting.whole_bot import layout
from evoarena.exporting.whole_bot.code import FLOAT, Constant, Type
from evoarena.exporting.whole_bot.deciding import written
from evoarena.exporting.whole_bot.library import Figures
from evoarena.exporting.whole_bot.runtime import state
from evoarena.exporting.whole_bot.runtime.playing import set_skill
from evoarena.sim.bots import weapon_choice
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.dodging.steering import Steering, style_of
from evoarena.sim.bots.mind import Action, MateReport, Memory, Quirks, WeaponTable
from evoarena.sim.bots.rule_list.interpreter import talks
from evoarena.sim.bots.skill import Reflexes, Skill
from evoarena.sim.engine.powerups import NO_POWERS
from evoarena.sim.engine.rulebook import Combat, FlagRules, Health, Mode, Physics, Rulebook, make_rulebook
from evoarena.sim.match.firing_range import weapon_worths
from evoarena.sim.rules import Rules
from evoarena.trees import Node
from evoarena.trees.rule_lists import is_rule_list

# An exported bot is no person, and plays on no server that turns time back.
_PLAIN: Figures = {
    (Quirks, "are_drawn"): False,
    (Quirks, "hoarding"): 0.0,
    (Quirks, "forgetfulness"): 0.0,
    (Quirks, "reluctance"): 0.0,
    (Reflexes, "lead_error"): 1.0,
    (state.Bot, "strafes"): True,
    (state.Bot, "rewind_ms"): 0,
    (Steering, "synapses"): 0,  # a network is written as a function
}


class BotFigures:
    def __init__(self, bot: Bot, tree: Node, rules: Rules, mode: Mode) -> None:
        self._bot, self._tree, self._rules = bot, tree, rules
        self._book, self._worths = make_rulebook(rules, mode), weapon_worths(rules, mode)
        self.weapon_ids = _enum("WeaponId", rules.weapons)
        self.item_classes = _enum("ItemClass", rules.items)
        self.spot_names = _enum("SpotName", bot.spots)

    def constants(self) -> dict[str, enum.IntEnum]:
        """What each name that a tree may have stands for."""
        weapons = zip((name.upper() for name in self._rules.weapons), self.weapon_ids, strict=True)
        return dict(weapons) | dict(zip(self._bot.spots, self.spot_names, strict=True))

    def fixed(self) -> Figures:
        dodger, has_rules = self._bot.dodger, is_rule_list(self._tree)
        is_talker = has_rules and talks(self._tree)
        own: Figures = {
            (state.Bot, "has_rules"): has_rules,
            (state.Bot, "takes_cover"): has_rules and Action.TAKE_COVER in actions_of(self._tree),
            (state.Bot, "dodges"): bool(dodger),
            (state.Bot, "talks"): is_talker,
            (Steering, "style"): int(style_of(dodger)),
        }
        lacking = {(Memory, "is_dodging"): not dodger, (MateReport, "is_sent"): not is_talker}
        return {**_PLAIN, **own, **{key: False for key, lacks in lacking.items() if lacks}, **self._tables()}

    def _tables(self) -> Figures:
        def of_numbers(name: str, remark: str, values: Iterable[float]) -> Constant:
            return Constant(name, remark, Type("array", element=FLOAT), tuple(values))

        def of_rows(name: str, remark: str, labels: Collection[str]) -> Constant:
            rows = tuple(getattr(self._book, name)[at] for at in range(len(labels)))
            return Constant(
                name,
                remark,
                layout.fields_of(Rulebook)[name],
                rows or (NO_POWERS,),
                tuple(labels or ["none"]),
            )

        rules, worths = self._rules, self._worths
        return {
            (Rulebook, "weapons"): of_rows("weapons", "Each weapon's figures.", rules.weapons),
            (Rulebook, "item_types"): of_rows("item_types", "Each class of item's figures.", rules.items),
            (Rulebook, "powerups"): of_rows("powerups", "What each powerup does.", rules.powerups),
            (WeaponTable, "worth"): of_numbers(
                "weapon_worths",
                "For each band of distance in turn, each weapon's rough damage a second.",
                (worth for row in worths for worth in row),
            ),
            (WeaponTable, "best_range"): of_numbers(
                "best_ranges",
                "Where each weapon has most of an edge.",
                weapon_choice.best_ranges(self._book, worths),
            ),
            (state.Bot, "strengths"): of_numbers(
                "weapon_strengths",
                "Each weapon's worth over the usual ranges.",
                weapon_choice.strengths(worths),
            ),
        }

    def loader(self, used: Collection[tuple[type, str]]) -> Kernel:
        """The function that sets the skill, and those of the rules' numbers that the bot reads."""
        book, skill = self._book, dict(self._bot.skill or Skill())
        records: dict[type, tuple[str, Any]] = {
            Physics: ("rules.physics", book.physics),
            Health: ("rules.health", book.health),
            Combat: ("rules.combat", book.combat),
            FlagRules: ("rules.flags", book.flags),
            Rulebook: ("rules", book),
        }
        lines = [
            f"bot.{path}.{name} = {getattr(record, name)}"
            for cls, (path, record) in records.items()
            for name in layout.fields_of(cls)
            if (cls, name) in used and name != "has_flags"
        ]
        given = sum(1 << weapon for weapon in weapon_choice.given_weapons(book))
        lines += [
            repr("A bit for each weapon that players spawn with."),
            f"bot.weapon_table.available = {given}",
        ]
        lines += [
            repr(f"Its skill: {', '.join(skill)}."),
            f"set_skill(bot, {', '.join(map(str, skill.values()))})",
        ]
        return written(
            "load_figures(bot: Bot) -> None",
            [repr("The figures of the rules."), *lines],
            {"set_skill": set_skill},
        )


def _enum(name: str, words: Iterable[str]) -> type[enum.IntEnum]:
    namer = Namer()
    plain = (snake_case(word) for word in words)
    members = [namer.fresh(one if one[:1].isalpha() else f"number_{one}").upper() for one in plain]
    return enum.IntEnum(name, members, start=0)  # type: ignore[return-value]
