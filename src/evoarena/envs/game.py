"""The arguments that all environments take, checked and made into a match."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from evoarena.api.arguments import BotLike, bot_for, check_range, check_whole, team_size_for
from evoarena.api.places import DEFAULT_MAP, MapLike, load_place, mode_named
from evoarena.bots.skill import Skill
from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check
from evoarena.engine.rulebook import MAX_PLAYERS
from evoarena.experiments import Formula
from evoarena.match.batch.arenas import COUNTED
from evoarena.match.playing import MAX_SECONDS, MAX_TEAMS, Entrant, MatchSpec
from evoarena.match.stage import Stage

Players = Sequence[BotLike | None]  # None is a seat of the policy

DUEL: Players = (None, "hunter")

_MOST_POINTS = 1_000_000


class Settings(TypedDict, total=False):
    map: MapLike
    rules: str | Path | None
    mode: str
    teams: int | None
    seconds: float
    score_limit: int | None
    skill: Mapping[str, float] | None
    reward: str


_DEFAULTS = Settings(
    map=DEFAULT_MAP,
    rules=None,
    mode="deathmatch",
    teams=None,
    seconds=90,
    score_limit=None,
    skill=None,
    reward="lead",
)


@dataclass(frozen=True)
class Game:
    spec: MatchSpec
    reward: Formula


def game_of(players: Players, settings: Settings) -> Game:
    if name := next((name for name in settings if name not in _DEFAULTS), None):
        raise TypeError(f"An environment has no argument '{name}'. {suggestion(name, _DEFAULTS)}")
    given = _DEFAULTS | settings
    _check_players(players)
    _check_numbers(given["seconds"], given["score_limit"], given["teams"])
    mode = mode_named(given["mode"])
    team_size = team_size_for(len(players), mode, given["teams"])
    skill, reward = _skill(given["skill"]), _formula(given["reward"])
    level, rules = load_place(given["map"], given["rules"])
    bots = [None if player is None else bot_for(player, rules) for player in players]
    stage = Stage(level, rules, mode)
    stage.prepare_for(bot for bot in bots if bot)
    entrants = tuple(
        Entrant(bot, seat // team_size, (bot and bot.skill) or skill) for seat, bot in enumerate(bots)
    )
    return Game(MatchSpec(stage, entrants, 0, given["seconds"], given["score_limit"] or 0), reward)


def _check_players(players: Any) -> None:
    is_list = isinstance(players, Sequence) and not isinstance(players, str)
    if not (is_list and None in players and all(isinstance(one, BotLike | None) for one in players)):
        raise InputError(
            f"The players are {players!r:.80}. Give a list of bots with None for each seat of the policy, "
            "as in [None, 'hunter']."
        )
    check_range("the number of players", len(players), 1, MAX_PLAYERS)


def _check_numbers(seconds: Any, score_limit: Any, teams: Any) -> None:
    check_range("the length of a match in seconds", seconds, 1, MAX_SECONDS)
    if score_limit is not None:
        check_whole("the score limit", score_limit, 1, _MOST_POINTS)
    if teams is not None:
        check_whole("the number of teams", teams, 2, MAX_TEAMS)


def _skill(given: Any) -> Skill:
    if not isinstance(given, Mapping | None):
        raise InputError(f"The skill is {given!r:.80}. Give a dict, such as {{'aim': 0.8}}.")
    return check(Skill, dict(given or {}), "skill")


def _formula(reward: Any) -> Formula:
    if not isinstance(reward, str):
        raise InputError(f"The reward is {reward!r:.80}. Give a formula as text, such as 'frags - deaths'.")
    return Formula(reward, COUNTED, "reward")
