"""The matches of a generation, both when it is new and when it is played again to check its scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from evoarena.search.loop.judge import Judges, Remembering
from evoarena.search.loop.plan import RunPlan
from evoarena.search.loop.seeds import Purpose, seeds_for
from evoarena.search.loop.trials import CanonicalForms, CanonicalGenome, Trials, hold_trials
from evoarena.search.optimisers.optimiser import Genome, RebuildError
from evoarena.search.store import Arrays, Generation, RunStore


@dataclass
class Training(Generic[Genome]):
    store: RunStore
    plan: RunPlan
    judges: Judges[Genome]
    forms: CanonicalForms[Genome]
    _last_told: int = 0  # the last generation whose best the judges were told

    def trials(self, entrants: Sequence[CanonicalGenome[Genome]], number: int) -> Trials:
        """Play generation `number`. The judges are first told the best of each one before it."""
        while self.judges.note_best and self._last_told < number - 1:
            self._last_told += 1
            generation = self.store.generation(self._last_told)
            self.judges.note_best(self.forms.stored(generation.canonical[generation.best]).genome)
        seeds = seeds_for(self.plan.seed, Purpose.TRAINING, number, self.plan.trials)
        return hold_trials(self.judges.search, self.plan, entrants, seeds)

    def yardsticks(self, best: CanonicalGenome[Genome], number: int) -> dict[str, dict[str, float]]:
        """The means of a generation's best against each yardstick, on seeds that no generation trains on."""
        seeds = seeds_for(self.plan.seed, Purpose.TRAINING, -number, self.plan.yardstick_matches)
        held = {
            name: hold_trials(judge, self.plan, [best], seeds)
            for name, judge in self.judges.yardsticks.items()
        }
        return {
            name: trials.mean_statistics(0) | {"fitness": trials.fitness[0]} for name, trials in held.items()
        }

    def repeats(self, numbers: Sequence[int]) -> bool:
        """Whether the search would again come to where it is, with the same scores in these generations.

        A judge that remembers is left where the last of them ended or, if they do not repeat, at its start.
        """
        if self._can_rebuild() and all(map(self._plays_alike, map(self.store.generation, numbers))):
            return True
        if isinstance(judge := self.judges.search, Remembering):
            judge.forget()
        return False

    def _can_rebuild(self) -> bool:
        """Whether the optimiser's state can be restored. A failure that no edit explains is raised."""
        try:
            self.forms.optimiser.restore(self.store.optimiser_state())
        except RebuildError:
            if not self.store.what_changed():
                raise
            return False
        return True

    def _plays_alike(self, stored: Generation) -> bool:
        number, entrants = stored.summary.number, list(map(self.forms.stored, stored.canonical))
        trials = self.trials(entrants, number)
        if trials.fitness != stored.fitness or not are_alike(trials.statistics, stored.statistics):
            return False
        return all(
            means.get(statistic, value) == value
            for name, means in self.yardsticks(entrants[stored.best], number).items()
            for statistic, value in stored.yardsticks[name].items()
        )


def are_alike(now: Arrays, stored: Arrays) -> bool:
    """Whether all statistics that both have are equal. Another release may count more or fewer."""
    return all(np.array_equal(now[name], stored[name], equal_nan=True) for name in now.keys() & stored.keys())
