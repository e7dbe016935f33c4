"""What a run keeps, and its form as bytes. Genomes, states and results are plain JSON data."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[np.float64]]

_FLOAT = np.dtype("<f8")


class Summary(NamedTuple):
    """A generation in a few numbers."""

    number: int  # the first is 1
    best_fitness: float
    mean_fitness: float
    seconds: float
    digest: str  # of the history up to and including this generation


@dataclass(frozen=True)
class Generation:
    summary: Summary
    genomes: list[Any]  # as the optimiser made them
    canonical: list[Any]  # as they were judged
    sizes: list[int]  # of the canonical forms
    fitness: list[float]  # the mean over the trials
    statistics: Arrays  # each indexed [genome, trial] or [genome, trial, member]
    yardsticks: dict[str, dict[str, float]] = field(
        default_factory=dict
    )  # the best's means against each yardstick
    species: list[int] = field(default_factory=list)  # their sizes, if the optimiser forms any

    @property
    def best(self) -> int:
        return best_of(self.fitness, self.sizes)

    @property
    def has_sizes(self) -> bool:
        """Whether its genomes are trees or networks. Lists of parameters are stored with a size of 0."""
        return any(self.sizes)


def best_of(fitness: Sequence[float], sizes: Sequence[int]) -> int:
    """The number of the fittest; in a tie, of the smallest."""
    return max(range(len(fitness)), key=lambda index: (fitness[index], -sizes[index]))


@dataclass(frozen=True)
class Phase:
    """What a finished phase of a run found."""

    name: str
    result: Any
    statistics: Arrays
    digest: str  # of the history up to and including this phase


def json_bytes(data: Any) -> bytes:
    """Data as JSON, such that equal data gives equal bytes."""
    return json.dumps(data, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


def array_bytes(arrays: Arrays) -> bytes:
    """Arrays as bytes: a line of JSON with their shapes, then their values, in the order of their names."""
    shapes = json_bytes({name: array.shape for name, array in arrays.items()})
    return b"".join([shapes, b"\n", *(arrays[name].astype(_FLOAT).tobytes() for name in sorted(arrays))])


def arrays_from(data: bytes) -> Arrays:
    shapes, _, values = data.partition(b"\n")
    arrays, offset = {}, 0
    for name, shape in json.loads(shapes).items():
        arrays[name] = np.frombuffer(values, _FLOAT, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return arrays
