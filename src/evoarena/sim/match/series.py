"""Playing many matches in one compiled call, one after another in the same memory."""

import time
from collections.abc import Hashable, Iterator, Sequence
from typing import Annotated

import numpy as np

from evoarena.compiled.kernels import in_its_own_program, usual_program
from evoarena.compiled.native import native
from evoarena.compiled.records import SHARED, Array, Record, Value, Word, fill, pointed_at, words_of, zeros
from evoarena.compiled.snapshots import Snapshot, restore, take_snapshot
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.rulebook import TICK_MS
from evoarena.sim.engine.world import Event, Tally
from evoarena.sim.match.loop import advance
from evoarena.sim.match.playing import Match, MatchResult, MatchSpec, digest_of, match_error, play_match
from evoarena.sim.match.state import MatchState
from evoarena.sim.navigation.routes import Routes

_SERIES_SECONDS = 12_000  # of all players together in a series, so that Ctrl-C need not wait long
_LONGEST_SERIES = 200  # matches, however short, which bounds the memory of their results
_NO_EVENTS = zeros(Event, 0)

_advance = in_its_own_program(advance)


class _Ending(Value):
    time: int
    event_hash: int
    event_count: int


class _Series(Record):
    match: Annotated[MatchState, SHARED]
    world: Snapshot  # of the match but for its seats
    seats: Array[Snapshot]  # one for each entrant in each seat that it takes
    line_ups: Array[int]  # for each match, its seats' snapshots
    seeds: Array[int]
    tallies: Array[Word]  # the match's own
    played: int  # matches, each of which has its part of the arrays below
    endings: Array[_Ending]
    final_tallies: Array[Word]
    final_positions: Array[Vec]


@usual_program
def _play_series(series: _Series) -> None:
    match, world, count = series.match, series.match.world, len(series.match.seats)
    for number in range(len(series.seeds)):
        restore(series.world)
        for who in range(count):
            restore(series.seats[series.line_ups[number * count + who]])
        match.seed = series.seeds[number]
        _advance(match, match.ends_at // TICK_MS + 1, 0)
        series.endings[number] = _Ending(world.time, world.event_hash, world.event_count)
        for index in range(len(series.tallies)):
            series.final_tallies[number * len(series.tallies) + index] = series.tallies[index]
        for who in range(count):
            series.final_positions[number * count + who] = world.scene.bodies[who].position
        series.played += 1


def series_length(player_seconds: float) -> int:
    """How many matches to play in one call, if all players together play so long in each."""
    return min(max(int(_SERIES_SECONDS / player_seconds), 1), _LONGEST_SERIES)


def play_matches(specs: Sequence[MatchSpec]) -> list[MatchResult]:
    """What `play_match` gives for each. Matches that differ only in their bots and seeds are set up once."""
    native(_play_series)  # compile before the clock starts
    results, alike = dict[int, MatchResult](), dict[Hashable, list[int]]()
    for number, spec in enumerate(specs):
        if spec.log_size or spec.keeps_state_logs or any(entrant.start for entrant in spec.entrants):
            results[number] = play_match(spec)
        else:
            teams = [entrant.team for entrant in spec.entrants]
            setting = spec.baked_map, spec.variant, spec.seconds, spec.score_limit, spec.strafe, *teams
            alike.setdefault(setting, []).append(number)
    for numbers in alike.values():
        group = [specs[number] for number in numbers]
        with group[0].baked_map.borrow_routes(group[0].variant) as routes:
            results.update(zip(numbers, _played(group, routes), strict=True))
    return [results[number] for number in range(len(specs))]


def _played(specs: list[MatchSpec], routes: Routes) -> Iterator[MatchResult]:
    started, match, count = time.thread_time(), Match(specs[0], routes), len(specs[0].entrants)
    endings, tallies = zeros(_Ending, len(specs)), zeros(Tally, len(specs) * count).reshape(-1, count)
    positions, own_tallies = zeros(Vec, tallies.size), words_of(match.world.tallies)
    series = _Series(match=match.state, endings=endings, final_positions=positions)
    fill(series, tallies=own_tallies[: tallies[0].nbytes // 8], final_tallies=tallies.ravel().view(np.uint64))
    fill(series, seeds=np.array([spec.seed for spec in specs], np.int64))
    take_snapshot(series.world, words_of(match.state))
    kept = _line_up(series, match, specs, routes)
    try:
        native(_play_series)(series)
    except Exception as error:
        failed = specs[series.played]
        bots = [entrant.bot for entrant in failed.entrants if entrant.bot]
        raise match_error(failed.baked_map, bots, [failed.seed], error) from error
    del kept
    cpu_seconds = (time.thread_time() - started) / len(specs)
    for ending, own, places in zip(endings.tolist(), tallies, positions.reshape(-1, count), strict=True):
        yield MatchResult(own, ending[0] / 1000, digest_of(ending, own, places), _NO_EVENTS, cpu_seconds)


def _line_up(series: _Series, match: Match, specs: list[MatchSpec], routes: Routes) -> list[object]:
    """Seat every entrant once, and take a snapshot. Gives what the snapshots point at, to be kept alive."""
    seats = words_of(match.state.seats).reshape(len(match.state.seats), -1)
    fill(series, seats=zeros(Snapshot, len(specs) * len(seats)))
    numbers, line_ups, kept = dict[Hashable, int](), list[int](), list[object]()
    for spec in specs:
        for who, entrant in enumerate(spec.entrants):
            key = who, id(entrant.bot), id(entrant.skill), id(entrant.weapon_table), entrant.delay_ms
            if key not in numbers:
                seats[who], numbers[key] = 0, len(numbers)
                match.seat(routes, who, entrant)
                take_snapshot(series.seats[numbers[key]], seats[who])
                kept += pointed_at(match.state)
            line_ups.append(numbers[key])
    fill(series, line_ups=np.array(line_ups, np.int64))
    return kept
