"""A policy against a bot, scored as two bots are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.contests.arguments import BotLike, check_team_size, check_whole, paired_seeds
from evoarena.contests.conditions import with_champion
from evoarena.contests.maps import MapLike
from evoarena.contests.playing import Comparison, comparison_of
from evoarena.envs.game import EnvSettings, Game, Policy, for_rows, game_of
from evoarena.envs.seating import Seating
from evoarena.sim.engine.rulebook import MAX_TEAM_SIZE
from evoarena.sim.match.batch.arenas import COUNTED

_AT_ONCE = 100  # matches


def compare(
    policy: Policy,
    opponent: BotLike | Policy,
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
    every seat of its team in many matches at once, so it should keep no memory of its own. The opponent is a
    bot, or another such function.
    """
    if not callable(policy) or opponent is None:
        raise InputError("Give a function from an observation to an action, and then the bot that it plays.")
    champion = None
    if not callable(opponent):
        (opponent,), champion = with_champion([opponent], None)
    if team_size is None:
        home = champion and champion.home
        team_size = home.team_size if home and map is None and mode is None else 1
    check_whole("the team size", team_size, 1, MAX_TEAM_SIZE)
    seeds = paired_seeds(seed, matches, seconds)
    settings = EnvSettings(map=map, rules=rules, mode=mode, seconds=seconds, skill=skill, batched=batched)
    game = game_of([None] * team_size + [opponent] * team_size, settings)
    baked_map = game.spec.baked_map
    check_team_size(team_size, baked_map.mode)
    sides = [
        list(_shares(one, seeds, for_rows(policy, batched))) for one in (game, _with_sides_swapped(game))
    ]
    return comparison_of([share for pair in zip(*sides, strict=True) for share in pair], baked_map)


def _with_sides_swapped(game: Game) -> Game:
    entrants = tuple(replace(one, team=1 - one.team) for one in reversed(game.spec.entrants))
    frozen = {len(entrants) - 1 - seat: policy for seat, policy in game.frozen.items()}
    return replace(game, spec=replace(game.spec, entrants=entrants), frozen=frozen)


def _shares(game: Game, seeds: Sequence[int], policy: Policy) -> Iterator[float]:
    for first in range(0, len(seeds), _AT_ONCE):
        chosen = seeds[first : first + _AT_ONCE]
        seating = Seating(game, len(chosen))
        arenas = seating.arenas
        for arena, seed in enumerate(chosen):
            arenas.schedule(arena, seed)
        observations = arenas.start()
        while not arenas.statuses.any():  # with no score limit, all end together
            observations = arenas.step(seating.with_frozen(policy(observations[seating.own])))
        yield from arenas.totals[seating.rows[:: len(game.seats)], COUNTED.index("win")].tolist()
