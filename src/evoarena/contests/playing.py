"""Playing bots against each other."""

import hashlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evoarena.common.statistics import by_pair, score_of
from evoarena.compiled.records import zeros
from evoarena.contests.arguments import (
    BotLike,
    check_bots,
    check_team_size,
    paired_seeds,
    seeds_of,
    team_size_for,
)
from evoarena.contests.conditions import Conditions, PlayedUnder, conditions_for, names_of
from evoarena.contests.maps import MapLike
from evoarena.contests.state_logs import StateChange, state_changes
from evoarena.pages.replay_file import check_replay_length, page_path, write_replay
from evoarena.search.workers import Scheduler, Workers, open_workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.game_bot import GameBot
from evoarena.sim.engine.world import Cause, Tally
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.playing import Entrant, MatchSpec, facing, match_of
from evoarena.sim.match.series import play_matches, series_length
from evoarena.sim.match.statistics import lead_of, share_of_win
from evoarena.sim.rules import Rules


@dataclass(frozen=True)
class PlayerTotals:
    bot: str
    team: int
    score: int
    frags: int
    deaths: int
    suicides: int
    deaths_by_map: int  # by a pit, a liquid, a fall or crushing, pushed or not
    captures: int
    damage_dealt: int
    damage_taken: int
    stuck_seconds: float | None  # None for one of the real game's own bots, whose wishes are not known


@dataclass(frozen=True)
class Played(PlayedUnder):
    """What `play` gives: sums over all the matches."""

    matches: int
    game_seconds: float
    cpu_seconds: float
    digest: str
    players: list[PlayerTotals]
    kills_by_weapon: dict[str, int]
    pickups: dict[str, int]
    state_changes: list[StateChange]  # of native bots in the first match, if asked for
    replay: Path | None  # the page, likewise


@dataclass(frozen=True)
class Comparison(PlayedUnder):
    """The first bot's share of wins, a draw being half, with its 95% interval."""

    score: float
    low: float
    high: float
    matches: int
    wins: int
    draws: int
    losses: int


def play(
    bots: Sequence[BotLike],
    *,
    map: MapLike | None = None,
    rules: str | Path | None = None,
    mode: str | None = None,
    teams: int | None = None,
    seconds: float = 90,
    matches: int = 1,
    seed: int = 1,
    strafe: bool = True,
    why: bool = False,
    replay: str | Path | None = None,
    workers: int | None = None,
    scheduler: Scheduler = None,
) -> Played:
    """Play bots against each other, and sum up what they did.

    In team mode, the bots are cut in order into `teams` equal teams, two by default.
    `replay` is the page to write of the first match. The map, rules and mode are those of the first
    champion among the bots, or else a deathmatch on `duel` under its own rules.
    """
    check_bots(bots)
    seeds = seeds_of(seed, matches, seconds)
    if page := None if replay is None else page_path(replay):
        check_replay_length(seconds)
    conditions = conditions_for(bots, map, rules, mode, makes_teams=teams is not None or len(bots) % 2 == 0)
    team_size = team_size_for(len(bots), conditions.mode, teams)
    totals, digest, game_seconds, cpu_seconds = zeros(Tally, len(bots)), hashlib.sha256(), 0.0, 0.0
    with open_workers(workers, scheduler) as pool:
        first = conditions.match(team_size, seeds[0], seconds, strafe)
        series = pool.batches(seeds, matches, series_length(seconds * len(bots)))
        for sums in pool.map(partial(_sums_of, first), series):
            totals.view("i8")[:] += sums.tallies
            digest.update(sums.digests)
            game_seconds, cpu_seconds = game_seconds + sums.seconds, cpu_seconds + sums.cpu_seconds
    if page:
        write_replay(page, first)
    kills, pickups = counts_of(totals, conditions.rules)
    return Played(
        **names_of(first.baked_map),
        matches=matches,
        game_seconds=game_seconds,
        cpu_seconds=cpu_seconds,
        digest=digest.hexdigest(),
        players=[totals_of(entrant, tally) for entrant, tally in zip(first.entrants, totals, strict=True)],
        kills_by_weapon=kills,
        pickups=pickups,
        state_changes=state_changes(first) if why else [],
        replay=page,
    )


