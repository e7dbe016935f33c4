"""The genetic algorithm of Mora et al., and random search to measure it against."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from evoarena.search.optimisers import selection
from evoarena.search.optimisers.optimiser import generator_for
from evoarena.search.optimisers.selection import Standings
from evoarena.search.optimisers.vectors.genes import Chromosome, clipped, crossover, mutate
from evoarena.search.optimisers.vectors.search import Means, VectorSearch
from evoarena.search.optimisers.vectors.settings import VectorSettings
from evoarena.trees.chance import below


class _SavedSearch(VectorSearch):
    """A search whose state is its population, so that resuming needs no replay."""

    def state(self) -> Any:
        return {"generation": self._generation, "population": list(map(self.encode, self._population))}

    def restore(self, state: Any) -> None:
        self._generation: int = state["generation"]
        self._population = list(map(self.decode, state["population"]))

    def begin_from(self, population: Iterable[Iterable[float]]) -> None:
        """Take these chromosomes for the present generation, in place of those that were drawn."""
        self._population = list(map(clipped, population))

    def _begin(self) -> None:
        self._generation = 1
        self._population = self._first_generation()

    def _advance(self, means: Means) -> None:
        self._generation += 1
        self._population = self._next_generation(means, generator_for(self._seed, self._generation))

    @abstractmethod
    def _next_generation(self, means: Means, rng: Random) -> list[Chromosome]: ...


class RandomChromosomes(_SavedSearch):
    """Fresh chromosomes in every generation, drawn as the genetic algorithm draws its first."""

    learns = False

    def _next_generation(self, means: Means, rng: Random) -> list[Chromosome]:
        return self._drawn(rng)


class _Best(NamedTuple):
    fitness: float
    chromosome: Chromosome


class GeneticAlgorithm(_SavedSearch):
    """Children of parents drawn by rank replace everyone; then the best so far replaces a random child.

    The best so far is the one with the highest fitness ever recorded, even if it has done worse since.
    """

    def __init__(
        self,
        settings: VectorSettings,
        seed: int,
        start: Chromosome,
        objectives: int = 1,
        mutate: Callable[[Random, Chromosome], Chromosome] = mutate,
    ) -> None:
        super().__init__(settings, seed, start, objectives)
        self._mutate = mutate
        self._best: _Best | None = None

    def state(self) -> Any:
        best = self._best and {"fitness": self._best.fitness, "genes": self.encode(self._best.chromosome)}
        return super().state() | {"best": best}

    def restore(self, state: Any) -> None:
        super().restore(state)
        best = state["best"]
        self._best = best and _Best(best["fitness"], self.decode(best["genes"]))

    def carry_over(self, state: Any, best_first: Sequence[Chromosome]) -> None:
        """Restore without the best so far, which is in the population and earns a new fitness there."""
        self.restore(state | {"best": None})

    def _next_generation(self, means: Means, rng: Random) -> list[Chromosome]:
        standings = Standings([objectives[:1] for objectives in means], [0] * len(means))
        leader = standings.best_first[0]
        if self._best is None or standings.fitness[leader] > self._best.fitness:
            self._best = _Best(standings.fitness[leader], self._population[leader])
        children = self._children(standings, rng)
        children[below(rng, len(children))] = self._best.chromosome
        return children

    def _children(self, standings: Standings, rng: Random) -> list[Chromosome]:
        """A child of each parent. In an odd population the last has no mate, and can only mutate."""
        settings = self._settings
        brood = [self._population[index] for index in selection.rank(standings, settings.population, rng)]
        for first in range(0, len(brood) - 1, 2):
            if rng.random() < settings.crossover:
                brood[first : first + 2] = crossover(rng, brood[first], brood[first + 1])
        return [self._mutate(rng, child) if rng.random() < settings.mutation else child for child in brood]
