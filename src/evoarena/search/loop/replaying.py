"""Playing a run's stored generations again, to see whether they still come out the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from evoarena.search.loop.judge import Remembering
from evoarena.search.loop.training import Training
from evoarena.search.loop.trials import CanonicalForms
from evoarena.search.optimisers.optimiser import Genome, Optimiser, RebuildError
from evoarena.search.store import Arrays, Generation, RunStore


@dataclass(frozen=True)
class Replay(Generic[Genome]):
    store: RunStore
    optimiser: Optimiser[Genome]
    entrants: CanonicalForms[Genome]
    training: Training[Genome]

    def repeats(self, numbers: Sequence[int]) -> bool:
        """Whether the search would again come to where it is, with the same scores in these generations.

        A judge that remembers is left where the last of them ended or, if they do not repeat, at its start.
        """
        if self._can_rebuild() and all(map(self._plays_alike, map(self.store.generation, numbers))):
            return True
        if isinstance(judge := self.training.judges.search, Remembering):
            judge.forget()
        return False

    def _can_rebuild(self) -> bool:
        """A failure that no change of evoarena or a plugin explains is passed on: it names its own causes."""
        try:
            self.optimiser.restore(self.store.optimiser_state())
        except RebuildError:
            if not self.store.what_changed():
                raise
            return False
        return True

    def _plays_alike(self, stored: Generation) -> bool:
        number, entrants = stored.summary.number, list(map(self.entrants.stored, stored.canonical))
        trials = self.training.trials(entrants, number)
        if trials.fitness != stored.fitness or not are_alike(trials.statistics, stored.statistics):
            return False
        return all(
            means.get(statistic, value) == value
            for name, means in self.training.yardsticks(entrants[stored.best], number).items()
            for statistic, value in stored.yardsticks[name].items()
        )


def are_alike(now: Arrays, stored: Arrays) -> bool:
    """Whether all statistics that both have are equal. Another release may count more or fewer."""
    return all(np.array_equal(now[name], stored[name], equal_nan=True) for name in now.keys() & stored.keys())
