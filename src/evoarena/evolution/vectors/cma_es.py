"""CMA-ES, from the cmaes library."""

from collections.abc import Sequence

import numpy as np

from evoarena.evolution.vectors.genes import Chromosome, clipped
from evoarena.evolution.vectors.replayed import ReplayedSearch
from evoarena.evolution.vectors.search import Means

# A sample out of bounds is clipped at once. With dozens of genes and some near a bound, nearly every
# sample is out, so the library's 100 further draws would cost much time and seldom help.
_REDRAWS = 0


class CmaEs(ReplayedSearch):
    """Draws each generation from a Gaussian, which it moves and reshapes towards the better half."""

    library = "cmaes"

    def favourites(self) -> Sequence[Chromosome]:
        """The Gaussian's mean. It has never played, but it averages out the luck of all that have."""
        return (clipped(self._cma.mean),)

    def _set_up(self, seed: int) -> list[Chromosome]:
        settings, length = self._settings, len(self._start)
        self._cma = self._module("cmaes").CMA(
            mean=np.array(self._start if settings.start == "defaults" else [0.5] * length),
            sigma=settings.spread,
            bounds=np.array([[0.0, 1.0]] * length),
            n_max_resampling=_REDRAWS,
            seed=seed,
            population_size=settings.population,
        )
        return self._samples()

    def _step(self, means: Means) -> list[Chromosome]:
        costs = [-objectives[0] for objectives in means]
        self._cma.tell(list(zip(np.array(self._population), costs, strict=True)))
        return self._samples()

    def _samples(self) -> list[Chromosome]:
        return [clipped(self._cma.ask()) for _ in range(self._settings.population)]
