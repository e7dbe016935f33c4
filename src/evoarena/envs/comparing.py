"""A policy against a bot, scored as two bots are."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.contests.arguments import BotLike, check_team_size, check_whole, paired_seeds
from evoarena.contests.conditions import with_champion
from evoarena.contests.maps import MapLike
from evoarena.contests.playing import Comparison, comparison_of
from evoarena.envs.game import EnvSettings, game_of
from evoarena.envs.spaces import Observed
from evoarena.sim.engine.rulebook import MAX_TEAM_SIZE
from evoarena.sim.match.batch.arenas import Arenas
from evoarena.sim.match.playing import MatchSpec

Policy = Callable[[Observed], Any]

_AT_ONCE = 100  # matches


def compare(
    policy: Policy,
    opponent: BotLike,
    *,
    map: MapLike | None = None,
    rules: str | Path | None = None,
    mode: str | None = None,
    team_size: int | None = None,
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
    (opponent,), champion = with_champion([opponent], None)
    if team_size is None:
        home = champion and champion.home
        team_size = home.team_size if home and map is None and mode is None else 1
    check_whole("the team size", team_size, 1, MAX_TEAM_SIZE)
    seeds = paired_seeds(seed, matches, seconds)
    settings = EnvSettings(map=map, rules=rules, mode=mode, seconds=seconds, skill=skill)
    spec = game_of([None] * team_size + [opponent] * team_size, settings).spec
    check_team_size(team_size, spec.baked_map.mode)
    for_rows = policy if batched else lambda rows: [policy(row) for row in rows]
    sides = [list(_shares(one, seeds, for_rows)) for one in (spec, _with_sides_swapped(spec))]
    return comparison_of([share for pair in zip(*sides, strict=True) for share in pair], spec.baked_map)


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
