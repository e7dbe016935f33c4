"""What all searches for chromosomes have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from evoarena.search.optimisers.optimiser import Scores, check_scores, generator_for
from evoarena.search.optimisers.vectors.genes import Chromosome, clipped, neighbour, uniform
from evoarena.search.optimisers.vectors.settings import VectorSettings

# Indexed [genome][objective]: the mean over the trials.
Means = list[list[float]]


class VectorSearch(ABC):
    """A population of chromosomes. Subclasses say how one generation leads to the next."""

    learns = True
    parsimony = 0.0

    def __init__(self, settings: VectorSettings, seed: int, start: Chromosome, objectives: int) -> None:
        self._settings = settings
        self._seed = seed
        self._start = clipped(start)
        self._objectives = objectives
        self._population: list[Chromosome] = []
        self._begin()

    def ask(self) -> Sequence[Chromosome]:
        return tuple(self._population)

    def tell(self, scores: Scores) -> None:
        check_scores(scores, len(self._population), self._objectives)
        by_objective = scores.transpose(0, 2, 1).tolist()
        self._advance([[math.fsum(trials) / len(trials) for trials in genome] for genome in by_objective])

    @abstractmethod
    def state(self) -> Any: ...

    @abstractmethod
    def restore(self, state: Any) -> None: ...

    def carry_over(self, state: Any, best_first: Sequence[Chromosome]) -> None:
        self.restore(state)

    def favourites(self) -> Sequence[Chromosome]:
        return ()

    def encode(self, genome: Chromosome) -> list[float]:
        return list(genome)

    def decode(self, data: list[float]) -> Chromosome:
        return tuple(data)

    def size(self, genome: Chromosome) -> int:
        return 0

    def cuts(self, genome: Chromosome) -> Iterable[Chromosome]:
        return ()

    @abstractmethod
    def _begin(self) -> None:
        """Go to the first generation, with nothing learnt."""

    @abstractmethod
    def _advance(self, means: Means) -> None:
        """Go to the next generation."""

    def _first_generation(self) -> list[Chromosome]:
        drawn = self._drawn(generator_for(self._seed, 1))
        return [self._start, *drawn[1:]] if self._settings.start == "defaults" else drawn

    def _drawn(self, rng: Random) -> list[Chromosome]:
        places = range(self._settings.population)
        if self._settings.start == "defaults":
            return [neighbour(rng, self._start, self._settings.spread) for _ in places]
        return [uniform(rng, len(self._start)) for _ in places]
