"""Measuring the simulator's speed, beside the real OpenArena server and ViZDoom where they are installed."""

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
from evoarena.games import doom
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
_DOOM_STEPS = 5000  # a round
_NO_SERVER = f"OpenArena's server was not found, so it was not measured. {HOW_TO_INSTALL}"


@dataclass(frozen=True)
class Benchmark:
    """Medians over the rounds. Speeds are in game-seconds per CPU-second."""

    map: str
    rounds: int
    speed: float
    two_threads: float  # matches a second on two threads, over those on one
    server_speed: float | None
    ratio: float | None  # of our speed to the server's
    vizdoom_speed: float | None
    vizdoom_ratio: float | None
    note: str  # a line for each peer that was not measured


def bench(rounds: int = 7, progress: Callable[[int], None] | None = None) -> Benchmark:
    """Each round times everything once, so that a change in the machine's load hits all alike."""
    if not 1 <= rounds <= 1000:
        raise InputError(f"The number of rounds is {rounds}. Give 1 to 1,000.")
    has_map = _REAL_MAP in installed_maps()
    server = find_server() if has_map and sys.platform != "win32" else None
    stage = Stage(*load_place(f"openarena:{_REAL_MAP}" if has_map else DEFAULT_MAP, None), Mode.DEATHMATCH)
    _time_duels(stage, 2, 0)  # compile, and fill each thread's route cache
    no_doom = doom.why_not_timed()
    speeds, gains, server_speeds, doom_speeds = [], [], [], []
    for number in range(rounds):
        elapsed, cpu_seconds = _time_duels(stage, 1, 2 * number + 1)
        speeds.append(_MATCHES * _MATCH_SECONDS / cpu_seconds)
        if server:
            start_up = time_duel(_REAL_MAP, 1)
            server_speeds.append(_SERVER_SECONDS / (time_duel(_REAL_MAP, 1 + _SERVER_SECONDS) - start_up))
        if not no_doom:
            doom_speeds.append(doom.STEP_SECONDS * doom.steps_per_cpu_second(_DOOM_STEPS))
        gains.append(elapsed / _time_duels(stage, 2, 2 * number + 2)[0])
        if progress:
            progress(number + 1)
    return Benchmark(
        stage.venue.level.name,
        rounds,
        statistics.median(speeds),
        statistics.median(gains),
        *_beside(speeds, server_speeds),
        *_beside(speeds, doom_speeds),
        note="\n".join(filter(None, (None if server else _NO_SERVER, no_doom))),
    )


def _beside(ours: list[float], theirs: list[float]) -> tuple[float | None, float | None]:
    """A peer's speed, and ours over it."""
    if not theirs:
        return None, None
    ratios = [own / other for own, other in zip(ours, theirs, strict=True)]
    return statistics.median(theirs), statistics.median(ratios)


def _time_duels(stage: Stage, workers: int, batch: int) -> tuple[float, float]:
    """Wall-clock and CPU seconds, with the Python around each match. Each batch has seeds of its own."""
    entrants = tuple(Entrant(Bot("hunter", "hunter"), team, Skill()) for team in range(2))
    seeds = range(batch * _MATCHES, (batch + 1) * _MATCHES)
    start, cpu_start = time.perf_counter(), time.process_time()
    with Threads(workers) as threads:
        list(threads.map(play_match, (MatchSpec(stage, entrants, seed, _MATCH_SECONDS) for seed in seeds)))
    return time.perf_counter() - start, time.process_time() - cpu_start
