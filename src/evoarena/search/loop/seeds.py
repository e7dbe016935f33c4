"""The seeds of a run's matches."""

import hashlib
import struct
from array import array
from enum import IntEnum

MAX_SEED = 2**63 - 1  # the largest integer that TOML and compiled code hold

_HASHED_BITS = 60  # of a match's seed, below those of its purpose


class Purpose(IntEnum):
    """What a seed is for. It is the seed's two top bits, so no seed serves two purposes in any runs."""

    PLAYING = 0  # outside any run
    TRAINING = 1
    CHOOSING = 2
    TESTING = 3


def seeds_for(run_seed: int, purpose: Purpose, index: int, count: int) -> list[int]:
    """`count` seeds below 2**62 for the generation or round `index`. A longer list starts alike."""
    return packed_seeds(run_seed, purpose, index, count).tolist()


def packed_seeds(run_seed: int, purpose: Purpose, index: int, count: int) -> "array[int]":
    """The same in eight bytes each, for a million of them."""
    stream = hashlib.shake_128(f"matches {run_seed} {purpose.value} {index}".encode()).digest(8 * count)
    words = (word for (word,) in struct.iter_unpack(">Q", stream))
    return array("q", (purpose << _HASHED_BITS | word >> (64 - _HASHED_BITS) for word in words))
