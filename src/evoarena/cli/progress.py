"""Showing a run as it goes: a live bar on a terminal, and a line now and then in a log."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from evoarena.cli.output import say
from evoarena.common.wording import counted
from evoarena.evolving.running import Watcher
from evoarena.search.loop import Progress

if TYPE_CHECKING:
    from evoarena.playtesting.playtester import PlaytestProgress  # slow to import

_LOG_EVERY = 2.0  # s between a run's lines in a log
_PLAYTEST_LOG_EVERY = 10.0  # s; a playtest takes longer, and says less in each line


def _describe(step: Progress[Any]) -> str:
    if step.phase == "choose" or (step.phase == "search" and step.generation == step.total):
        return f"{counted(step.generation, 'generation')} done; choosing and testing the champion"
    size = "" if step.best_size is None else f" (size {step.best_size})"
    against = "".join(f", {means['win']:.2f} against {name}" for name, means in step.yardsticks.items())
    return (
        f"generation {step.generation}/{step.total}: best {step.best_fitness:.4g}{size}, "
        f"mean {step.mean_fitness:.4g}{against}"
    )


@contextlib.contextmanager
def watching() -> Iterator[Watcher]:
    with _display() as show:

        def watch(step: Progress[Any]) -> None:
            if step.phase != "test":
                is_last = step.phase == "search" and step.generation == step.total
                logged = 0.0 if is_last else _LOG_EVERY if step.phase == "search" else math.inf
                show(_describe(step), step.generation / (step.total + 1), logged)

        yield watch


@contextlib.contextmanager
def watching_playtest() -> Iterator[Callable[["PlaytestProgress"], None]]:
    with _display() as show:
        yield lambda step: show(
            f"{step.done:.0%}, {step.game_hours:,.0f} game-hours: {step.doing}",
            step.done,
            _PLAYTEST_LOG_EVERY,
        )


@contextlib.contextmanager
def _display() -> Iterator[Callable[[str, float, float], None]]:
    """A function that shows a text and the share that is done. In a log, it keeps a least pause."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _Log()
        return
    columns = TimeElapsedColumn(), BarColumn(bar_width=16), TextColumn("{task.description}", markup=False)
    with Bar(*columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False) as bar:
        task = bar.add_task("getting ready", total=None)
        yield lambda text, done, _: bar.update(task, description=text, completed=done, total=1)


class _Log:
    def __init__(self) -> None:
        self._last = -math.inf

    def __call__(self, text: str, done: float, pause: float) -> None:
        if time.monotonic() >= self._last + pause:
            self._last = time.monotonic()
            say(text)
