"""Putting a record back as it was, from compiled code."""

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Array, Record, Word, fill


class Snapshot(Record):
    """Some memory, and those of its words that were not zero. They are few in a match that has not begun."""

    memory: Array[Word]
    places: Array[int]
    values: Array[Word]


def take_snapshot(snapshot: Snapshot, memory: NDArray[np.uint64]) -> None:
    """Note the memory as it is. What its pointers point at must outlive the snapshot."""
    (places,) = (memory != 0).nonzero()
    fill(snapshot, memory=memory, places=places, values=memory[places])


@kernel
def restore(snapshot: Snapshot) -> None:
    memory, places, values = snapshot.memory, snapshot.places, snapshot.values
    for index in range(len(memory)):
        memory[index] = 0
    for index in range(len(places)):
        memory[places[index]] = values[index]
