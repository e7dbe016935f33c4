"""When a search ends."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from evoarena.common.errors import InputError
from evoarena.common.settings import Settings
from evoarena.search.store import Summary

MAX_GENERATIONS = 1_000_000

StopRule = Literal["target_fitness", "stagnation", "minutes", "training_matches", "generations"]


class StopSettings(Settings):
    generations: int = Field(
        default=80, ge=1, le=MAX_GENERATIONS, description="Stop after this many generations."
    )
    minutes: float | None = Field(
        default=None, gt=0, le=1e6, description="Stop once the generations have taken this long in all."
    )
    training_matches: int | None = Field(
        default=None, ge=1, description="Stop once this many matches are played; twins share theirs."
    )
    target_fitness: float | None = Field(
        default=None, description="Stop once a generation's best fitness is at least this."
    )
    stagnation: int | None = Field(
        default=None,
        ge=1,
        le=MAX_GENERATIONS,
        description="Stop after this many generations in a row without a new best fitness.",
    )


@dataclass
class SearchTally:
    """All that the stopping rules need to know of a history, however long."""

    generations: int = 0
    seconds: float = 0.0
    matches: int = 0  # counted only where a rule needs them
    best_fitness: float = -math.inf
    since_best: int = 0
    digest: str = ""

    def add(self, summary: Summary) -> None:
        self.generations = summary.number
        self.seconds += summary.seconds
        self.since_best = 0 if summary.best_fitness > self.best_fitness else self.since_best + 1
        self.best_fitness = max(self.best_fitness, summary.best_fitness)
        self.digest = summary.digest

    def begin_era(self) -> None:
        """Restart the rules that read scores. Those that count the cost go on."""
        self.best_fitness, self.since_best = -math.inf, 0

    def fired(self, stop: StopSettings, total: int) -> StopRule | None:
        """The rule that ends the search here. `generations` comes last, as a higher total would lift it."""
        if stop.target_fitness is not None and self.best_fitness >= stop.target_fitness:
            return "target_fitness"
        if stop.stagnation is not None and self.since_best >= stop.stagnation:
            return "stagnation"
        if stop.minutes is not None and self.seconds >= 60 * stop.minutes:
            return "minutes"
        if stop.training_matches is not None and self.matches >= stop.training_matches:
            return "training_matches"
        return "generations" if self.generations >= total else None


def check_total(folder: Path, total: int, done: int) -> None:
    if not max(done, 1) <= total <= MAX_GENERATIONS:
        raise InputError(
            f"{folder}: cannot end at {total} generations, with {done} done. "
            f"Give a total from {max(done, 1)} to {MAX_GENERATIONS:,}, which includes those done."
        )
