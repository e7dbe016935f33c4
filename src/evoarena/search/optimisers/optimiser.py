"""What every optimiser offers, and where it gets its randomness."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError

Genome = TypeVar("Genome")

# Indexed [genome, trial, objective]. Higher is better.
Scores = NDArray[np.float64]


class RebuildError(InputError):
    """An optimiser that is restored by telling it its scores again has not come to where it was."""


class Optimiser(Protocol[Genome]):
    """Ask for a generation, score it, tell the scores, and repeat.

    Plain data, below, is whatever comes back from JSON unchanged.
    """

    @property
    def learns(self) -> bool:
        """Whether a generation builds on those before it, so that the last is likely to be the best."""

    @property
    def parsimony(self) -> float:
        """The fitness that each unit of a genome's size costs."""

    def ask(self) -> Sequence[Genome]:
        """The present generation. It stays the same until `tell`."""

    def tell(self, scores: Scores) -> None:
        """Take the scores of the present generation, in the order of `ask`, and move on to the next."""

    def state(self) -> Any:
        """Plain data from which an optimiser with the same settings and seed can carry on exactly."""

    def restore(self, state: Any) -> None: ...

    def carry_over(self, state: Any, best_first: Sequence[Genome]) -> None:
        """Restore the state without any score in it, as those to come cannot be compared with them.

        `best_first` is the generation last told, for an optimiser that can only begin again from there.
        """

    def favourites(self) -> Sequence[Genome]:
        """Genomes that it has more reason to trust than one generation's scores give, the best first."""

    def encode(self, genome: Genome) -> Any:
        """The genome as plain data."""

    def decode(self, data: Any) -> Genome: ...

    def size(self, genome: Genome) -> int:
        """How much there is to read in a genome. Of two that are equally fit, the smaller is better."""

    def cuts(self, genome: Genome) -> Iterable[Genome]:
        """Plainer genomes to try in place of a champion. Cutting again and again must come to an end."""


@runtime_checkable
class Speciating(Protocol):
    @property
    def species_sizes(self) -> Mapping[int, int]:
        """The size of each species in the generation last told, by its number."""


def species_in(optimiser: object) -> Mapping[int, int]:
    """The sizes of an optimiser's species. Empty for one that forms none."""
    return optimiser.species_sizes if isinstance(optimiser, Speciating) else {}


def check_scores(scores: Scores, genomes: int, objectives: int = 1) -> None:
    if scores.ndim != 3 or scores.shape[::2] != (genomes, objectives):
        raise ValueError(f"Scores need the shape ({genomes}, trials, {objectives}), not {scores.shape}.")


def generator_for(seed: int, generation: int) -> Random:
    """The random generator of a generation. Each has its own, so that none has to be saved."""
    return Random(int.from_bytes(hashlib.sha256(f"breeding {seed} {generation}".encode()).digest()))
