"""The arguments that all environments take, checked and made into a match."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict, cast

from evoarena.common.cache import content_key
from evoarena.common.errors import InputError, suggestion
from evoarena.common.release import __version__
from evoarena.common.settings import check
from evoarena.compiled.records import dtype_of
from evoarena.contests.arguments import BotLike, check_range, check_whole, team_size_for
from evoarena.contests.conditions import conditions_for
from evoarena.contests.maps import MapLike
from evoarena.envs.rewards import Reward, RewardFunction, reward_of
from evoarena.envs.spaces import Observed
from evoarena.sim.bots.bot import bot_file_text
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import MAX_PLAYERS
from evoarena.sim.match.playing import MAX_SECONDS, MAX_TEAMS, MatchSpec, match_of
from evoarena.sim.match.state import MatchState, Seat

Policy = Callable[[Observed], Any]
Players = Sequence[BotLike | Policy | None]  # None is a seat of the learner; a function is a frozen policy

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
    reward: str | RewardFunction
    batched: bool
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
    batched=False,
    render_mode=None,
)
_OPTIONS = ("players", *(name for name in _DEFAULTS if name != "render_mode"))  # of `reset`


@dataclass(frozen=True)
class Game:
    spec: MatchSpec
    reward: Reward
    frozen: Mapping[int, Policy]  # by seat; each takes rows

    @property
    def seats(self) -> list[int]:
        """The seats that the policy plays."""
        entrants = enumerate(self.spec.entrants)
        return [seat for seat, entrant in entrants if entrant.bot is None and seat not in self.frozen]

    @cached_property
    def key(self) -> str:
        """The same for games whose matches lie alike in memory, and play alike."""
        spec, baked_map = self.spec, self.spec.baked_map
        entrants = [(one.bot and bot_file_text(one.bot), one.team, one.skill) for one in spec.entrants]
        about = baked_map.mode, entrants, self.seats, spec.seconds, spec.score_limit
        engine = __version__, dtype_of(MatchState), dtype_of(Seat), len(spec.navigation.graph.nodes)
        rules = baked_map.compiled_map.rules.model_dump_json()
        return content_key(baked_map.level.digest, rules, repr(about), repr(engine))


def game_of(players: Players, settings: EnvSettings) -> Game:
    if name := next((name for name in settings if name not in _DEFAULTS), None):
        raise TypeError(f"An environment has no argument '{name}'. {suggestion(name, _DEFAULTS)}")
    given = _DEFAULTS | settings
    if given["render_mode"] is not None:  # Stable-Baselines3 asks for pictures, and a TypeError stops it
        raise TypeError(f"An environment draws nothing. Give render_mode=None, not {given['render_mode']!r}.")
    _check_players(players)
    _check_numbers(given["seconds"], given["score_limit"], given["teams"])
    reward = reward_of(given["reward"], given["batched"])
    makes_teams = given["teams"] is not None or len(players) % 2 == 0
    named = [player for player in players if isinstance(player, BotLike)]
    conditions = conditions_for(named, given["map"], given["rules"], given["mode"], makes_teams=makes_teams)
    team_size = team_size_for(len(players), conditions.mode, given["teams"])
    skill, loaded = _skill(given["skill"], conditions.skill), iter(conditions.bots)
    bots = [next(loaded) if isinstance(player, BotLike) else None for player in players]
    spec = match_of(conditions.baked_map, bots, 0, given["seconds"], team_size=team_size, skill=skill)
    frozen = {seat: for_rows(one, given["batched"]) for seat, one in enumerate(players) if callable(one)}
    entrants = (replace(one, label="frozen") if at in frozen else one for at, one in enumerate(spec.entrants))
    return Game(
        replace(spec, entrants=tuple(entrants), score_limit=given["score_limit"] or 0), reward, frozen
    )


def for_rows(policy: Policy, is_batched: bool) -> Policy:
    """The policy as a function from rows of observations to rows of actions."""
    return policy if is_batched else lambda rows: [policy(row) for row in rows]


class Games:
    """An environment's own game, and those that the options of `reset` make of it."""

    def __init__(self, players: Players, settings: EnvSettings) -> None:
        self.own = game_of(players, settings)
        self._arguments = copied({"players": players, **settings})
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
            self._varied = copied(options), game
        return self._varied[1]


def copied(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments with lists and dicts of their own, as the caller may go on to change those given."""
    return {name: copy(one) if isinstance(one, list | dict) else one for name, one in arguments.items()}


def _check_players(players: Any) -> None:
    is_list = isinstance(players, Sequence) and not isinstance(players, str)
    are_players = is_list and all(isinstance(one, BotLike | None) or callable(one) for one in players)
    if not (are_players and None in players):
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
