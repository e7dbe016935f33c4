"""Choosing a run's finalists from its candidates, by fresh matches."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Generic, TypeVar

from evoarena.search.loop.shortlist import merit
from evoarena.search.loop.trials import CanonicalGenome, Trials
from evoarena.search.optimisers.optimiser import Genome

_Entry = TypeVar("_Entry")

# Plays entrants in a round, which decides the seeds, for some matches each.
Play = Callable[[Sequence[CanonicalGenome[Genome]], int, int], Trials]


@dataclass
class Contender(Generic[Genome]):
    entrant: CanonicalGenome[Genome]
    born: int
    scores: list[float] = field(default_factory=list)  # in all its fresh matches so far

    def record(self) -> dict[str, Any]:
        fitness = fmean(self.scores) if self.scores else None
        return {"genome": self.entrant.data, "matches": len(self.scores), "fitness": fitness}


def rounds_for(contenders: int) -> int:
    """How many halvings leave one."""
    return (contenders - 1).bit_length()


def winner_by_halving(
    entries: Sequence[_Entry], ranked: Callable[[list[_Entry], int], list[_Entry]]
) -> _Entry:
    """Successive halving. `ranked` plays the round of that number, and gives its entries the best first."""
    left = list(entries)
    for number in range(rounds_for(len(left))):
        left = ranked(left, number)[: (len(left) + 1) // 2]
    return left[0]


def best_first(contenders: Sequence[Contender[Genome]], parsimony: float) -> list[Contender[Genome]]:
    def merit_of(one: Contender[Genome]) -> tuple[float, int]:
        return merit(fmean(one.scores) if one.scores else -math.inf, one.entrant.size, parsimony)

    return sorted(contenders, key=merit_of, reverse=True)


def last_standing(
    contenders: Sequence[Contender[Genome]], play: Play[Genome], matches: int, parsimony: float
) -> Contender[Genome]:
    """The winner of successive halving: each round drops the worse half, by all fresh matches so far."""

    def ranked(left: list[Contender[Genome]], number: int) -> list[Contender[Genome]]:
        _play_round(left, play, number, matches * 2**number)
        return best_first(left, parsimony)

    return winner_by_halving(contenders, ranked)


def pareto_front(
    contenders: Sequence[Contender[Genome]], play: Play[Genome], matches: int
) -> list[Contender[Genome]]:
    """The contenders that no other equals in every objective and beats in one.

    Any of them may lie on the front, so all play alike, and in all as many matches as halving would take.
    """
    if len(contenders) == 1:
        return list(contenders)
    points = _play_round(contenders, play, 0, matches * rounds_for(len(contenders))).mean_objectives()
    return [
        contender
        for contender, point in zip(contenders, points, strict=True)
        if not any(_dominates(other, point) for other in points)
    ]


def _dominates(one: list[float], other: list[float]) -> bool:
    return one != other and all(a >= b for a, b in zip(one, other, strict=True))


def _play_round(
    contenders: Sequence[Contender[Genome]], play: Play[Genome], number: int, matches: int
) -> Trials:
    trials = play([contender.entrant for contender in contenders], number, matches)
    for contender, scores in zip(contenders, trials.scores.tolist(), strict=True):
        contender.scores += scores
    return trials
