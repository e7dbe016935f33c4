"""Genetic programming over typed trees (Kadlec 2008, 4.2), and random search to measure it against."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.search.optimisers import selection
from evoarena.search.optimisers.breeding import Breeder, Domain, grower_for
from evoarena.search.optimisers.memory import BLANK, MatchRecord, remembered
from evoarena.search.optimisers.optimiser import Optimiser, Scores, check_scores, generator_for
from evoarena.search.optimisers.selection import Standings
from evoarena.search.optimisers.settings import SearchSettings
from evoarena.search.optimisers.species import select_with_sharing, species_of
from evoarena.trees import Node, TreeLanguage, cuts, parse, to_line
from evoarena.trees.chance import in_random_order

_MOST_BATCHES = 20  # drawn in search of distinct trees, after which twins are let in


def tree_optimiser(
    language: TreeLanguage,
    settings: SearchSettings,
    seed: int,
    domain: Domain | None = None,
    start: Sequence[Node] = (),
) -> Optimiser[Node]:
    """The optimiser that `settings.method` names. The `start` trees lead its first generation."""
    method = GeneticProgramming if settings.method == "gp" else RandomSearch
    return method(language, settings, seed, domain, start)


class _TreeSearch(ABC):
    """A population of trees that begins at random. Subclasses say how one generation leads to the next."""

    def __init__(
        self,
        language: TreeLanguage,
        settings: SearchSettings,
        seed: int,
        domain: Domain | None = None,
        start: Sequence[Node] = (),
    ) -> None:
        domain = domain or Domain()
        self._canonical = domain.canonical
        self.parsimony = settings.parsimony
        self._language = language
        self._settings = settings
        self._seed = seed
        self._grower = grower_for(language, settings, domain.groups)
        self._breeder = Breeder(self._grower, settings, domain)
        self._check_that_a_tree_fits()
        self._generation = 1
        self._records: list[MatchRecord] = []  # of the trees that lead the population
        self.species_sizes: dict[int, int] = {}
        self._population = self._random_trees(generator_for(seed, self._generation), start)

    def ask(self) -> Sequence[Node]:
        return tuple(self._population)

    def tell(self, scores: Scores) -> None:
        check_scores(scores, len(self._population))
        self._population = self._next_generation(scores, generator_for(self._seed, self._generation + 1))
        self._generation += 1

    def state(self) -> Any:
        population, records = list(map(self.encode, self._population)), list(map(list, self._records))
        return {"generation": self._generation, "population": population, "records": records}

    def restore(self, state: Any) -> None:
        self._generation = state["generation"]
        self._population = list(map(self.decode, state["population"]))
        self._records = [MatchRecord(*record) for record in state.get("records", [])]

    def carry_over(self, state: Any, best_first: Sequence[Node]) -> None:
        self.restore(state)
        self._records = [BLANK] * len(self._records)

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

    def _random_trees(self, rng: Random, given: Sequence[Node] = ()) -> list[Node]:
        settings = self._settings

        def batch(count: int) -> list[Node]:
            root = self._language.root
            return [
                self._grower.grow(rng, root, settings.first_depth, settings.max_nodes) for _ in range(count)
            ]

        return self._filled(list(given), batch)

    def _filled(self, trees: list[Node], batch: Callable[[int], list[Node]]) -> list[Node]:
        """A whole population: `trees`, and as many as it takes from batches of new ones."""
        size, trees = self._settings.population, list(trees)
        if self._settings.distinct and len(trees) < size:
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
                f"first_depth is {depth}, but no tree is so shallow. Raise it, or allow more functions: "
                f"a tree needs one that gives a {self._language.root.name}, and its arguments."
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

        select, species = (
            functools.partial(selection.select, self._settings, rng=rng),
            self._species(trees, standings),
        )
        self.species_sizes = dict(enumerate(map(len, species)))

        def children(count: int) -> list[Node]:
            chosen = (
                select_with_sharing(standings, species, count, select)
                if species
                else select(standings, count)
            )
            return self._breeder.children([trees[index] for index in in_random_order(rng, chosen)], rng)

        return self._filled(elite, children)

    def _species(self, trees: list[Node], standings: Standings) -> list[list[int]]:
        if not self._settings.species:
            return []
        return species_of(
            list(map(self._canonical, trees)), standings.best_first, self._settings.species_distance
        )


def _without_doubles(
    trees: list[Node], results: NDArray[np.float64], records: list[MatchRecord]
) -> tuple[list[Node], NDArray[np.float64], list[MatchRecord]]:
    """Trees with the same result on every seed play alike. The smallest takes the first one's place."""
    doubles: dict[bytes, list[int]] = {}
    for index, row in enumerate(results):
        doubles.setdefault(row.tobytes(), []).append(index)
    firsts = [group[0] for group in doubles.values()]
    smallest = [
        min((trees[index] for index in group), key=lambda tree: tree.size) for group in doubles.values()
    ]
    return smallest, results[firsts], [records[index] for index in firsts if index < len(records)]
