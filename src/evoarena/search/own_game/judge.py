"""Judging by a user's function or program: asking it in batches, and checking what it answers."""

import contextlib
import math
import numbers
import queue
import textwrap
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from evoarena.common import fingerprints
from evoarena.common.errors import JudgeError
from evoarena.search.optimisers.optimiser import Genome
from evoarena.search.own_game.bots import OwnBot
from evoarena.search.workers import Workers

_DROPPED_BITS = 31  # of a seed, which leaves 31: many engines have no larger integers
_LARGEST = 1e100  # of a statistic, so that no sum overflows
_POLL = 0.1  # s between looks at whether an answer is still wanted

_Item = TypeVar("_Item")
JudgeFunction = Callable[[OwnBot, int], float | Mapping[str, float]]


class Request(NamedTuple):
    bot: OwnBot
    seed: int


class NoAnswerError(Exception):
    """A judge failed to answer. The message completes a sentence that begins with "The judge"."""


class ExternalJudge(Protocol):
    @property
    def most_at_once(self) -> int: ...

    def answers(self, requests: Sequence[Request], timeout: float) -> Generator[Any, None, None]:
        """The answer to each request in order, until one fails with a `NoAnswerError`."""

    def stop(self) -> None:
        """Give up the batches that this machine is still working on, for good."""


@dataclass(frozen=True)
class Function:
    """A Python function as the judge."""

    play: JudgeFunction

    most_at_once = 8  # Ctrl-C waits for a batch to end

    def answers(self, requests: Sequence[Request], timeout: float) -> Generator[Any, None, None]:
        yield from with_timeout(timeout, map(self._answer, requests))

    def fingerprint(self) -> str:
        return fingerprints.of_code(self.play)

    def stop(self) -> None:
        """Do nothing: Python cannot stop a function, so its batch is waited for."""

    def _answer(self, request: Request) -> Any:
        try:
            return self.play(*request)
        except (Exception, SystemExit) as error:
            raise NoAnswerError(f"raised {error!r:.500}.") from error


@dataclass(frozen=True)
class OwnJudge(Generic[Genome]):
    external: ExternalJudge
    statistics: tuple[str, ...]
    timeout: float  # s for each answer
    repeatable: bool
    bot_of: Callable[[Genome], OwnBot]
    workers: Workers

    together = False

    def judge(self, genomes: Sequence[Genome], seeds: Sequence[int]) -> dict[str, NDArray[np.float64]]:
        requests = [
            Request(bot, seed >> _DROPPED_BITS) for bot in map(self.bot_of, genomes) for seed in seeds
        ]
        size = min(math.ceil(len(requests) / max(self.workers.count, 1)), self.external.most_at_once)
        batches = (requests[start : start + size] for start in range(0, len(requests), size))
        ask = partial(_ask, self.external, self.statistics, self.timeout)
        try:
            answered = list(self.workers.map(ask, batches))
        except BaseException:
            self.external.stop()
            raise
        table = np.concatenate(answered).reshape(len(genomes), len(seeds), -1)
        return {name: table[..., column] for column, name in enumerate(self.statistics)}


def _ask(
    external: ExternalJudge, names: tuple[str, ...], timeout: float, requests: list[Request]
) -> list[list[float]]:
    rows: list[list[float]] = []
    try:
        with contextlib.closing(external.answers(requests, timeout)) as answers:
            for answer in answers:
                rows.append(_checked(answer, names))
    except NoAnswerError as error:
        bot, seed = requests[len(rows)]
        text = textwrap.indent(bot.text, "    ")
        raise JudgeError(
            f"The judge {error}\nIt was given the seed {seed} and this bot:\n{text}"
        ) from error.__cause__
    return rows


def _checked(answer: Any, names: tuple[str, ...]) -> list[float]:
    """The statistics in an answer. A bare number will do for a lone statistic."""
    if not isinstance(answer, Mapping) and len(names) > 1:
        raise NoAnswerError(f"answered {answer!r:.200}. It must give each of {', '.join(names)} by name.")
    values = answer if isinstance(answer, Mapping) else {names[0]: answer}
    for name in names:
        if name not in values:
            raise NoAnswerError(f"answered {answer!r:.200}. Add '{name}', or change game.statistics.")
        if not (isinstance(values[name], numbers.Real | np.bool_) and abs(values[name]) <= _LARGEST):
            raise NoAnswerError(f"answered {name} = {values[name]!r:.200}. It must give a finite number.")
    return [float(values[name]) for name in names]


def with_timeout(
    timeout: float, items: Iterable[_Item], is_stopped: Callable[[], bool] = lambda: False
) -> Iterator[_Item]:
    """The items, unless one takes too long or they are no longer wanted. Their thread is then left behind."""
    drawn = queue.SimpleQueue[tuple[_Item] | BaseException | None]()

    def draw() -> None:
        try:
            for item in items:
                drawn.put((item,))
        except BaseException as error:
            drawn.put(error)
        drawn.put(None)

    threading.Thread(target=draw, daemon=True).start()
    deadline = time.monotonic() + timeout
    while not is_stopped():
        try:
            found = drawn.get(timeout=min(timeout, _POLL))
        except queue.Empty:
            if time.monotonic() < deadline:
                continue
            raise NoAnswerError(f"gave no answer in {timeout:g} s. Mend it, or raise game.timeout.") from None
        if found is None:
            return
        if isinstance(found, BaseException):
            raise found
        yield found[0]
        deadline = time.monotonic() + timeout
    raise NoAnswerError("was stopped.")
