"""What a run tells its caller: progress on the way, and the outcome at the end."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal

from evoarena.search.loop.stopping import StopRule
from evoarena.search.optimisers.optimiser import Genome
from evoarena.search.store import Arrays, Phase, RunStore
from evoarena.search.store.records import array_bytes, json_bytes

PhaseName = Literal["search", "choose", "test"]


@dataclass(frozen=True)
class Progress(Generic[Genome]):
    """A step that has just ended: a generation, a round of choosing, or the test."""

    phase: PhaseName
    generation: int  # how many are done
    total: int
    best_fitness: float  # as the formula gives it, with nothing taken off for size
    mean_fitness: float
    best: Genome  # in canonical form
    best_size: int | None  # in nodes or links; None for parameters
    best_statistics: dict[str, float]  # means over the step's trials
    yardsticks: dict[str, dict[str, float]]  # in the search: the best's means against each


@dataclass(frozen=True)
class ChosenGenome(Generic[Genome]):
    """A genome that fresh matches chose, and how it did in the test."""

    genome: Genome  # in canonical form
    side: str  # its population, if there were several
    born: int  # a generation in which it took part; the last, for a favourite of the optimiser
    fitness: float
    objectives: list[float]  # the plan's, or the fitness alone if it has none
    statistics: Arrays  # each indexed [trial] or [trial, member]
    yardsticks: dict[str, Arrays]  # the same, against each yardstick


@dataclass(frozen=True)
class RunOutcome(Generic[Genome]):
    generations: int
    stopped_by: StopRule
    finalists: list[ChosenGenome[Genome]]  # by their fitness when they were chosen, the best first
    digest: str

    @property
    def champion(self) -> Genome:
        return self.finalists[0].genome


def read_outcome(store: RunStore, decode: Callable[[Any], Genome]) -> RunOutcome[Genome] | None:
    """How the run ended, or None if it has not. `decode` makes a genome from its plain data."""
    search, choose, test = store.phase("search"), store.phase("choose"), store.phase("test")
    if not (search and choose and test):
        return None
    phases = {name: store.phase(f"yardstick {name}") for name in test.result["yardsticks"]}
    finalists = [
        ChosenGenome(
            genome=decode(chosen["genome"]),
            side=chosen["side"],
            born=chosen["born"],
            fitness=test.result["fitness"][row],
            objectives=test.result["objectives"][row],
            statistics=_row_of(test, row),
            yardsticks={name: _row_of(phase, row) for name, phase in phases.items() if phase},
        )
        for row, chosen in enumerate(choose.result["finalists"])
    ]
    return RunOutcome(search.result["generations"], search.result["stopped_by"], finalists, test.digest)


def _row_of(phase: Phase, row: int) -> Arrays:
    return {name: values[row] for name, values in phase.statistics.items()}


def is_final(store: RunStore, total: int | None) -> bool:
    """Whether the run has ended, and resuming it with this total of generations would change nothing."""
    search = store.phase("search")
    if not (search and store.phase("test")):
        return False
    return search.result["stopped_by"] != "generations" or (total or 0) <= store.generations_done()


def chained(digest: str, genomes: list[Any], statistics: Arrays) -> str:
    """The digest of a history, from that of the history before its last step."""
    step = b"\n".join([digest.encode(), json_bytes(genomes), array_bytes(statistics)])
    return hashlib.sha256(step).hexdigest()
