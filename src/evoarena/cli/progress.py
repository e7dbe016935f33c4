"""Showing a run as it goes: a live bar on a terminal, and a line now and then in a log."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from evoarena.api.evolving import Watcher
from evoarena.cli.output import say
from evoarena.experiments import Progress

_LOG_EVERY = 2.0  # s


def _describe(step: Progress[Any]) -> str:
    if step.phase == "choose" or (step.phase == "search" and step.generation == step.total):
        return f"{step.generation} generations done; choosing and testing the champion"
    size = f" (size {step.best_size})" if step.best_size else ""
    against = "".join(f", {means['win']:.2f} against {name}" for name, means in step.yardsticks.items())
    return (
        f"generation {step.generation}/{step.total}: best {step.best_fitness:.4g}{size}, "
        f"mean {step.mean_fitness:.4g}{against}"
    )


@contextlib.contextmanager
def watching() -> Iterator[Watcher]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _Log()
        return
    columns = TimeElapsedColumn(), BarColumn(bar_width=16), TextColumn("{task.description}", markup=False)
    with Bar(*columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False) as bar:
        task = bar.add_task("getting ready", total=None)

        def show(step: Progress[Any]) -> None:
            if step.phase != "test":
                bar.update(task, description=_describe(step), completed=step.generation, total=step.total + 1)

        yield show


class _Log:
    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self, step: Progress[Any]) -> None:
        if step.phase == "search" and (time.monotonic() >= self._due or step.generation == step.total):
            self._due = time.monotonic() + _LOG_EVERY
            say(_describe(step))
