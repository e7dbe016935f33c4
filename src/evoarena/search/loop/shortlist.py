"""The candidates for champion, drawn from a run's history."""

import itertools
import math
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any, NamedTuple

from evoarena.search.store import Generation
from evoarena.search.store.records import json_bytes


class Candidate(NamedTuple):
    data: Any  # the canonical form as plain data
    born: int
    merit: tuple[float, int]


def merit(fitness: float, size: int, parsimony: float) -> tuple[float, int]:
    """A key to sort by, where higher is better: fitness less the cost of size, then smallness."""
    return fitness - parsimony * size, -size


def shortlist(
    history: Iterable[Generation],
    count: int,
    parsimony: float,
    *,
    reserved: int,
    favourites: Sequence[Any] = (),
    eligible: Callable[[Any], bool] = lambda _: True,
    era_starts: Container[int] = (),
) -> list[Candidate]:
    """The `count` distinct genomes with the best training results, or all if there are fewer.

    `reserved` places go to the optimiser's `favourites`, in canonical form, and then to its last generation,
    whose real strength would otherwise lose to the luckiest results of a long history.
    Results are ranked only within an era. The eras then take turns to fill a place, the newest first.
    """
    best_of_eras: list[list[Candidate]] = [[]]  # the newest era first
    latest: list[Candidate] = []
    born = 0
    for generation in history:
        born = generation.summary.number
        latest = _best_first(
            Candidate(data, born, merit(fitness, size, parsimony))
            for data, fitness, size in zip(
                generation.canonical, generation.fitness, generation.sizes, strict=True
            )
            if eligible(data)
        )
        if born in era_starts:
            best_of_eras.insert(0, [])
        rivals = best_of_eras[0] + _proven(generation, latest, parsimony)
        best_of_eras[0] = _distinct(_best_first(rivals), count)
    best_ever = [one for rank in itertools.zip_longest(*best_of_eras) for one in rank if one]
    favoured = [Candidate(data, born, (math.inf, 0)) for data in favourites if eligible(data)]
    return _distinct(_distinct(favoured + latest, reserved) + best_ever + latest, count)


def _proven(generation: Generation, candidates: list[Candidate], parsimony: float) -> list[Candidate]:
    """What a generation offers to its era: its best by the yardsticks if any, which compare across time."""
    if not generation.yardsticks:
        return candidates
    best, results = generation.best, [one["fitness"] for one in generation.yardsticks.values()]
    proven = merit(math.fsum(results) / len(results), generation.sizes[best], parsimony)
    return [Candidate(generation.canonical[best], generation.summary.number, proven)]


def _best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: candidate.merit, reverse=True)


def _distinct(candidates: list[Candidate], count: int) -> list[Candidate]:
    """The first `count` that differ."""
    found: dict[bytes, Candidate] = {}
    for candidate in candidates:
        if len(found) == count:
            break
        found.setdefault(json_bytes(candidate.data), candidate)
    return list(found.values())
