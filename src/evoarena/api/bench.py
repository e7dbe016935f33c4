"""Measuring the simulator's speed, beside the real OpenArena server where that is installed."""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from evoarena.api.places import DEFAULT_MAP, load_place
from evoarena.bots.bot import Bot
from evoarena.bots.skill import Skill
from evoarena.common.errors import InputError
from evoarena.engine.rulebook import Mode
from evoarena.games.openarena.server import find_server
from evoarena.games.openarena.timing import time_duel
from evoarena.maps import installed_maps
from evoarena.maps.installed import HOW_TO_INSTALL
from evoarena.match.playing import Entrant, MatchSpec, play_match
from evoarena.match.stage import Stage
from evoarena.workers import Threads

_REAL_MAP = "oa_dm1"
_MATCH_SECONDS = 90
_MATCHES = 300  # a round
_SERVER_SECONDS = 600  # a round


@dataclass(frozen=True)
class Benchmark:
    """Medians over the rounds. Speeds are in game-seconds per CPU-second."""

    map: str
    rounds: int
    speed: float
    two_threads: float  # matches a second on two threads, over those on one
    server_speed: float | None
    ratio: float | None  # of our speed to the server's
    note: str


def bench(rounds: int = 7, progress: Callable[[int], None] | None = None) -> Benchmark:
    """Each round times everything once, so that a change in the machine's load hits all alike."""
    if not 1 <= rounds <= 1000:
        raise InputError(f"The number of rounds is {rounds}. Give 1 to 1,000.")
    has_map = _REAL_MAP in installed_maps()
    server = find_server() if has_map and sys.platform != "win32" else None
    stage = Stage(*load_place(f"openarena:{_REAL_MAP}" if has_map else DEFAULT_MAP, None), Mode.DEATHMATCH)
    _time_duels(stage, 2, 0)  # compile, and fill each thread's route cache
    speeds, gains, server_speeds = [], [], []
    for number in range(rounds):
        elapsed, cpu_seconds = _time_duels(stage, 1, 2 * number + 1)
        speeds.append(_MATCHES * _MATCH_SECONDS / cpu_seconds)
        if server:
            start_up = time_duel(_REAL_MAP, 1)
            server_speeds.append(_SERVER_SECONDS / (time_duel(_REAL_MAP, 1 + _SERVER_SECONDS) - start_up))
        gains.append(elapsed / _time_duels(stage, 2, 2 * number + 2)[0])
        if progress:
            progress(number + 1)
    ratios = [ours / theirs for ours, theirs in zip(speeds, server_speeds, strict=False)]
    return Benchmark(
        map=stage.venue.level.name,
        rounds=rounds,
        speed=statistics.median(speeds),
        two_threads=statistics.median(gains),
        server_speed=statistics.median(server_speeds) if server else None,
        ratio=statistics.median(ratios) if server else None,
        note="" if server else f"OpenArena's server was not found, so it was not measured. {HOW_TO_INSTALL}",
    )


def _time_duels(stage: Stage, workers: int, batch: int) -> tuple[float, float]:
    """Wall-clock and CPU seconds, with the Python around each match. Each batch has seeds of its own."""
    entrants = tuple(Entrant(Bot("hunter", "hunter"), team, Skill()) for team in range(2))
    seeds = range(batch * _MATCHES, (batch + 1) * _MATCHES)
    start, cpu_start = time.perf_counter(), time.process_time()
    with Threads(workers) as threads:
        list(threads.map(play_match, (MatchSpec(stage, entrants, seed, _MATCH_SECONDS) for seed in seeds)))
    return time.perf_counter() - start, time.process_time() - cpu_start
