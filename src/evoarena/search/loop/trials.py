"""Judging genomes: their canonical forms, their statistics and their fitness."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from evoarena.search.loop.formula import Formula
from evoarena.search.loop.judge import Judge
from evoarena.search.loop.plan import RunPlan
from evoarena.search.optimisers.optimiser import Genome, Optimiser, Scores
from evoarena.search.store import Arrays
from evoarena.search.store.records import json_bytes


@dataclass(frozen=True)
class CanonicalGenome(Generic[Genome]):
    """A genome in canonical form."""

    genome: Genome
    data: Any  # the genome as plain data
    key: bytes  # the same for equal genomes
    size: int


@dataclass(frozen=True)
class Trials:
    """How entrants did on the same seeds."""

    statistics: Arrays  # each indexed [entrant, trial] or [entrant, trial, member]
    scores: NDArray[np.float64]  # the fitness formula of those, indexed [entrant, trial]
    fitness: list[float]  # each entrant's mean score, exactly rounded so that all machines rank alike
    objectives: Scores  # the plan's, or the fitness alone if it has none

    def mean_objectives(self) -> list[list[float]]:
        return [[fmean(values) for values in entrant.T.tolist()] for entrant in self.objectives]

    def mean_statistics(self, entrant: int) -> dict[str, float]:
        return {name: float(values[entrant].mean()) for name, values in self.statistics.items()}


class CanonicalForms(Generic[Genome]):
    """Puts genomes in canonical form. Many outlive a generation, so it remembers the last one's."""

    def __init__(self, optimiser: Optimiser[Genome], canonical: Callable[[Genome], Genome] | None) -> None:
        self.optimiser = optimiser
        self._canonical = canonical
        self._known: dict[bytes, CanonicalGenome[Genome]] = {}

    def of(self, genome: Genome) -> CanonicalGenome[Genome]:
        return self._entrant(self._canonical(genome) if self._canonical else genome)

    def of_generation(self, genomes: Sequence[Genome], data: Sequence[Any]) -> list[CanonicalGenome[Genome]]:
        keys = [json_bytes(one) for one in data]
        for key, genome in zip(keys, genomes, strict=True):
            if key not in self._known:
                self._known[key] = self.of(genome)
        self._known = {key: self._known[key] for key in keys}
        return [self._known[key] for key in keys]

    def cuts_of(self, entrant: CanonicalGenome[Genome]) -> list[CanonicalGenome[Genome]]:
        forms = map(self.of, self.optimiser.cuts(entrant.genome))
        return [form for form in forms if form.key != entrant.key]

    def stored(self, data: Any) -> CanonicalGenome[Genome]:
        """The genome for stored data, which is in canonical form already."""
        return self._entrant(self.optimiser.decode(data))

    def _entrant(self, genome: Genome) -> CanonicalGenome[Genome]:
        data = self.optimiser.encode(genome)
        return CanonicalGenome(genome, data, json_bytes(data), self.optimiser.size(genome))


def hold_trials(
    judge: Judge[Genome], plan: RunPlan, entrants: Sequence[CanonicalGenome[Genome]], seeds: Sequence[int]
) -> Trials:
    """Play every entrant on every seed. Where twins would get the same results, one plays for all."""
    if judge.repeatable and not judge.together:
        distinct = {entrant.key: entrant for entrant in entrants}
        row_of = {key: row for row, key in enumerate(distinct)}
        rows = [row_of[entrant.key] for entrant in entrants]
        played = _played(judge, distinct.values(), seeds)
        statistics = {name: values[rows] for name, values in played.items()}
    else:
        statistics = _played(judge, entrants, seeds)
    scores = _summed(plan.fitness, statistics)
    objectives = np.stack([_summed(formula, statistics) for formula in plan.objectives] or [scores], axis=-1)
    return Trials(statistics, scores, [fmean(row) for row in scores.tolist()], objectives)


def _summed(formula: Formula, statistics: Arrays) -> NDArray[np.float64]:
    """The formula's score in each trial. That of a team is the sum over its members, in their order."""
    values = formula(statistics)
    return values if values.ndim == 2 else values.cumsum(axis=2)[:, :, -1]


def _played(
    judge: Judge[Genome], entrants: Iterable[CanonicalGenome[Genome]], seeds: Sequence[int]
) -> dict[str, NDArray[np.float64]]:
    genomes = [entrant.genome for entrant in entrants]
    answer = judge.judge(genomes, seeds)
    shape = len(genomes), len(seeds)
    for name in judge.statistics:
        if name not in answer or answer[name].shape[:2] != shape or answer[name].ndim > 3:
            raise ValueError(
                f"The judge must return '{name}' as an array [genome, trial] of shape {shape}, "
                "with or without a third index for the member."
            )
    return {name: answer[name].astype(np.float64) for name in judge.statistics}
