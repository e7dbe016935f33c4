"""Route variants: the arbitrary choices behind a graph, any of which can favour one side of a map."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.vectors import ZERO, Vec

_MOST_TIE_BREAK_MS = 3  # on a link: enough to settle a tie between ways, and too little to cause a detour
_EVEN_STRIDE = np.array([0.7548776662, 0.5698402910])  # its multiples cover a square evenly (the R2 sequence)


@dataclass(frozen=True)
class Variant:
    """One way to make those choices. Number 0 follows the map's own axes and order, whatever the seed."""

    number: int = 0
    seed: int = 0
    shifts_grid: bool = True

    @property
    def grid_shift(self) -> Vec:
        """How far the columns in which nodes lie are moved, in columns."""
        if not (self.number and self.shifts_grid):
            return ZERO
        start = np.random.default_rng(self.seed).random(2)
        x, y = ((start + self.number * _EVEN_STRIDE) % 1).tolist()
        return Vec(x, y, 0.0)

    @property
    def first_bearing(self) -> float:
        """The direction in which moves are tried first, in turns from east."""
        return self.number // 2 % 4 / 4

    @property
    def is_left_handed(self) -> bool:
        """Whether left and right change places wherever one of them must come first."""
        return self.number % 2 == 1

    def spawn_order(self, count: int) -> NDArray[np.int32]:
        """The order in which exploring sets out from so many spawn points."""
        return np.asarray(self._rng().permutation(count) if self.number else np.arange(count), np.int32)

    def tie_breaks(self, count: int) -> NDArray[np.int32]:
        """Milliseconds to add to the costs of so many links, since many ways on a grid are equally long."""
        return self._rng().integers(0, _MOST_TIE_BREAK_MS + 1 if self.number else 1, count, np.int32)

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.number])


PLAIN = Variant()
