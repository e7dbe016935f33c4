"""Measuring the simulator's speed, beside the real OpenArena server and ViZDoom where they are installed."""

import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from evoarena.common.errors import InputError
from evoarena.contests.maps import DEFAULT_MAP
from evoarena.contests.playing import play
from evoarena.games import doom
from evoarena.games.openarena.server import find_server
from evoarena.games.openarena.timing import time_match
from evoarena.sim.maps import installed_maps
from evoarena.sim.maps.installed import HOW_TO_INSTALL

CROWD = 8  # players

_REAL_MAP = "oa_dm1"
_SEATS = 2400  # in all the matches of a timing
_SERVER_SECONDS = 1200  # of all players together, in a timing
_DOOM_STEPS = 5000  # a round
_NO_SERVER = (
    "OpenArena's server cannot be timed on Windows."
    if sys.platform == "win32"
    else f"OpenArena's server was not found, so it was not measured. {HOW_TO_INSTALL}"
)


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
    crowd_speed: float  # these three are of eight players, and all others of two
    crowd_server_speed: float | None
    crowd_ratio: float | None
    note: str  # a line for each peer that was not measured


class _Timing(NamedTuple):
    seconds: float  # on the clock
    speed: float


def bench(rounds: int = 7, progress: Callable[[int], None] | None = None, bot: str = "native") -> Benchmark:
    """Time the simulator and its peers. Each round times all once, so a change of load hits all alike."""
    if not 1 <= rounds <= 1000:
        raise InputError(f"The number of rounds is {rounds}. Give 1 to 1,000.")
    has_map = _REAL_MAP in installed_maps()
    server = find_server() if has_map and sys.platform != "win32" else None
    map = f"openarena:{_REAL_MAP}" if has_map else DEFAULT_MAP
    name = play([bot] * 2, map=map).map  # compile and bake
    no_doom, found = doom.why_not_timed(), defaultdict[str, list[float]](list)
    for number in range(rounds):
        on_one = _time_matches(bot, map, 2, 1, 2 * number + 1)
        found["duel"].append(on_one.speed)
        found["duel's server"] += [_server_speed(2)] if server else []
        found["doom"] += [] if no_doom else [doom.STEP_SECONDS * doom.steps_per_cpu_second(_DOOM_STEPS)]
        found["gain"].append(on_one.seconds / _time_matches(bot, map, 2, 2, 2 * number + 2).seconds)
        found["crowd"].append(_time_matches(bot, map, CROWD, 1, number).speed)
        found["crowd's server"] += [_server_speed(CROWD)] if server else []
        if progress:
            progress(number + 1)
    return Benchmark(
        name,
        rounds,
        statistics.median(found["duel"]),
        statistics.median(found["gain"]),
        *_beside(found["duel"], found["duel's server"]),
        *_beside(found["duel"], found["doom"]),
        statistics.median(found["crowd"]),
        *_beside(found["crowd"], found["crowd's server"]),
        note="\n".join(filter(None, (None if server else _NO_SERVER, no_doom))),
    )


def _server_speed(players: int) -> float:
    """The real server's speed, without its start-up."""
    seconds = _SERVER_SECONDS // players
    return seconds / (time_match(_REAL_MAP, players, 1 + seconds) - time_match(_REAL_MAP, players, 1))


def _beside(ours: list[float], theirs: list[float]) -> tuple[float | None, float | None]:
    """A peer's speed, and ours over it."""
    if not theirs:
        return None, None
    ratios = [own / other for own, other in zip(ours, theirs, strict=True)]
    return statistics.median(theirs), statistics.median(ratios)


def _time_matches(bot: str, map: str, players: int, workers: int, seed: int) -> _Timing:
    """Time a whole call of `play`, which also reads the map and starts with no routes."""
    start, cpu_start = time.perf_counter(), time.process_time()
    played = play([bot] * players, map=map, matches=_SEATS // players, seed=seed, workers=workers)
    speed = played.game_seconds / max(time.process_time() - cpu_start, 1e-6)
    return _Timing(time.perf_counter() - start, speed)