def compare(
    first: BotLike,
    second: BotLike,
    *,
    map: MapLike | None = None,
    rules: str | Path | None = None,
    mode: str | None = None,
    team_size: int | None = None,
    seconds: float = 90,
    matches: int = 400,
    seed: int = 1,
    strafe: bool = True,
    workers: int | None = None,
    scheduler: Scheduler = None,
) -> Comparison:
    """Measure the first bot's share of wins against the second.

    Each seed is played twice, with the sides swapped, so an odd number of matches is rounded up.
    """
    seeds = paired_seeds(seed, matches, seconds)
    with open_workers(workers, scheduler) as pool:
        duels = Duels(conditions_for([first, second], map, rules, mode), team_size)
        (shares,) = duels.shares([(0, 1)], seeds, seconds, strafe, pool)
    return comparison_of(shares, duels.baked_map)


def comparison_of(shares: list[float], baked_map: BakedMap) -> Comparison:
    found = score_of(by_pair(shares))
    counts = map(shares.count, (1, 0.5, 0))
    return Comparison(found.score, found.low, found.high, len(shares), *counts, **names_of(baked_map))


class Duels:
    """Bots that meet in pairs, each as a team of its copies."""

    def __init__(self, conditions: Conditions, team_size: int | None = None) -> None:
        self.bots, self._skill = conditions.bots, conditions.skill
        self._team_size = conditions.team_size if team_size is None else team_size
        check_team_size(self._team_size, conditions.mode)
        self.baked_map = conditions.baked_map

    def shares(
        self,
        pairs: Sequence[tuple[int, int]],
        seeds: Sequence[int],
        seconds: float,
        strafe: bool,
        pool: Workers,
    ) -> list[list[float]]:
        """For each pair, its first bot's share of the win in each match."""
        spec_of = partial(
            match_of,
            self.baked_map,
            seconds=seconds,
            team_size=self._team_size,
            skill=self._skill,
            strafe=strafe,
        )
        rivals = [(self.bots[one], self.bots[other]) for one, other in pairs]
        jobs, count = itertools.product(rivals, seeds, (0, 1)), 2 * len(pairs) * len(seeds)
        series = pool.batches(jobs, count, series_length(2 * self._team_size * seconds))
        duels = partial(_first_bots_shares, spec_of, self._team_size)
        shares = itertools.chain.from_iterable(pool.map(duels, series))
        return [list(itertools.islice(shares, 2 * len(seeds))) for _ in pairs]


class _Sums(NamedTuple):
    """What `play` keeps of a series of matches."""

    tallies: NDArray[Any]  # as plain whole numbers
    digests: bytes
    seconds: float
    cpu_seconds: float


def _sums_of(spec: MatchSpec, seeds: Sequence[int]) -> _Sums:
    results = play_matches([replace(spec, seed=seed) for seed in seeds])
    tallies = np.sum([one.tallies.view("i8") for one in results], axis=0)
    times = sum(one.seconds for one in results), sum(one.cpu_seconds for one in results)
    return _Sums(tallies, b"".join(one.digest for one in results), *times)


def _first_bots_shares(
    spec_of: Callable[..., MatchSpec], team_size: int, jobs: list[tuple[tuple[Bot, Bot], int, int]]
) -> list[float]:
    specs = [spec_of(facing(*pair, side, team_size), seed) for pair, seed, side in jobs]
    played = zip(jobs, specs, play_matches(specs), strict=True)
    return [share_of_win(lead_of(side, spec, result)) for (*_, side), spec, result in played]


def counts_of(tallies: NDArray[Any], rules: Rules) -> tuple[dict[str, int], dict[str, int]]:
    """All players' kills by their cause, and pickups by their class."""
    causes = dict(enumerate(rules.weapons)) | {int(cause): cause.name.lower() for cause in Cause}
    kills, pickups = tallies["kills"].sum(axis=0).tolist(), tallies["pickups"].sum(axis=0).tolist()
    taken = {name: count for name, count in zip(rules.items, pickups, strict=False) if count}
    return {name: kills[index] for index, name in causes.items() if kills[index]}, taken


def totals_of(entrant: Entrant, tally: Any) -> PlayerTotals:
    assert entrant.bot
    counts = {one.name: int(tally[one.name]) for one in fields(PlayerTotals) if one.name in tally.dtype.names}
    stuck = None if isinstance(entrant.bot.brain, GameBot) else int(tally["stuck_ms"]) / 1000
    return PlayerTotals(entrant.bot.name, entrant.team, stuck_seconds=stuck, **counts)
