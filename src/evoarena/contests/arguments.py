"""Checking the arguments that several functions share, and turning them into seeds and seats."""

from collections.abc import Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.contests.bots import bot_named
from evoarena.search.loop import Purpose, packed_seeds
from evoarena.search.loop.seeds import MAX_SEED
from evoarena.search.own_game import OwnBot
from evoarena.sim.bots.bot import Bot
from evoarena.sim.engine.rulebook import MAX_PLAYERS, MAX_TEAM_SIZE, Mode
from evoarena.sim.match.playing import MAX_SECONDS, MAX_TEAMS
from evoarena.sim.rules import Rules

MAX_MATCHES = 1_000_000

BotLike = str | Path | Bot | OwnBot


def check_range(what: str, value: Any, low: int, high: int) -> None:
    if not issubclass(type(value), Real):
        raise InputError(f"{what.capitalize()} is {value!r:.80}. Give a number from {low} to {high:,}.")
    if not low <= value <= high:
        raise InputError(f"{what.capitalize()} is {value}. Give {low} to {high:,}.")


def check_whole(what: str, value: Any, low: int, high: int) -> None:
    if not isinstance(value, Integral):
        raise InputError(f"{what.capitalize()} is {value!r:.80}. Give a whole number from {low} to {high:,}.")
    check_range(what, value, low, high)


def check_bots(bots: Sequence[BotLike], low: int = 1, high: int = MAX_PLAYERS) -> None:
    if isinstance(bots, BotLike):
        raise InputError("The bots are not in a list. Give them as in ['native', 'hunter'].")
    check_whole("the number of bots", len(bots), low, high)


def check_team_size(team_size: int, mode: Mode) -> None:
    check_whole("the team size", team_size, 1, MAX_TEAM_SIZE)
    if team_size > 1 and mode is Mode.DEATHMATCH:
        raise InputError("A deathmatch has no teams. Choose the mode 'team', or a team size of 1.")


def paired_seeds(seed: int, matches: int, seconds: float) -> Sequence[int]:
    """A seed for every two matches, which are played with the sides swapped."""
    return seeds_of(seed, matches, seconds)[: (matches + 1) // 2]


def team_size_for(bots: int, mode: Mode, teams: int | None) -> int:
    if mode is Mode.DEATHMATCH:
        if teams is not None:
            raise InputError("A deathmatch has no teams. Choose the mode 'team', or give no number of teams.")
        return 1
    teams = 2 if teams is None else teams
    if mode is Mode.CTF and teams != 2:
        raise InputError(f"Capture the flag has two teams, not {teams}. Give no number of teams.")
    check_whole("the number of teams", teams, 2, MAX_TEAMS)
    if bots % teams:
        needed = "an even number of bots" if teams == 2 else f"a multiple of {teams} bots"
        raise InputError(f"{teams} teams need {needed}, not {bots}. Add or remove some.")
    return bots // teams


def seeds_of(seed: int, matches: int, seconds: float) -> Sequence[int]:
    check_whole("the seed", seed, 0, MAX_SEED)
    check_whole("the number of matches", matches, 1, MAX_MATCHES)
    check_range("the length of a match in seconds", seconds, 1, MAX_SECONDS)
    return packed_seeds(seed, Purpose.PLAYING, 0, matches)


def bot_for(bot: BotLike, rules: Rules) -> Bot:
    if isinstance(bot, OwnBot):
        raise InputError("A bot that was evolved for a game of your own cannot play in ours. Give another.")
    return bot if isinstance(bot, Bot) else bot_named(bot, rules)
