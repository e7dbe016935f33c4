"""Random choices built on `Random.random()`, the one method whose results Python promises never to change."""

import math
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


def below(rng: Random, count: int) -> int:
    return int(rng.random() * count)


def pick(rng: Random, items: Sequence[T]) -> T:
    return items[below(rng, len(items))]


def gaussian(rng: Random) -> float:
    """Nearly a standard normal: the sum of twelve uniform draws, which all machines round alike."""
    draw = rng.random
    return math.fsum([draw() for _ in range(12)]) - 6


def in_random_order(rng: Random, items: Iterable[T]) -> Iterator[T]:
    left = list(items)
    while left:
        yield left.pop(below(rng, len(left)))
