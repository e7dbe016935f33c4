"""Showing a run or a playtest as it goes."""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from evoarena.cli.display import display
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
    with display() as show:

        def watch(step: Progress[Any]) -> None:
            if step.phase != "test":
                is_last = step.phase == "search" and step.generation == step.total
                logged = 0.0 if is_last else _LOG_EVERY if step.phase == "search" else math.inf
                show(_describe(step), step.generation / (step.total + 1), logged)

        yield watch


@contextlib.contextmanager
def watching_playtest() -> Iterator[Callable[["PlaytestProgress"], None]]:
    with display() as show:

        def watch(step: "PlaytestProgress") -> None:
            if step.report:
                lines = (f"- {one}" for one in step.highlights)
                say(
                    "\n".join(
                        ["A first look:", *lines, f"{step.report} has more. The search for flaws goes on."]
                    )
                )
            show(
                f"{step.done:.0%}, {step.game_hours:,.0f} game-hours: {step.doing}",
                step.done,
                _PLAYTEST_LOG_EVERY,
            )

        yield watch
