"""CMA-ES, from the cmaes library."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from evoarena.search.optimisers.vectors.genes import Chromosome, clipped
from evoarena.search.optimisers.vectors.replayed import ReplayedSearch
from evoarena.search.optimisers.vectors.search import Means

# The Gaussian may reach this far beyond a gene's range, and a sample there plays as the bound. If it were
# told the clipped samples, each generation would push it away from the bounds, where best values often lie.
_MARGIN = 0.5

# With dozens of genes, the library's 100 further draws for a sample beyond the margin would seldom help.
_REDRAWS = 0


class CmaEs(ReplayedSearch):
    """Draws each generation from a Gaussian, which it moves and reshapes towards the better half."""

    library = "cmaes"

    def favourites(self) -> Sequence[Chromosome]:
        """The Gaussian's mean. It has never played, but it averages out the luck of all that have."""
        return (clipped(self._cma.mean),)

    def _set_up(self, seed: int) -> list[Chromosome]:
        settings, length = self._settings, len(self._start)
        mean = np.array(self._start if settings.start == "defaults" else [0.5] * length)
        if self._forebears:
            mean = np.mean(self._forebears[: len(self._forebears) // 2], axis=0)
        self._cma = self._module("cmaes").CMA(
            mean=mean,
            sigma=settings.spread,
            bounds=np.array([[-_MARGIN, 1 + _MARGIN]] * length),
            n_max_resampling=_REDRAWS,
            seed=seed,
            population_size=settings.population,
        )
        return self._step([])

    def _step(self, means: Means) -> list[Chromosome]:
        """The next generation, on one thread: large matrices round by how their work is shared."""
        with threadpool_limits(1, "blas"):
            if means:
                self._cma.tell(
                    [(x, -objectives[0]) for x, objectives in zip(self._samples, means, strict=True)]
                )
            self._samples: list[np.ndarray] = [self._cma.ask() for _ in range(self._settings.population)]
        return list(map(clipped, self._samples))
