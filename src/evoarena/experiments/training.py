"""The matches of a generation, which are the same whether it is new or played again."""

from collections.abc import Sequence
from typing import Generic

from evoarena.evolution.optimiser import Genome
from evoarena.experiments.judge import Judges
from evoarena.experiments.plan import Plan
from evoarena.experiments.seeds import Purpose, seeds_for
from evoarena.experiments.trials import Entrant, Entrants, Trials, hold_trials
from evoarena.store import RunStore


class Training(Generic[Genome]):
    def __init__(
        self, store: RunStore, plan: Plan, judges: Judges[Genome], entrants: Entrants[Genome]
    ) -> None:
        self.judges = judges
        self._store = store
        self._plan = plan
        self._entrants = entrants
        self._honoured = 0  # the last generation whose best the judges were told

    def trials(self, entrants: Sequence[Entrant[Genome]], number: int) -> Trials:
        """Those of generation `number`. The judges are first told the best of each one before it."""
        while self.judges.honour and self._honoured < number - 1:
            self._honoured += 1
            generation = self._store.generation(self._honoured)
            self.judges.honour(self._entrants.stored(generation.canonical[generation.best]).genome)
        seeds = seeds_for(self._plan.seed, Purpose.TRAINING, number, self._plan.trials)
        return hold_trials(self.judges.search, self._plan, entrants, seeds)

    def yardsticks(self, best: Entrant[Genome], number: int) -> dict[str, dict[str, float]]:
        """The means of a generation's best before each yardstick, on seeds that no generation trains on."""
        seeds = seeds_for(self._plan.seed, Purpose.TRAINING, -number, self._plan.yardstick_matches)
        held = {
            name: hold_trials(judge, self._plan, [best], seeds)
            for name, judge in self.judges.yardsticks.items()
        }
        return {
            name: trials.mean_statistics(0) | {"fitness": trials.fitness[0]} for name, trials in held.items()
        }
