"""NSGA-II, from the pymoo library."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evoarena.search.optimisers.vectors.genes import Chromosome, clipped
from evoarena.search.optimisers.vectors.replayed import ReplayedSearch
from evoarena.search.optimisers.vectors.search import Means


class Nsga2(ReplayedSearch):
    """Looks for the best trade-offs between several objectives.

    A generation is the better half of the one before, followed by that half's children. Survivors play again
    and their old scores are dropped: otherwise the front would fill up with lucky results that nothing can
    displace, and scores from different seeds would be compared.
    """

    library = "pymoo"

    def favourites(self) -> Sequence[Chromosome]:
        """The survivors, front by front; within a front, those with the fewest near neighbours first."""
        if not self._told:
            return ()
        survivors = sorted(self._algorithm.pop, key=lambda one: (one.get("rank"), -one.get("crowding")))
        return [clipped(one.X) for one in survivors]

    def _set_up(self, seed: int) -> list[Chromosome]:
        first = list(self._forebears) or self._first_generation()
        half = (len(first) + 1) // 2
        self._algorithm = self._new_algorithm(first[:half], seed)
        # pymoo keeps all of its first batch. Only half goes in, so that the first generation is culled too.
        parents = self._algorithm.ask()
        parents.set("F", np.zeros((len(parents), self._objectives)))
        self._algorithm.tell(infills=parents)
        self._children = self._module("pymoo.core.population").Population.new(X=np.array(first[half:]))
        return self._survivors_and_children()

    def _step(self, means: Means) -> list[Chromosome]:
        costs, survivors = -np.array(means), self._algorithm.pop
        survivors.set("F", costs[: len(survivors)])
        self._children.set("F", costs[len(survivors) :])
        self._algorithm.tell(infills=self._children)
        self._children = self._algorithm.ask()
        return self._survivors_and_children()

    def _survivors_and_children(self) -> list[Chromosome]:
        return [clipped(one.X) for one in (*self._algorithm.pop, *self._children)]

    def _new_algorithm(self, parents: list[Chromosome], seed: int) -> Any:
        self._module("pymoo.config").Config.warnings["not_compiled"] = False  # it goes to standard output
        problem = self._module("pymoo.core.problem").Problem(
            n_var=len(self._start), n_obj=self._objectives, xl=0.0, xu=1.0
        )
        algorithm = self._module("pymoo.algorithms.moo.nsga2").NSGA2(
            pop_size=len(parents),
            n_offsprings=self._settings.population - len(parents),
            sampling=np.array(parents),
        )
        never = self._module("pymoo.core.termination").NoTermination()
        return algorithm.setup(problem, termination=never, seed=seed)
