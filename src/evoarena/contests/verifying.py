"""The same matches in the real game and in the simulator."""

import contextlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.common.statistics import Estimate, mean_of
from evoarena.contests.arguments import BotLike, check_bots, check_whole, seeds_of, team_size_for
from evoarena.contests.conditions import PlayedUnder, conditions_for, names_of, with_champion
from evoarena.contests.maps import MapLike
from evoarena.contests.playing import PlayerTotals, counts_of, totals_of
from evoarena.games.openarena.matches import RULES, RealResult, check_hostable, play_real_match
from evoarena.search.workers import Threads
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.stand_in import stand_in
from evoarena.sim.maps.loading import compiled_file
from evoarena.sim.match.playing import MatchResult, MatchSpec, match_of, play_match
from evoarena.sim.rules import Rules

DEFAULT_MAP = "openarena:oa_dm1"

_MOST_MATCHES = 10_000
_SIMULATED_EACH = 10  # matches for each real one

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Accuracy:
    shots: int
    hit_rate: float  # hits for each pellet; a blast that hurts is one


@dataclass(frozen=True)
class GameTotals:
    """Sums over the matches of one game."""

    matches: int
    game_seconds: float
    players: list[PlayerTotals]
    kills_by_weapon: dict[str, int]
    pickups: dict[str, int]
    lead: Estimate | None  # the first team's frags in a match less the other's, if there are two


@dataclass(frozen=True)
class Verified(GameTotals, PlayedUnder):
    """What `verify` gives: the real game's totals as its own fields, and the simulator's beside them."""

    accuracy: list[dict[str, Accuracy]]  # for each player, by weapon
    speed: float  # of one server, over real time
    on_time: float | None  # the share of our bots' commands
    simulated: GameTotals  # with stand-ins for the game's own bots


def verify(
    bots: Sequence[BotLike],
    *,
    map: MapLike | None = None,
    mode: str | None = None,
    seconds: float = 300,
    matches: int | None = None,
    seed: int = 1,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Verified:
    """Play in the real OpenArena, beside the simulator.

    Each match has a new server on loopback, which the bots join in a rotating order.
    Without a number of `matches`, each bot joins first once. The map and mode are those of the first
    champion among the bots, as far as the game can host them, or else a deathmatch on oa_dm1.
    """
    check_bots(bots)
    matches = len(bots) if matches is None else matches
    check_whole("the number of matches", matches, 1, _MOST_MATCHES)
    seeds = seeds_of(seed, matches * _SIMULATED_EACH, seconds)
    bots, champion = with_champion(bots, None)
    map = _hostable_map(champion) if map is None else map
    conditions = conditions_for(bots, map, RULES, mode, makes_teams=len(bots) % 2 == 0)
    size, file = team_size_for(len(bots), conditions.mode, None), compiled_file(str(map))
    check_hostable(conditions.level, conditions.rules, file)
    assert file
    spec, stand_ins = conditions.match(size, seed, seconds), [stand_in(bot) for bot in conditions.bots]
    doubles = match_of(spec.baked_map, stand_ins, seed, seconds, team_size=size, skill=conditions.skill)
    with Threads(workers) as threads:
        real: list[RealResult] = []
        for first in range(0, matches, threads.count):
            turns = range(first, min(first + threads.count, matches))
            real += threads.map(lambda turn: play_real_match(_turned(spec, turn, seeds[turn]), file), turns)
            if progress:
                progress(len(real), matches)
        simulated = list(
            threads.map(lambda turn: play_match(_turned(doubles, turn, seeds[turn])), range(len(seeds)))
        )
    return _verified(spec, real, _side(doubles, simulated))


def _hostable_map(champion: Bot | None) -> str:
    """The champion's own map, if the real game can load it."""
    if champion and champion.home and champion.home.map:
        with contextlib.suppress(InputError, KeyError):  # its file has gone, or is not installed
            if compiled_file(champion.home.map):
                return champion.home.map
        log.info("The real game cannot load the map of %s, so it plays on %s.", champion.name, DEFAULT_MAP)
    return DEFAULT_MAP


def _verified(spec: MatchSpec, real: Sequence[RealResult], simulated: GameTotals) -> Verified:
    rules = spec.baked_map.rules
    shots, hits = (
        _summed(arrays) for arrays in ([one.tallies["shots"] for one in real], [one.hits for one in real])
    )
    commands = sum(one.commands for one in real)
    return Verified(
        **vars(_side(spec, real)),
        **names_of(spec.baked_map),
        accuracy=[_accuracy(rules, *counts) for counts in zip(shots.tolist(), hits.tolist(), strict=True)],
        speed=sum(one.seconds for one in real) / sum(one.cpu_seconds for one in real),
        on_time=sum(one.on_time for one in real) / commands if commands else None,
        simulated=simulated,
    )


def _turned(spec: MatchSpec, turn: int, seed: int) -> MatchSpec:
    first = turn % len(spec.entrants)
    return replace(spec, seed=seed, entrants=spec.entrants[first:] + spec.entrants[:first])


def _in_order(arrays: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
    """Each match's rows by seat, turned back into the order of the bots."""
    return [np.roll(array, turn, axis=0) for turn, array in enumerate(arrays)]


def _summed(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return np.asarray(np.sum(_in_order(arrays), axis=0))


def _side(spec: MatchSpec, results: Sequence[MatchResult]) -> GameTotals:
    tallies = _in_order([one.tallies for one in results])
    totals = np.sum([one.view("i8") for one in tallies], axis=0).view(tallies[0].dtype)
    teams = np.array([entrant.team for entrant in spec.entrants])
    leads = [float(one["frags"] @ np.where(teams, -1, 1)) for one in tallies]
    players = [totals_of(entrant, tally) for entrant, tally in zip(spec.entrants, totals, strict=True)]
    seconds, lead = sum(one.seconds for one in results), mean_of(leads) if teams.max() == 1 else None
    return GameTotals(len(results), seconds, players, *counts_of(totals, spec.baked_map.rules), lead)


def _accuracy(rules: Rules, shots: list[int], hits: list[int]) -> dict[str, Accuracy]:
    """Hits over shots. A weapon that fires only on contact never misses."""
    return {
        name: Accuracy(fired, landed / (fired * weapon.pellets))
        for (name, weapon), fired, landed in zip(rules.weapons.items(), shots, hits, strict=False)
        if fired and not weapon.fires_on_contact
    }
