"""What the loop needs from whoever plays the matches."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from numpy.typing import NDArray

_Genome_contra = TypeVar("_Genome_contra", contravariant=True)


class Judge(Protocol[_Genome_contra]):
    @property
    def statistics(self) -> Sequence[str]:
        """The names of what is counted in a trial."""

    @property
    def repeatable(self) -> bool:
        """Whether the same genomes and seeds always give the same statistics."""

    def judge(self, genomes: Sequence[_Genome_contra], seeds: Sequence[int]) -> Mapping[str, NDArray[Any]]:
        """Every genome plays every seed. Each statistic is an array of numbers, indexed [genome, trial]."""
