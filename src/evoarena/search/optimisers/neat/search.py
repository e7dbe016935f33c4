"""NEAT as an optimiser, and random search to measure it against."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from evoarena.networks import Network, NetworkLink, network_of
from evoarena.search.optimisers.memory import BLANK, MatchRecord, remembered
from evoarena.search.optimisers.neat.genes import Genes, Innovations, crossed
from evoarena.search.optimisers.neat.mutation import Mutator
from evoarena.search.optimisers.neat.settings import NeatSettings
from evoarena.search.optimisers.neat.species import Species, places_for, sorted_in, thriving
from evoarena.search.optimisers.optimiser import Optimiser, Scores, check_scores, generator_for
from evoarena.search.optimisers.selection import Standings
from evoarena.trees.chance import pick

_OUTBREEDING = 0.001  # the chance that the second parent is of any species
_REACH_STEP = 1.15  # by which the species' reach adapts in a generation


class NetworkShape(NamedTuple):
    """The names of a network's ends. A bias is an input like any other."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]

    def network_from(self, data: Iterable[Any]) -> Network:
        """A network, from the plain data that an optimiser encoded it as."""
        return Network(self.inputs, self.outputs, tuple(NetworkLink(*link) for link in data))


def network_optimiser(
    shape: NetworkShape, settings: NeatSettings, seed: int, start: Network | None = None
) -> Optimiser[Network]:
    """The optimiser that `settings.method` names. A `start` and its like make the first generation."""
    return (Neat if settings.method == "neat" else RandomNetworks)(shape, settings, seed, start)


class _NetworkSearch(ABC):
    parsimony = 0.0

    def __init__(
        self, shape: NetworkShape, settings: NeatSettings, seed: int, start: Network | None = None
    ) -> None:
        self._shape, self._settings, self._seed, self._start = shape, settings, seed, start
        hidden = start.hidden if start else settings.first_hidden
        self._use(Innovations(len(shape.inputs) + len(shape.outputs) + hidden))
        self._generation = 1
        self._reach = settings.species_distance
        self._species: list[Species] = []
        self._species_founded = 0
        self._records: list[MatchRecord] = []  # of the networks that lead the population
        self._elite = 0  # how many of those there are
        self._population = self._drawn(generator_for(seed, 1))
        if start:
            self._population[0] = self._genes_of(start)

    def ask(self) -> Sequence[Network]:
        return tuple(map(self._expressed, self._population))

    def tell(self, scores: Scores) -> None:
        check_scores(scores, len(self._population))
        self._generation += 1
        self._population = self._next_generation(scores, generator_for(self._seed, self._generation))

    def state(self) -> Any:
        packed = self._innovations.packed
        return {
            "generation": self._generation,
            "innovations": self._innovations.state(),
            "population": list(map(packed, self._population)),
            "examples": [packed(one.example) for one in self._species],
            "species": [[one.number, one.record, one.idle] for one in self._species],
            "species_founded": self._species_founded,
            "reach": self._reach,
            "records": list(map(list, self._records)),
            "elite": self._elite,
        }

    def restore(self, state: Any) -> None:
        self._use(Innovations(**state["innovations"]))
        self._generation, self._reach, self._elite = state["generation"], state["reach"], state["elite"]
        self._population = self._innovations.unpacked(state["population"])
        examples = zip(state["species"], self._innovations.unpacked(state["examples"]), strict=True)
        self._species = [Species(number, example, *history) for (number, *history), example in examples]
        self._species_founded = state["species_founded"]
        self._records = [MatchRecord(*record) for record in state["records"]]

    def carry_over(self, state: Any, best_first: Sequence[Network]) -> None:
        self.restore(state)
        self._records = [BLANK] * len(self._records)
        self._species = [Species(one.number, one.example) for one in self._species]

    def favourites(self) -> Sequence[Network]:
        return list(map(self._expressed, self._population[: self._elite]))

    def encode(self, genome: Network) -> list[list[Any]]:
        return list(map(list, genome.links))

    def decode(self, data: list[list[Any]]) -> Network:
        return self._shape.network_from(data)

    def size(self, genome: Network) -> int:
        return len(genome.links)

    def cuts(self, genome: Network) -> Iterable[Network]:
        return ()

    @abstractmethod
    def _next_generation(self, scores: Scores, rng: Random) -> list[Genes]: ...

    def _use(self, innovations: Innovations) -> None:
        self._innovations = innovations
        self._mutator = Mutator(
            self._settings, len(self._shape.inputs), len(self._shape.outputs), innovations
        )

    def _drawn(self, rng: Random) -> list[Genes]:
        places = range(self._settings.population)
        if self._start:
            return [self._mutator.reweighted(rng, self._genes_of(self._start)) for _ in places]
        return [self._mutator.first(rng) for _ in places]

    def _genes_of(self, network: Network) -> Genes:
        genes: Genes = {}
        for link in network.links:
            self._mutator.link(genes, *link)
        return genes

    def _expressed(self, genes: Genes) -> Network:
        links = (
            NetworkLink(source, target, weight) for source, target, weight, is_on in genes.values() if is_on
        )
        return network_of(*self._shape, links)


class RandomNetworks(_NetworkSearch):
    """Fresh networks in every generation, drawn as NEAT draws its first."""

    learns = False

    def _next_generation(self, scores: Scores, rng: Random) -> list[Genes]:
        return self._drawn(rng)


class Neat(_NetworkSearch):
    """Species share out the places of the next generation, and each fills its own."""

    learns = True

    @property
    def species_sizes(self) -> dict[int, int]:
        """The size of each species in the generation last told, by its number. Empty after a restore."""
        return {one.number: len(one.members) for one in self._species if one.members}

    def _next_generation(self, scores: Scores, rng: Random) -> list[Genes]:
        settings, population = self._settings, self._population
        results, records = remembered(scores[:, :, 0], self._records, settings.memory)
        standings = Standings(results.tolist(), list(map(len, population)))
        self._speciate(standings)
        elite, children = list[int](), list[Genes]()
        for species, places in zip(self._species, places_for(self._species, standings), strict=True):
            keeps = len(species.members) >= settings.elite_from or species is self._species[0]
            kept = species.members[: min(settings.species_elite, places) if keeps else 0]
            parents = species.members[: math.ceil(settings.survival * len(species.members))]
            elite += kept
            children += [self._child(rng, parents, standings) for _ in range(places - len(kept))]
        elite.sort(key=standings.merit, reverse=True)
        self._elite, self._records = len(elite), [records[index] for index in elite if records]
        return [population[index] for index in elite] + children

    def _speciate(self, standings: Standings) -> None:
        found = sorted_in(self._population, standings, self._species, self._reach, self._species_founded)
        self._species_founded = max(self._species_founded, *(one.number + 1 for one in found))
        self._species, wanted = thriving(found, self._settings.patience), self._settings.species_wanted
        if wanted and len(found) != wanted:
            self._reach *= _REACH_STEP if len(found) > wanted else 1 / _REACH_STEP
            self._reach = max(self._reach, 1e-6)

    def _child(self, rng: Random, parents: list[int], standings: Standings) -> Genes:
        population, parent = self._population, pick(rng, parents)
        genes = population[parent]
        if rng.random() < self._settings.crossover:
            mate = pick(rng, range(len(population)) if rng.random() < _OUTBREEDING else parents)
            fitter, other = sorted((parent, mate), key=standings.merit, reverse=True)
            genes = crossed(rng, population[fitter], population[other])
        return self._mutator.mutated(rng, genes)
