"""The matches of a generation, which are the same whether it is new or played again."""

from collections.abc import Sequence
from typing import Generic

from evoarena.search.loop.judge import Judges
from evoarena.search.loop.plan import RunPlan
from evoarena.search.loop.seeds import Purpose, seeds_for
from evoarena.search.loop.trials import CanonicalForms, CanonicalGenome, Trials, hold_trials
from evoarena.search.optimisers.optimiser import Genome
from evoarena.search.store import RunStore


class Training(Generic[Genome]):
    def __init__(
        self, store: RunStore, plan: RunPlan, judges: Judges[Genome], entrants: CanonicalForms[Genome]
    ) -> None:
        self.judges = judges
        self._store = store
        self._plan = plan
        self._entrants = entrants
        self._honoured = 0  # the last generation whose best the judges were told

    def trials(self, entrants: Sequence[CanonicalGenome[Genome]], number: int) -> Trials:
        """Those of generation `number`. The judges are first told the best of each one before it."""
        while self.judges.honour and self._honoured < number - 1:
            self._honoured += 1
            generation = self._store.generation(self._honoured)
            self.judges.honour(self._entrants.stored(generation.canonical[generation.best]).genome)
        seeds = seeds_for(self._plan.seed, Purpose.TRAINING, number, self._plan.trials)
        return hold_trials(self.judges.search, self._plan, entrants, seeds)

    def yardsticks(self, best: CanonicalGenome[Genome], number: int) -> dict[str, dict[str, float]]:
        """The means of a generation's best before each yardstick, on seeds that no generation trains on."""
        seeds = seeds_for(self._plan.seed, Purpose.TRAINING, -number, self._plan.yardstick_matches)
        held = {
            name: hold_trials(judge, self._plan, [best], seeds)
            for name, judge in self.judges.yardsticks.items()
        }
        return {
            name: trials.mean_statistics(0) | {"fitness": trials.fitness[0]} for name, trials in held.items()
        }
