"""Putting a record back as it was."""

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Array, Record, Word, as_numpy, fill

Changes = tuple[NDArray[np.intp], NDArray[np.uint64]]  # the places of some words, and their values


class Snapshot(Record):
    """Some memory, and those of its words that were not zero. They are few in a match that has not begun."""

    memory: Array[Word]
    places: Array[int]
    values: Array[Word]


def take_snapshot(snapshot: Snapshot, memory: NDArray[np.uint64]) -> None:
    """Note the memory as it is. What its pointers point at must outlive the snapshot."""
    (places,) = (memory != 0).nonzero()
    fill(snapshot, memory=memory, places=places, values=memory[places])


def changes_since(snapshot: Snapshot) -> Changes:
    """How the memory differs from the snapshot. No kernel sets a pointer, so no address is among them."""
    memory, noted = as_numpy(snapshot.memory), as_numpy(snapshot.places)
    differs = memory != 0
    differs[noted] = memory[noted] != as_numpy(snapshot.values)
    (places,) = differs.nonzero()
    return places, memory[places]


def restore_with(snapshot: Snapshot, changes: Changes) -> None:
    """Put the memory back, and then make the changes."""
    memory, (places, values) = as_numpy(snapshot.memory), changes
    memory.fill(0)
    memory[as_numpy(snapshot.places)] = as_numpy(snapshot.values)
    memory[places] = values


@kernel
def restore(snapshot: Snapshot) -> None:
    memory, places, values = snapshot.memory, snapshot.places, snapshot.values
    for index in range(len(memory)):
        memory[index] = 0
    for index in range(len(places)):
        memory[places[index]] = values[index]
