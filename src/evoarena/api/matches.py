"""Playing bots against each other."""

import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from evoarena.api.bots import bot_named
from evoarena.api.diaries import StateChange, state_changes
from evoarena.api.kinds import MAX_SEED
from evoarena.api.places import DEFAULT_MAP, MapLike, load_place, mode_named
from evoarena.api.replays import check_replay_length, page_path, write_replay
from evoarena.bots.bot import Bot
from evoarena.bots.skill import Skill
from evoarena.common.errors import InputError
from evoarena.compiled.records import zeros
from evoarena.engine.rulebook import MAX_PLAYERS, Mode
from evoarena.engine.world import Cause, Tally
from evoarena.experiments import Purpose, seeds_for
from evoarena.judges.own import OwnBot
from evoarena.match.playing import MAX_SECONDS, MAX_TEAMS, Entrant, MatchResult, MatchSpec, play_match
from evoarena.match.stage import Stage
from evoarena.match.statistics import lead_of, score_of_pairs, share_of_win
from evoarena.rules import Rules
from evoarena.workers import Scheduler, hire

MAX_MATCHES = 1_000_000

BotLike = str | Path | Bot | OwnBot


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
    replay: str | None  # the page, likewise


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
    check_range("the number of bots", len(bots), 1, MAX_PLAYERS)
    seeds, chosen_mode = seeds_of(seed, matches, seconds), mode_named(mode)
    team_size = team_size_for(len(bots), chosen_mode, teams)
    if page := None if replay is None else page_path(replay):
        check_replay_length(seconds)
    level, chosen_rules = load_place(map, rules)
    players = [bot_for(bot, chosen_rules) for bot in bots]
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
        replay=str(page) if page else None,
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
    _, (shares,) = duels(
        [first, second],
        [(0, 1)],
        map,
        rules,
        mode,
        team_size,
        seconds,
        matches,
        seed,
        strafe,
        workers,
        scheduler,
    )
    found = score_of_pairs(shares)
    return Comparison(
        found.score, found.low, found.high, len(shares), *(shares.count(s) for s in (1, 0.5, 0))
    )


def duels(
    bots: Sequence[BotLike],
    pairs: Sequence[tuple[int, int]],
    map: MapLike,
    rules: str | Path | None,
    mode: str,
    team_size: int,
    seconds: float,
    matches: int,
    seed: int,
    strafe: bool,
    workers: int | None,
    scheduler: Scheduler,
) -> tuple[list[str], list[list[float]]]:
    """The bots' names; and for each pair, its first bot's share of the win in each match."""
    check_range("the team size", team_size, 1, MAX_PLAYERS // 2)
    seeds, chosen_mode = seeds_of(seed, matches, seconds)[: (matches + 1) // 2], mode_named(mode)
    if team_size > 1 and chosen_mode is Mode.DEATHMATCH:
        raise InputError("A deathmatch has no teams. Choose the mode 'team', or a team size of 1.")
    level, chosen_rules = load_place(map, rules)
    players = [bot_for(bot, chosen_rules) for bot in bots]
    with hire(workers, scheduler) as hired:
        stage = Stage(level, chosen_rules, chosen_mode)
        stage.prepare_for(players)
        duel = partial(_first_bots_share, MatchSpec(stage, (), 0, seconds, strafe=strafe), team_size)
        rivals = [(players[one], players[other]) for one, other in pairs]
        shares = hired.map(duel, itertools.product(rivals, seeds, (0, 1)))
        return [bot.name for bot in players], [list(itertools.islice(shares, 2 * len(seeds))) for _ in pairs]


def _replayed(spec: MatchSpec, seed: int) -> MatchResult:
    return play_match(replace(spec, seed=seed))


def _first_bots_share(empty: MatchSpec, team_size: int, job: tuple[tuple[Bot, Bot], int, int]) -> float:
    pair, seed, side = job
    seated = [pair[team ^ side] for team in (0, 1) for _ in range(team_size)]
    spec = replace(empty, entrants=line_up(seated, team_size), seed=seed)
    return share_of_win(lead_of(side, spec, play_match(spec)))


def check_range(what: str, value: float, low: int, high: int) -> None:
    if not low <= value <= high:
        raise InputError(f"{what.capitalize()} is {value}. Give {low} to {high:,}.")


def team_size_for(bots: int, mode: Mode, teams: int | None) -> int:
    if mode is Mode.DEATHMATCH:
        if teams is not None:
            raise InputError("A deathmatch has no teams. Choose the mode 'team', or give no number of teams.")
        return 1
    teams = 2 if teams is None else teams
    if mode is Mode.CTF and teams != 2:
        raise InputError(f"Capture the flag has two teams, not {teams}. Give no number of teams.")
    check_range("the number of teams", teams, 2, MAX_TEAMS)
    if bots % teams:
        needed = "an even number of bots" if teams == 2 else f"a multiple of {teams} bots"
        raise InputError(f"{teams} teams need {needed}, not {bots}. Add or remove some.")
    return bots // teams


def seeds_of(seed: int, matches: int, seconds: float) -> list[int]:
    check_range("the seed", seed, 0, MAX_SEED)
    check_range("the number of matches", matches, 1, MAX_MATCHES)
    check_range("the length of a match in seconds", seconds, 1, MAX_SECONDS)
    return seeds_for(seed, Purpose.PLAYING, 0, matches)


def bot_for(bot: BotLike, rules: Rules) -> Bot:
    if isinstance(bot, OwnBot):
        raise InputError("A bot that was evolved for a game of your own cannot play in ours. Give another.")
    return bot if isinstance(bot, Bot) else bot_named(bot, rules)


def line_up(bots: list[Bot], team_size: int) -> tuple[Entrant, ...]:
    return tuple(Entrant(bot, seat // team_size, bot.skill or Skill()) for seat, bot in enumerate(bots))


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
