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
    bot_for,
    check_bots,
    check_team_size,
    line_up,
    paired_seeds,
    seeds_of,
    team_size_for,
)
from evoarena.api.bots import note_if_away
from evoarena.api.diaries import StateChange, state_changes
from evoarena.api.places import DEFAULT_MAP, MapLike, load_place, mode_named
from evoarena.api.replays import check_replay_length, page_path, write_replay
from evoarena.bots.bot import Bot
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
    stuck_seconds: float


@dataclass(frozen=True)
class Played:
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
class Comparison:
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
    map: MapLike = DEFAULT_MAP,
    rules: str | Path | None = None,
    mode: str = "deathmatch",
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
    `replay` is the page to write of the first match.
    """
    check_bots(bots)
    seeds, chosen_mode = seeds_of(seed, matches, seconds), mode_named(mode)
    team_size = team_size_for(len(bots), chosen_mode, teams)
    if page := None if replay is None else page_path(replay):
        check_replay_length(seconds)
    level, chosen_rules = load_place(map, rules)
    players = [bot_for(bot, chosen_rules) for bot in bots]
    note_if_away(bots, level, chosen_rules)
    entrants = line_up(players, team_size)
    totals, digest, game_seconds, cpu_seconds = zeros(Tally, len(bots)), hashlib.sha256(), 0.0, 0.0
    with hire(workers, scheduler) as hired:
        stage = Stage(level, chosen_rules, chosen_mode)
        stage.prepare_for(players)
        first = MatchSpec(stage, entrants, seeds[0], seconds, strafe=strafe)
        for result in hired.map(partial(_replayed, first), seeds):
            totals.view("i8")[:] += result.tallies.view("i8")
            digest.update(result.digest)
            game_seconds, cpu_seconds = game_seconds + result.seconds, cpu_seconds + result.cpu_seconds
    if page:
        write_replay(page, first)
    kills, pickups = counts_of(totals, chosen_rules)
    return Played(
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
    map: MapLike = DEFAULT_MAP,
    rules: str | Path | None = None,
    mode: str = "deathmatch",
    team_size: int = 1,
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
    return comparison_of(shares)


def comparison_of(shares: list[float]) -> Comparison:
    found = score_of_pairs(shares)
    return Comparison(found.score, found.low, found.high, len(shares), *map(shares.count, (1, 0.5, 0)))


class Duels:
    """Bots that meet in pairs, each as a team of its copies."""

    def __init__(
        self, bots: Sequence[BotLike], map: MapLike, rules: str | Path | None, mode: str, team_size: int
    ) -> None:
        check_team_size(team_size, mode_named(mode))
        level, chosen_rules = load_place(map, rules)
        self.bots, self._team_size = [bot_for(bot, chosen_rules) for bot in bots], team_size
        note_if_away(bots, level, chosen_rules)
        self._stage = Stage(level, chosen_rules, mode_named(mode))
        self._stage.prepare_for(self.bots)

    def shares(
        self, pairs: Sequence[tuple[int, int]], seeds: list[int], seconds: float, strafe: bool, hired: Workers
    ) -> list[list[float]]:
        """For each pair, its first bot's share of the win in each match."""
        empty = MatchSpec(self._stage, (), 0, seconds, strafe=strafe)
        rivals = [(self.bots[one], self.bots[other]) for one, other in pairs]
        duel = partial(_first_bots_share, empty, self._team_size)
        shares = hired.map(duel, itertools.product(rivals, seeds, (0, 1)))
        return [list(itertools.islice(shares, 2 * len(seeds))) for _ in pairs]


def _replayed(spec: MatchSpec, seed: int) -> MatchResult:
    return play_match(replace(spec, seed=seed))


def _first_bots_share(empty: MatchSpec, team_size: int, job: tuple[tuple[Bot, Bot], int, int]) -> float:
    pair, seed, side = job
    seated = [pair[team ^ side] for team in (0, 1) for _ in range(team_size)]
    spec = replace(empty, entrants=line_up(seated, team_size), seed=seed)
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
    return PlayerTotals(entrant.bot.name, entrant.team, stuck_seconds=int(tally["stuck_ms"]) / 1000, **counts)
