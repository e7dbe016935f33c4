"""Playing bots against each other."""

import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from evoarena.api.arguments import (
    BotLike,
    check_bots,
    check_team_size,
    paired_seeds,
    seeds_of,
    team_size_for,
)
from evoarena.api.conditions import PlayedUnder, conditions_for, line_up, names_of
from evoarena.api.diaries import StateChange, state_changes
from evoarena.api.places import MapLike
from evoarena.api.replays import check_replay_length, page_path, write_replay
from evoarena.bots.bot import Bot
from evoarena.bots.game_bot import GameBot
from evoarena.bots.skill import Skill
from evoarena.compiled.records import zeros
from evoarena.engine.world import Cause, Tally
from evoarena.match.playing import Entrant, MatchResult, MatchSpec, play_match
from evoarena.match.stage import Stage
from evoarena.match.statistics import lead_of, score_of_pairs, share_of_win
from evoarena.rules import Rules
from evoarena.workers import Scheduler, Workers, hire


@dataclass(frozen=True)
class PlayerTotals:
    bot: str
    team: int
    score: int
    frags: int
    deaths: int
    suicides: int
    captures: int
    damage_dealt: int
    damage_taken: int
    stuck_seconds: float | None  # None for one of the real game's own bots, whose wishes are not known


@dataclass(frozen=True)
class Played(PlayedUnder):
    """Sums over all the matches."""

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
    entrants = line_up(conditions.bots, team_size_for(len(bots), conditions.mode, teams), conditions.skill)
    totals, digest, game_seconds, cpu_seconds = zeros(Tally, len(bots)), hashlib.sha256(), 0.0, 0.0
    with hire(workers, scheduler) as hired:
        first = MatchSpec(conditions.stage(), entrants, seeds[0], seconds, strafe=strafe)
        for result in hired.map(partial(_replayed, first), seeds):
            totals.view("i8")[:] += result.tallies.view("i8")
            digest.update(result.digest)
            game_seconds, cpu_seconds = game_seconds + result.seconds, cpu_seconds + result.cpu_seconds
    if page:
        write_replay(page, first)
    kills, pickups = counts_of(totals, conditions.rules)
    return Played(
        **names_of(first.stage),
        matches=matches,
        game_seconds=game_seconds,
        cpu_seconds=cpu_seconds,
        digest=digest.hexdigest(),
        players=[totals_of(entrant, tally) for entrant, tally in zip(entrants, totals, strict=True)],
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
    """The first bot's share of wins.

    Each seed is played twice, with the sides swapped, so an odd number of matches is rounded up.
    """
    seeds = paired_seeds(seed, matches, seconds)
    with hire(workers, scheduler) as hired:
        duels = Duels([first, second], map, rules, mode, team_size)
        (shares,) = duels.shares([(0, 1)], seeds, seconds, strafe, hired)
    return comparison_of(shares, duels.stage)


def comparison_of(shares: list[float], stage: Stage) -> Comparison:
    found = score_of_pairs(shares)
    counts = map(shares.count, (1, 0.5, 0))
    return Comparison(found.score, found.low, found.high, len(shares), *counts, **names_of(stage))


class Duels:
    """Bots that meet in pairs, each as a team of its copies."""

    def __init__(
        self,
        bots: Sequence[BotLike],
        map: MapLike | None,
        rules: str | Path | None,
        mode: str | None,
        team_size: int | None,
    ) -> None:
        conditions = conditions_for(bots, map, rules, mode)
        self.bots, self._skill = conditions.bots, conditions.skill
        self._team_size = conditions.team_size if team_size is None else team_size
        check_team_size(self._team_size, conditions.mode)
        self.stage = conditions.stage()

    def shares(
        self, pairs: Sequence[tuple[int, int]], seeds: list[int], seconds: float, strafe: bool, hired: Workers
    ) -> list[list[float]]:
        """For each pair, its first bot's share of the win in each match."""
        empty = MatchSpec(self.stage, (), 0, seconds, strafe=strafe)
        rivals = [(self.bots[one], self.bots[other]) for one, other in pairs]
        duel = partial(_first_bots_share, empty, self._team_size, self._skill)
        shares = hired.map(duel, itertools.product(rivals, seeds, (0, 1)))
        return [list(itertools.islice(shares, 2 * len(seeds))) for _ in pairs]


def _replayed(spec: MatchSpec, seed: int) -> MatchResult:
    return play_match(replace(spec, seed=seed))


def _first_bots_share(
    empty: MatchSpec, team_size: int, skill: Skill, job: tuple[tuple[Bot, Bot], int, int]
) -> float:
    pair, seed, side = job
    seated = [pair[team ^ side] for team in (0, 1) for _ in range(team_size)]
    spec = replace(empty, entrants=line_up(seated, team_size, skill), seed=seed)
    return share_of_win(lead_of(side, spec, play_match(spec)))


def counts_of(tallies: NDArray[Any], rules: Rules) -> tuple[dict[str, int], dict[str, int]]:
    """All players' kills by their cause, and pickups by their class."""
    causes = dict(enumerate(rules.weapons)) | {int(cause): cause.name.lower() for cause in Cause}
    kills, pickups = tallies["kills"].sum(axis=0).tolist(), tallies["pickups"].sum(axis=0).tolist()
    taken = {name: count for name, count in zip(rules.items, pickups, strict=False) if count}
    return {name: kills[index] for index, name in causes.items() if kills[index]}, taken


def totals_of(entrant: Entrant, tally: Any) -> PlayerTotals:
    assert entrant.bot
    counts = {
        name: int(tally[name])
        for name in ("score", "frags", "deaths", "suicides", "captures", "damage_dealt", "damage_taken")
    }
    stuck = None if isinstance(entrant.bot.brain, GameBot) else int(tally["stuck_ms"]) / 1000
    return PlayerTotals(entrant.bot.name, entrant.team, stuck_seconds=stuck, **counts)
