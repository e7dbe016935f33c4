"""Genetic programming over typed trees (Kadlec 2008, 4.2), and random search to measure it against."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError, suggestion
from evoarena.evolution import selection
from evoarena.evolution.memory import Record, remembered
from evoarena.evolution.optimiser import Optimiser, Scores, generator_for
from evoarena.evolution.selection import Standings
from evoarena.evolution.settings import SearchSettings
from evoarena.trees import Grower, Language, Limits, Node, crossover, cuts, graft, mutate, parse, to_line
from evoarena.trees.chance import in_random_order

Canonical = Callable[[Node], Node]

_MOST_BATCHES = 20  # drawn in search of distinct trees, after which twins are let in


def tree_optimiser(
    language: Language, settings: SearchSettings, seed: int, canonical: Canonical | None = None
) -> Optimiser[Node]:
    """The optimiser that `settings.method` names. Trees with the same `canonical` form count as twins."""
    method = GeneticProgramming if settings.method == "gp" else RandomSearch
    return method(language, settings, seed, canonical)


def _without(language: Language, names: list[str]) -> Language:
    known, unwanted = {name.lower() for name in language.primitives}, {name.lower() for name in names}
    for name in sorted(unwanted - known):
        raise InputError(
            f"leave_out names '{name}', which trees do not have. {suggestion(name, language.primitives)}"
        )
    kept = {
        name: primitive for name, primitive in language.primitives.items() if name.lower() not in unwanted
    }
    return replace(language, primitives=kept)


class _TreeSearch(ABC):
    """A population of trees that begins at random. Subclasses say how one generation leads to the next."""

    def __init__(
        self, language: Language, settings: SearchSettings, seed: int, canonical: Canonical | None = None
    ) -> None:
        self._canonical = canonical or (lambda tree: tree)
        self.parsimony = settings.parsimony
        self._language = language
        self._settings = settings
        self._seed = seed
        self._grower = Grower(_without(language, settings.leave_out))
        self._check_that_a_tree_fits()
        self._generation = 1
        self._records: list[Record] = []  # of the trees that lead the population
        self._population = self._random_trees(generator_for(seed, self._generation))

    def ask(self) -> Sequence[Node]:
        return tuple(self._population)

    def tell(self, scores: Scores) -> None:
        if scores.ndim != 3 or scores.shape[::2] != (len(self._population), 1):
            raise ValueError(
                f"Scores need the shape ({len(self._population)}, trials, 1), not {scores.shape}."
            )
        self._population = self._next_generation(scores, generator_for(self._seed, self._generation + 1))
        self._generation += 1

    def state(self) -> Any:
        population, records = list(map(self.encode, self._population)), list(map(list, self._records))
        return {"generation": self._generation, "population": population, "records": records}

    def restore(self, state: Any) -> None:
        self._generation = state["generation"]
        self._population = list(map(self.decode, state["population"]))
        self._records = [Record(*record) for record in state.get("records", [])]

    def favourites(self) -> Sequence[Node]:
        return self._population[: len(self._records)]

    def encode(self, genome: Node) -> str:
        return to_line(genome, self._language)

    def decode(self, data: str) -> Node:
        return parse(data, self._language, "a stored tree")

    def size(self, genome: Node) -> int:
        return genome.size

    def cuts(self, genome: Node) -> Iterable[Node]:
        return cuts(self._language, genome)

    @abstractmethod
    def _next_generation(self, scores: Scores, rng: Random) -> list[Node]: ...

    def _random_trees(self, rng: Random) -> list[Node]:
        settings = self._settings

        def batch(count: int) -> list[Node]:
            root = self._language.root
            return [
                self._grower.grow(rng, root, settings.first_depth, settings.max_nodes) for _ in range(count)
            ]

        return self._filled([], batch)

    def _filled(self, trees: list[Node], batch: Callable[[int], list[Node]]) -> list[Node]:
        """A whole population: `trees`, and as many as it takes from batches of new ones."""
        size, trees = self._settings.population, list(trees)
        if self._settings.distinct:
            forms, places = set(map(self._canonical, trees)), size - len(trees)
            for tree in (tree for _ in range(_MOST_BATCHES) for tree in batch(places)):
                if (form := self._canonical(tree)) not in forms:
                    forms.add(form)
                    trees.append(tree)
                if len(trees) == size:
                    return trees
        return trees + batch(size - len(trees))

    def _check_that_a_tree_fits(self) -> None:
        depth, nodes = self._settings.first_depth, self._settings.max_nodes
        smallest = self._grower.smallest(self._language.root, depth)
        if smallest is None:
            raise InputError(
                f"first_depth is {depth}, but no tree is so shallow. Raise it, or leave out less."
            )
        if smallest.size > nodes:
            raise InputError(f"max_nodes is {nodes}, but the smallest tree has {smallest.size}. Raise it.")


class RandomSearch(_TreeSearch):
    """Fresh random trees in every generation, made as genetic programming makes its first."""

    learns = False

    def _next_generation(self, scores: Scores, rng: Random) -> list[Node]:
        return self._random_trees(rng)


class GeneticProgramming(_TreeSearch):
    """The elite lives on; everyone else is replaced by children of selected parents."""

    learns = True

    def _next_generation(self, scores: Scores, rng: Random) -> list[Node]:
        trees, results, earlier = self._population, scores[:, :, 0], self._records
        if self._settings.distinct:
            trees, results, earlier = _without_doubles(trees, results, earlier)
        sizes = [tree.size for tree in trees]
        results, records = remembered(results, earlier, self._settings.memory)
        standings = Standings((results - self.parsimony * np.array(sizes)[:, None]).tolist(), sizes)
        best = standings.best_first[: self._settings.elite]
        elite, self._records = [trees[index] for index in best], [records[index] for index in best if records]

        def children(count: int) -> list[Node]:
            parents = [trees[index] for index in in_random_order(rng, self._select(standings, count, rng))]
            return [self._mutated(child, rng) for child in self._crossed(parents, rng)]

        return self._filled(elite, children)

    def _select(self, standings: Standings, count: int, rng: Random) -> list[int]:
        match self._settings.selection:
            case "proportional":
                return selection.proportional(standings, count)
            case "roulette":
                return selection.roulette(standings, count, rng)
            case "tournament":
                return selection.tournament(standings, count, rng, self._settings.tournament_size)
            case "rank":
                return selection.rank(standings, count, rng)
            case "playoff":
                return selection.playoff(standings, count, rng)

    def _crossed(self, parents: list[Node], rng: Random) -> list[Node]:
        children = list(parents)
        for first in range(0, len(parents) - 1, 2):
            if rng.random() < self._settings.crossover:
                mother, father = parents[first : first + 2]
                children[first : first + 2] = crossover(self._language, rng, mother, father, self._limits)
        return children

    def _mutated(self, tree: Node, rng: Random) -> Node:
        settings, roll = self._settings, rng.random()
        if roll < settings.mutation:
            vary = graft if roll < settings.mutation * settings.grafting else mutate
            return vary(self._grower, rng, tree, self._limits, settings.first_depth)
        return tree

    @property
    def _limits(self) -> Limits:
        return Limits(self._settings.max_depth, self._settings.max_nodes)


def _without_doubles(
    trees: list[Node], results: NDArray[np.float64], records: list[Record]
) -> tuple[list[Node], NDArray[np.float64], list[Record]]:
    """Trees with the same result on every seed play alike. The smallest takes the first one's place."""
    doubles: dict[bytes, list[int]] = {}
    for index, row in enumerate(results):
        doubles.setdefault(row.tobytes(), []).append(index)
    firsts = [group[0] for group in doubles.values()]
    smallest = [
        min((trees[index] for index in group), key=lambda tree: tree.size) for group in doubles.values()
    ]
    return smallest, results[firsts], [records[index] for index in firsts if index < len(records)]
