"""The map, rules, mode and skill of some matches: as the user says, or as the first champion has them."""

import contextlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.common.wording import conditions_text
from evoarena.contests.arguments import BotLike, bot_for
from evoarena.contests.bots import bot_named
from evoarena.contests.maps import DEFAULT_MAP, MapLike, load_place, mode_named
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.entities import TEAMS, as_the_rules_name_them
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import Level, load_level
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.playing import MatchSpec, match_of
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import Rules, load_rules

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class PlayedUnder:
    """The names of the conditions, as results give them."""

    map: str
    rules: str
    mode: str


@dataclass(frozen=True)
class Conditions:
    bots: list[Bot]  # without their homes, whose maps would travel to a cluster with every match
    level: Level
    rules: Rules
    mode: Mode
    team_size: int  # for a command that plays teams of a bot's copies
    skill: Skill  # of the bots that have none of their own

    @cached_property
    def baked_map(self) -> BakedMap:
        baked_map = bake_map(self.level, self.rules, self.mode)
        baked_map.prepare_for(self.bots)
        return baked_map

    def match(self, team_size: int, seed: int, seconds: float, strafe: bool = True) -> MatchSpec:
        """A match of all the bots, cut in order into teams."""
        given = self.baked_map, self.bots, seed, seconds
        return match_of(*given, team_size=team_size, skill=self.skill, strafe=strafe)


def names_of(baked_map: BakedMap) -> dict[str, Any]:
    """The fields of `PlayedUnder`."""
    compiled_map = baked_map.compiled_map
    return {"map": compiled_map.level.name, "rules": compiled_map.rules.name, "mode": compiled_map.mode.value}


def conditions_for(
    bots: Sequence[BotLike],
    map: MapLike | None,
    rules: str | Path | None,
    mode: str | None,
    *,
    makes_teams: bool = True,
    usual_map: str = DEFAULT_MAP,
) -> Conditions:
    """The conditions for these bots: what is given, and else what the first champion brings.

    A champion's mode gives way to deathmatch on a map without flags, or if the players make no teams.
    """
    chosen_mode = None if mode is None else mode_named(mode)
    given_rules = None if rules is None else load_rules(str(rules))
    bots, champion = with_champion(bots, given_rules)
    home = champion and champion.home
    if champion and home and home.map and map is None:
        level = home_level(champion)
        chosen_rules = given_rules or home.rules
    else:
        level, chosen_rules = load_place(usual_map if map is None else map, rules)
        chosen_rules = home.rules if home and rules is None else chosen_rules
    if chosen_mode is None:
        is_possible = home and makes_teams and (home.mode is not Mode.CTF or _has_flags(level, chosen_rules))
        chosen_mode = home.mode if home and is_possible else Mode.DEATHMATCH
    team_size = home.team_size if home and home.mode is chosen_mode else 1
    players = [replace(bot_for(bot, chosen_rules), home=None) for bot in bots]
    found = Conditions(players, level, chosen_rules, chosen_mode, team_size, home.skill if home else Skill())
    if champion:
        say_what_it_brings(champion, level, chosen_rules, chosen_mode, found.skill)
    return found


def with_champion(
    bots: Sequence[BotLike], rules: Rules | None, base: Path = Path()
) -> tuple[list[BotLike], Bot | None]:
    """The bots, those up to the first champion loaded; and that champion, if there is one."""
    loaded = list(bots)
    for index, bot in enumerate(loaded):
        with contextlib.suppress(InputError):  # it may name a weapon of rules that are not settled yet
            loaded[index] = bot = bot_named(bot, rules, base) if isinstance(bot, str | Path) else bot
        if isinstance(bot, Bot) and bot.home:
            return loaded, bot
    return loaded, None


def home_level(champion: Bot) -> Level:
    assert champion.home and champion.home.map
    try:
        return champion.home.level or load_level(champion.home.map)
    except InputError as error:
        raise InputError(
            f"{champion.name}: its own map cannot be read. Give one with --map.\n{error}"
        ) from None


def say_what_it_brings(champion: Bot, level: Level, rules: Rules, mode: Mode, skill: Skill) -> None:
    log.info(
        "%s brings its run's conditions where you gave none: this is %s, with an aim of %g for every bot "
        "that has no skill of its own.",
        *(champion.name, conditions_text(level.name, rules.name, mode), skill.aim),
    )


def _has_flags(level: Level, rules: Rules) -> bool:
    classes = {entity.classname for entity in as_the_rules_name_them(level, rules)}
    return all(f"team_ctf_{team}flag" in classes for team in TEAMS)
