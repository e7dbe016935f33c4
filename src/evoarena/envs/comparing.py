"""A policy against a bot, scored as two bots are."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evoarena.api.matches import BotLike, Comparison, seeds_of
from evoarena.api.places import DEFAULT_MAP, MapLike, mode_named
from evoarena.common.errors import InputError
from evoarena.engine.rulebook import MAX_PLAYERS, Mode
from evoarena.envs.game import Settings, check_whole, game_of
from evoarena.envs.spaces import Observed
from evoarena.match.batch.arenas import Arenas
from evoarena.match.playing import MatchSpec
from evoarena.match.statistics import score_of_pairs

Policy = Callable[[Observed], Any]

_AT_ONCE = 100  # matches


def compare(
    policy: Policy,
    opponent: BotLike,
    *,
    map: MapLike = DEFAULT_MAP,
    rules: str | Path | None = None,
    mode: str = "deathmatch",
    team_size: int = 1,
    seconds: float = 90,
    matches: int = 400,
    seed: int = 1,
    skill: Mapping[str, float] | None = None,
    batched: bool = False,
) -> Comparison:
    """The policy's share of wins, on the seeds of `evoarena.compare`, each played from both sides.

    `policy` gives the action for an observation, or if `batched`, a row of actions for rows of them. It plays
    every seat of its team in many matches at once, so it should keep no memory of its own.
    """
    if not callable(policy) or opponent is None:
        raise InputError("Give a function from an observation to an action, and then the bot that it plays.")
    check_whole("the team size", team_size, 1, MAX_PLAYERS // 2)
    if team_size > 1 and mode_named(mode) is Mode.DEATHMATCH:
        raise InputError("A deathmatch has no teams. Choose the mode 'team', or a team size of 1.")
    seeds = seeds_of(seed, matches, seconds)[: (matches + 1) // 2]
    settings = Settings(map=map, rules=rules, mode=mode, seconds=seconds, skill=skill)
    spec = game_of([None] * team_size + [opponent] * team_size, settings).spec
    for_rows = policy if batched else lambda rows: [policy(row) for row in rows]
    sides = [list(_shares(one, seeds, for_rows)) for one in (spec, _with_sides_swapped(spec))]
    shares = [share for pair in zip(*sides, strict=True) for share in pair]
    found = score_of_pairs(shares)
    return Comparison(
        found.score, found.low, found.high, len(shares), *(shares.count(share) for share in (1, 0.5, 0))
    )


def _with_sides_swapped(spec: MatchSpec) -> MatchSpec:
    return replace(spec, entrants=tuple(replace(one, team=1 - one.team) for one in reversed(spec.entrants)))


def _shares(spec: MatchSpec, seeds: Sequence[int], policy: Policy) -> Iterator[float]:
    for first in range(0, len(seeds), _AT_ONCE):
        chosen = seeds[first : first + _AT_ONCE]
        arenas = Arenas(spec, len(chosen))
        for arena, seed in enumerate(chosen):
            arenas.schedule(arena, seed)
        observations = arenas.start()
        while not arenas.statuses.any():  # with no score limit, all end together
            observations = arenas.step(policy(observations))
        yield from arenas.counts["win"][:: len(arenas.seats)].tolist()
