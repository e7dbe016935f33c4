"""Showing how far some work has got: a live bar on a terminal, and a line now and then in a log."""

import contextlib
import functools
import logging
import math
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from evoarena.cli.output import say

if TYPE_CHECKING:
    from rich.progress import Progress

Show = Callable[[str, float, float], None]  # takes a text, the share that is done, and a log's least pause


class Notices(logging.Handler):
    """Prints the library's log. A record that has the share `done` moves a bar, which ends at 1."""

    def __init__(self) -> None:
        super().__init__()
        self._open = contextlib.ExitStack()
        self._show: Show | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if (done := getattr(record, "done", None)) is None:
            say(record.getMessage())
        elif done >= 1:
            self._show = None
            self._open.close()
        elif _bars().console.is_terminal:
            self._show = self._show or self._open.enter_context(display())
            self._show(record.getMessage(), done, 0.0)


@functools.cache
def _bars() -> "Progress":
    """The one live display of a terminal, which holds a bar for each piece of work."""
    from rich.console import Console  # slow to import
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TimeElapsedColumn(), BarColumn(bar_width=16), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    return Progress(*columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False)


@contextlib.contextmanager
def display() -> Iterator[Show]:
    if not (bars := _bars()).console.is_terminal:
        _bars.cache_clear()  # standard error may be another file next time
        yield _Log()
        return
    task = bars.add_task("getting ready", total=None)
    bars.start()
    try:
        yield lambda text, done, _: bars.update(task, description=text, completed=done, total=1)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
            _bars.cache_clear()


class _Log:
    def __init__(self) -> None:
        self._last = -math.inf

    def __call__(self, text: str, done: float, pause: float) -> None:
        if time.monotonic() >= self._last + pause:
            self._last = time.monotonic()
            say(text)
