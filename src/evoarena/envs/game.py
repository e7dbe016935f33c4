"""The arguments that all environments take, checked and made into a match."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, cast

from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check
from evoarena.contests.arguments import BotLike, check_range, check_whole, team_size_for
from evoarena.contests.conditions import conditions_for
from evoarena.contests.maps import MapLike
from evoarena.search.loop import Formula
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import MAX_PLAYERS
from evoarena.sim.match.batch.arenas import COUNTED
from evoarena.sim.match.playing import MAX_SECONDS, MAX_TEAMS, MatchSpec, match_of

Players = Sequence[BotLike | None]  # None is a seat of the policy

DUEL: Players = (None, "hunter")

_MOST_POINTS = 1_000_000


class EnvSettings(TypedDict, total=False):
    map: MapLike | None
    rules: str | Path | None
    mode: str | None
    teams: int | None
    seconds: float
    score_limit: int | None
    skill: Mapping[str, float] | None
    reward: str
    render_mode: None  # the libraries pass it to every environment


_DEFAULTS = EnvSettings(
    map=None,
    rules=None,
    mode=None,
    teams=None,
    seconds=90,
    score_limit=None,
    skill=None,
    reward="lead",
    render_mode=None,
)
_OPTIONS = ("players", *(name for name in _DEFAULTS if name != "render_mode"))  # of `reset`


@dataclass(frozen=True)
class Game:
    spec: MatchSpec
    reward: Formula

    @property
    def seats(self) -> list[int]:
        """The seats that the policy plays."""
        return [seat for seat, entrant in enumerate(self.spec.entrants) if entrant.bot is None]


def game_of(players: Players, settings: EnvSettings) -> Game:
    if name := next((name for name in settings if name not in _DEFAULTS), None):
        raise TypeError(f"An environment has no argument '{name}'. {suggestion(name, _DEFAULTS)}")
    given = _DEFAULTS | settings
    if given["render_mode"] is not None:  # Stable-Baselines3 asks for pictures, and a TypeError stops it
        raise TypeError(f"An environment draws nothing. Give render_mode=None, not {given['render_mode']!r}.")
    _check_players(players)
    _check_numbers(given["seconds"], given["score_limit"], given["teams"])
    reward, makes_teams = _formula(given["reward"]), given["teams"] is not None or len(players) % 2 == 0
    named = [player for player in players if player is not None]
    conditions = conditions_for(named, given["map"], given["rules"], given["mode"], makes_teams=makes_teams)
    team_size = team_size_for(len(players), conditions.mode, given["teams"])
    skill, loaded = _skill(given["skill"], conditions.skill), iter(conditions.bots)
    bots = [None if player is None else next(loaded) for player in players]
    spec = match_of(conditions.baked_map, bots, 0, given["seconds"], team_size=team_size, skill=skill)
    spec = replace(spec, score_limit=given["score_limit"] or 0)
    return Game(spec, reward)


class Games:
    """An environment's own game, and those that the options of `reset` make of it."""

    def __init__(self, players: Players, settings: EnvSettings) -> None:
        self.own = game_of(players, settings)
        self._arguments = _copied({"players": players, **settings})
        self._varied: tuple[dict[str, Any], Game] = {}, self.own  # the last, as one takes long to make

    def with_options(self, options: Any) -> Game:
        """The game in which the options replace arguments of the same name. The policy keeps its seats."""
        if not isinstance(options, Mapping | None):
            raise InputError(f"The options are {options!r:.80}. Give a dict, such as {{'seconds': 30}}.")
        if not options:
            return self.own
        for name in options:
            if name not in _OPTIONS:
                raise InputError(f"reset() has no option '{name}'. {suggestion(str(name), _OPTIONS)}")
        if options != self._varied[0]:
            arguments = self._arguments | dict(options)
            game = game_of(arguments.pop("players"), cast(EnvSettings, arguments))
            if game.seats != self.own.seats:
                raise InputError(
                    f"The option 'players' gives the policy the seats {game.seats}, and it has "
                    f"{self.own.seats}. Keep each None in its place, or make a new environment."
                )
            self._varied = _copied(options), game
        return self._varied[1]


def _copied(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments with lists and dicts of their own, as the caller may go on to change those given."""
    return {name: copy(one) if isinstance(one, list | dict) else one for name, one in arguments.items()}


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


def _skill(given: Any, usual: Skill) -> Skill:
    if not isinstance(given, Mapping | None):
        raise InputError(f"The skill is {given!r:.80}. Give a dict, such as {{'aim': 0.8}}.")
    return check(Skill, dict(usual) | dict(given or {}), "skill")


def _formula(reward: Any) -> Formula:
    if not isinstance(reward, str):
        raise InputError(f"The reward is {reward!r:.80}. Give a formula as text, such as 'frags - deaths'.")
    return Formula(reward, COUNTED, "reward")
