"""Playing rounds of matches within a budget.

Each round is saved, so a playtest resumes by repeating its steps and finding the matches already played.
It finds only those of its own release, since another may play differently.
"""

import itertools
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from evoarena.common.release import release
from evoarena.compiled.rng import scramble
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.lineup import HUMAN, NATIVE, Lineup, PlaytestBot
from evoarena.playtesting.match_counts import count_match
from evoarena.playtesting.match_log import Log, logged
from evoarena.search.loop import Purpose, seeds_for
from evoarena.search.loop.choosing import rounds_for, winner_by_halving
from evoarena.search.loop.seeds import MAX_SEED
from evoarena.search.store import Arrays, Phase, RunStore
from evoarena.search.workers import Workers
from evoarena.sim.engine.shapes import Floats

MATCH_SECONDS = 90.0  # long enough for OpenArena's powerups to appear

_SEATS_A_ROUND = 128  # so that a round takes about as long for any number of players
_LEAST_ROUND = 16  # matches
_BRIEF_SECONDS = 3.5
_BRIEF_GAME_SECONDS = 10 * 3600  # about what two cores play in that time


@dataclass(frozen=True)
class PlaytestProgress:
    doing: str
    done: float  # the share of the budget
    game_hours: float
    highlights: tuple[str, ...] = ()  # only once, when the first report is written
    report: Path | None = None


@dataclass(frozen=True)
class Trial:
    """An endless series of matches. Each two have one seed and the same players, with the sides swapped."""

    name: str
    firsts: tuple[PlaytestBot, ...]
    rivals: tuple[PlaytestBot, ...]
    side: int | None = None  # of the first player, if that is not to be swapped
    starts: tuple[int, ...] = ()  # spawn points to try in turn


ORDINARY = Trial("playing ordinary matches", (HUMAN,), (HUMAN,))
EVEN = Trial("playing even matches", (NATIVE,), (NATIVE,))  # in which skill explains nothing


class Journal:
    """Saves each round, and keeps the budget: seconds of the clock, or of the game to be repeatable."""

    def __init__(
        self,
        store: RunStore | None,
        budget: float,
        is_game_time: bool,
        watcher: Callable[[PlaytestProgress], None] | None,
    ) -> None:
        self._store, self._budget, self._is_game_time, self._watcher = store, budget, is_game_time, watcher
        self._allowed = self._spent = self.game_seconds = 0.0
        self._steps, self._since = itertools.count(1), time.monotonic()

    def rounds(self, share: float) -> Iterator[int]:
        """Count rounds, at least one, until a share is spent. What is saved or overdrawn passes on."""
        self._allowed += share * self._budget
        return itertools.takewhile(lambda done: done == 0 or self._spent < self._allowed, itertools.count())

    @property
    def briefly(self) -> float:
        """The share of the budget that is a few seconds' wait."""
        return (_BRIEF_GAME_SECONDS if self._is_game_time else _BRIEF_SECONDS) / self._budget

    def progress(self, doing: str) -> PlaytestProgress:
        return PlaytestProgress(doing, min(self._spent / self._budget, 1), self.game_seconds / 3600)

    def restart_clock(self) -> None:
        """Leave the time since the last round out of the budget, which is for matches."""
        self._since = time.monotonic()

    def step(self, doing: str, work: Callable[[], tuple[Arrays, float]]) -> Arrays:
        """The arrays of a round, from the store or else from `work`, which also gives its game-seconds."""
        name = f"{release()} {next(self._steps)}: {doing}"
        if not (phase := self._store and self._store.phase(name)):
            arrays, played = work()
            phase = Phase(name, {"game": played, "clock": time.monotonic() - self._since}, arrays, "")
            if self._store:
                self._store.add_phase(phase)
        self.restart_clock()
        self.game_seconds += phase.result["game"]
        self._spent += phase.result["game" if self._is_game_time else "clock"]
        if self._watcher:
            self._watcher(self.progress(doing))
        return phase.statistics


