"""The seeds of a run's matches."""

import hashlib
from enum import IntEnum

MAX_SEED = 2**63 - 1

_HASHED_BITS = 60


class Purpose(IntEnum):
    """The two top bits of a seed, so that no seed can serve two purposes, even across runs."""

    PLAYING = 0  # outside any run
    TRAINING = 1
    CHOOSING = 2
    TESTING = 3


def seeds_for(run_seed: int, purpose: Purpose, index: int, count: int) -> list[int]:
    """`count` seeds below 2**62 for the generation or round `index`. More begin with the same ones."""
    stream = hashlib.shake_128(f"matches {run_seed} {purpose.value} {index}".encode()).digest(8 * count)
    words = (int.from_bytes(stream[start : start + 8]) for start in range(0, len(stream), 8))
    return [purpose << _HASHED_BITS | word >> (64 - _HASHED_BITS) for word in words]
