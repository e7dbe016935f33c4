"""Random numbers as a hash of a seed and a counter.

Every product stays below 2**63, so Python's integers and the machine's agree.
"""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Record

_LOW_32 = 0xFFFFFFFF


class Rng(Record):
    key: int
    salt: int
    rolls: int


@kernel
def scramble(bits: int) -> int:
    """A one-to-one mix of the low 32 bits."""
    bits &= _LOW_32
    bits = ((bits ^ (bits >> 16)) * 0x21F0AAAD) & _LOW_32
    bits = ((bits ^ (bits >> 15)) * 0x735A2D97) & _LOW_32
    return bits ^ (bits >> 15)


@kernel
def seed_rng(rng: Rng, seed: int, stream: int) -> None:
    """Streams of one seed are independent, so that nobody's rolls shift anybody else's."""
    rng.salt = scramble((seed >> 32) + scramble(stream + 1))
    rng.key = scramble((seed & _LOW_32) + rng.salt)
    rng.rolls = 0


@kernel
def uniform(rng: Rng) -> float:
    """At least 0 and below 1."""
    rng.rolls += 1
    return scramble(scramble(rng.rolls + rng.salt) ^ rng.key) * (1 / (_LOW_32 + 1))


@kernel
def either_way(rng: Rng) -> float:
    """Uniform between -1 and 1."""
    return 2.0 * uniform(rng) - 1.0


@kernel
def below(rng: Rng, count: int) -> int:
    return int(uniform(rng) * count)
