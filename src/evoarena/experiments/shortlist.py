"""The candidates for champion, drawn from a run's history."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from evoarena.store import Generation
from evoarena.store.records import json_bytes


class Candidate(NamedTuple):
    data: Any  # the canonical form as plain data
    born: int
    merit: tuple[float, int]


def merit(fitness: float, size: int, parsimony: float) -> tuple[float, int]:
    """Higher is better: fitness less the cost of size, and in a tie the smaller."""
    return fitness - parsimony * size, -size


def shortlist(
    history: Iterable[Generation],
    count: int,
    parsimony: float,
    *,
    learns: bool,
    favourites: Sequence[Any] = (),
) -> list[Candidate]:
    """The `count` distinct genomes with the best training results, or all if there are fewer.

    If the optimiser `learns`, half the places go to its last generation, whose real strength would
    otherwise lose to the luckiest results of a long history. Its `favourites`, in canonical form, come first.
    """
    best_ever: list[Candidate] = []
    latest: list[Candidate] = []
    for generation in history:
        latest = _best_first(
            Candidate(data, generation.summary.number, merit(fitness, size, parsimony))
            for data, fitness, size in zip(
                generation.canonical, generation.fitness, generation.sizes, strict=True
            )
        )
        best_ever = _distinct(_best_first(best_ever + latest), count)
    favoured = [candidate for data in favourites for candidate in latest if candidate.data == data]
    reserved = _distinct(favoured + latest, (count + 1) // 2) if learns else []
    return _distinct(reserved + best_ever, count)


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
