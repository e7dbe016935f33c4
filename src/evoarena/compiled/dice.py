"""Random numbers as a hash of a seed and a counter.

Every product stays below 2**63, so Python's integers and the machine's agree.
"""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Record

_LOW_32 = 0xFFFFFFFF


class Dice(Record):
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
def seed_dice(dice: Dice, seed: int, stream: int) -> None:
    """Streams of one seed are independent, so that nobody's rolls shift anybody else's."""
    dice.salt = scramble((seed >> 32) + scramble(stream + 1))
    dice.key = scramble((seed & _LOW_32) + dice.salt)
    dice.rolls = 0


@kernel
def uniform(dice: Dice) -> float:
    """At least 0 and below 1."""
    dice.rolls += 1
    return scramble(scramble(dice.rolls + dice.salt) ^ dice.key) * (1 / (_LOW_32 + 1))


@kernel
def either_way(dice: Dice) -> float:
    """Uniform between -1 and 1."""
    return 2.0 * uniform(dice) - 1.0


@kernel
def below(dice: Dice, count: int) -> int:
    return int(uniform(dice) * count)