@dataclass(frozen=True)
class Playtester:
    """Plays the trials of a playtest on one map, at one aim."""

    map: AnalysedMap
    journal: Journal
    workers: Workers
    seed: int
    aim: float
    scale: int = 1  # of a round
    portion: float = 1.0  # of the journal's budget
    purpose: Purpose = Purpose.TRAINING

    @property
    def round_size(self) -> int:
        """The matches in a round: a multiple of 8."""
        return self.scale * max(_SEATS_A_ROUND // self.map.players // 8 * 8, _LEAST_ROUND)

    def rounds(self, share: float) -> Iterator[int]:
        return self.journal.rounds(share * self.portion)

    def with_portion(self, share: float) -> "Playtester":
        """The same, with a share of its budget."""
        return replace(self, portion=self.portion * share)

    def afresh(self) -> "Playtester":
        """The same, with seeds that no search or choice has seen."""
        return replace(self, purpose=Purpose.TESTING)

    def rng(self, name: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(name.encode())])

    def lineup(self, trial: Trial, number: int) -> Lineup:
        pair, is_swapped = divmod(number, 2)
        (seed,) = seeds_for(self.seed, self.purpose, zlib.crc32(trial.name.encode()) << 32 | pair, 1)
        first = trial.firsts[(seed >> 8) % len(trial.firsts)]
        second = trial.rivals[(seed >> 24) % len(trial.rivals)]
        side = is_swapped if trial.side is None else trial.side
        start = trial.starts[pair % len(trial.starts)] if trial.starts else None
        is_reversed = bool(seed % 2 ^ is_swapped)
        variant = (seed >> 40 if trial.starts else pair) % len(self.map.baked_map.variants)
        if is_swapped and first == second and start is None and not self.map.has_flags:
            seed = scramble(seed) % MAX_SEED  # with nothing to swap, it would be the same match again
        return Lineup(first, second, seed, MATCH_SECONDS, self.aim, side, is_reversed, start, variant)

    def total_counts(self, trials: Sequence[Trial], numbers: range) -> Floats:
        """The sums of `Count`s, indexed [trial, count]. Trials of one name share their seeds."""

        def work() -> tuple[Arrays, float]:
            seconds = len(trials) * len(numbers) * MATCH_SECONDS
            return {"counts": self.match_counts(trials, numbers).sum(axis=1)}, seconds

        return self.journal.step(trials[0].name, work)["counts"].copy()

    def match_counts(self, trials: Sequence[Trial], numbers: range) -> Floats:
        """The `Count`s of each match, indexed [trial, match, count]. They are not saved."""
        lineups = [self.lineup(trial, number) for trial in trials for number in numbers]
        counts = list(self.workers.map(partial(count_match, self.map), lineups))
        return np.array(counts).reshape(len(trials), len(numbers), -1)

    def log(self, trial: Trial, share: float) -> Log:
        return Log.joined(self.logged_round(trial, done) for done in self.rounds(share))

    def extended(self, log: Log, trial: Trial, share: float) -> Log:
        """The trial's log, with the rounds that follow it."""
        first = len(log) // self.round_size
        more = (self.logged_round(trial, first + done) for done in self.rounds(share))
        return Log.joined([vars(log), *more])

    def log_of_round(self, trial: Trial, done: int) -> Log:
        """One round alone, with its matches numbered from 0."""
        return Log.joined([self.logged_round(trial, done)]).renumbered(done * self.round_size)

    def logged_round(self, trial: Trial, done: int) -> Arrays:
        def work() -> tuple[Arrays, float]:
            numbers = range(done * self.round_size, (done + 1) * self.round_size)
            jobs = ((self.lineup(trial, number), number) for number in numbers)
            log = Log.joined(self.workers.map(partial(logged, self.map), jobs))
            return vars(log), float(log.seconds.sum())

        return self.journal.step(trial.name, work)

    def race(
        self, trials: Sequence[Trial], merit: Callable[[Floats], Floats], share: float
    ) -> tuple[int, Floats]:
        """The best trial's index and counts, by successive halving. Even a lone trial is played."""
        totals: dict[int, Floats] = {}
        played = 0

        def ranked(left: list[int], stage: int) -> list[int]:
            nonlocal played
            each = max(self.round_size // len(left) // 2 * 2, 2)
            for _ in self.rounds(share / max(rounds_for(len(trials)), 1)):
                counts = self.total_counts([trials[one] for one in left], range(played, played + each))
                totals.update((one, totals.get(one, 0) + row) for one, row in zip(left, counts, strict=True))
                played += each
            merits = merit(np.array([totals[one] for one in left]))
            return [left[place] for place in np.argsort(-merits, kind="stable")]

        best = winner_by_halving(range(len(trials)), ranked) if len(trials) > 1 else ranked([0], 0)[0]
        return best, totals[best]
