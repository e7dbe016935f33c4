"""What a finished run has found, as plain records. Each kind of experiment fills them in and words them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.search.own_game import OwnBot
from evoarena.search.store import Arrays
from evoarena.sim.bots.bot import Bot


@dataclass(frozen=True)
class PartScore:
    """The score in those of the test's matches that were on one map against one opponent."""

    map: str
    opponent: str
    matches: int
    strength: Estimate


@dataclass(frozen=True)
class Finalist:
    """A bot that a run chose, as measured on seeds that took no part in the search or in the choice."""

    file: Path
    bot: Bot | OwnBot
    side: str  # its population under the scheme `both`, else empty
    fitness: float
    objectives: dict[str, float]  # by formula; empty unless the search had several
    strength: Estimate  # against the opponent; in a user's own game, its mean fitness
    frag_ratio: Estimate | None  # a player's frags over an opponent's, in team matches in which those had any
    statistics: dict[str, float]  # means for one player and one match
    parts: list[PartScore]
    yardsticks: dict[str, Estimate]  # on the training maps


@dataclass(frozen=True)
class RunResult:
    """The finalists of a finished run, and what it took to find them."""

    folder: Path
    brain: str  # what evolved, as in the experiment
    generations: int
    stopped_by: str
    opponent: str
    par: float  # the score of a bot that is just as good as the opponent
    finalists: list[Finalist]  # the champion first
    training_matches: int
    test_matches: int
    yardstick_history: dict[str, list[float]]  # the score of each generation's best against each
    baselines: dict[str, dict[str, float]]  # the mean statistics of fixed bots in the champion's test
    digest: str
    versions: dict[str, str]  # of the software that made it

    @property
    def champion(self) -> Bot | OwnBot:
        return self.finalists[0].bot

    @property
    def strength(self) -> Estimate:
        return self.finalists[0].strength

    @property
    def frag_ratio(self) -> Estimate | None:
        return self.finalists[0].frag_ratio

    @property
    def statistics(self) -> dict[str, float]:
        return self.finalists[0].statistics


def by_match(statistics: Arrays) -> dict[str, list[float]]:
    """Each statistic's mean over the team in each match. Mates share a match, so they are not independent."""
    return {name: rows.reshape(len(rows), -1).mean(axis=1).tolist() for name, rows in statistics.items()}


def means_of(statistics: Arrays) -> dict[str, float]:
    return {name: float(np.mean(values)) for name, values in by_match(statistics).items()}


def interval_text(estimate: Estimate) -> str:
    value, low, high = estimate
    return f"{value:.3f} ({low:.3f} to {high:.3f})" if estimate.has_interval else f"{value:.3f}"
