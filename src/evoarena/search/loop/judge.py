"""What the loop needs from whoever plays the matches."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, Self, TypeVar, runtime_checkable

from numpy.typing import NDArray

from evoarena.search.optimisers.optimiser import Genome

_Genome_contra = TypeVar("_Genome_contra", contravariant=True)


class Judge(Protocol[_Genome_contra]):
    @property
    def statistics(self) -> Sequence[str]:
        """The names of what is counted in a trial."""

    @property
    def repeatable(self) -> bool:
        """Whether the same calls always give the same statistics."""

    @property
    def together(self) -> bool:
        """Whether genomes meet in its matches, so that each one's results depend on the others."""

    def judge(self, genomes: Sequence[_Genome_contra], seeds: Sequence[int]) -> Mapping[str, NDArray[Any]]:
        """The statistics of every genome on every seed.

        The statistics are arrays of numbers, all indexed [genome, trial] or all [genome, trial, member].
        """


@runtime_checkable
class Remembering(Protocol):
    """A judge whose calls go on where the last one ended. A resumed search repeats the earlier ones."""

    def forget(self) -> None:
        """Make the next call the first."""


@dataclass(frozen=True)
class Judges(Generic[Genome]):
    """The judge of each phase of a run. Only that of the search may be `Remembering`."""

    search: Judge[Genome]
    choose: Judge[Genome]
    test: Judge[Genome]
    yardsticks: Mapping[str, Judge[Genome]] = field(default_factory=dict)  # for each generation's best
    note_best: Callable[[Genome], None] | None = None  # is told each generation's best, also on resuming
    fingerprint: str = ""  # a hash of the user's function or program, if that judges

    @classmethod
    def only(cls, judge: Judge[Genome], fingerprint: str = "") -> Self:
        return cls(judge, judge, judge, fingerprint=fingerprint)
