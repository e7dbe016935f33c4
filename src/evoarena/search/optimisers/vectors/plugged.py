"""An optimiser that a user's module has added."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from evoarena.common.errors import InputError
from evoarena.common.plugins import Additions
from evoarena.search.optimisers.vectors.genes import Chromosome, clipped
from evoarena.search.optimisers.vectors.replayed import ReplayedSearch
from evoarena.search.optimisers.vectors.search import Means


class AskAndTell(Protocol):
    def ask(self) -> Sequence[Sequence[float]]: ...

    def tell(self, fitness: list[float], /) -> None: ...


# Each is made from a start, a population and a seed.
OWN_OPTIMISERS = Additions[Callable[[list[float], int, int], AskAndTell]]("optimiser")


class PluggedSearch(ReplayedSearch):
    """Runs a plugin's optimiser, which need save nothing if all its randomness comes from the seed."""

    library = "the plugin"

    def carry_over(self, state: Any, best_first: Sequence[Chromosome]) -> None:
        """Make it anew, with the best as its start, since nobody knows which scores it keeps."""
        self._begin_again(state, best_first[:1])

    def _set_up(self, seed: int) -> list[Chromosome]:
        make = OWN_OPTIMISERS[self._settings.optimiser]
        start = self._forebears[0] if self._forebears else self._start
        self._theirs = make(list(start), self._settings.population, seed)
        return self._asked()

    def _step(self, means: Means) -> list[Chromosome]:
        self._theirs.tell([objectives[0] for objectives in means])
        return self._asked()

    def _asked(self) -> list[Chromosome]:
        genomes, (count, length) = list(self._theirs.ask()), (self._settings.population, len(self._start))
        if [np.shape(genome) for genome in genomes] != [(length,)] * count or np.isnan(genomes).any():
            raise InputError(
                f"The optimiser '{self._settings.optimiser}' must give {count} lists of {length} numbers "
                "from ask(), and no NaN."
            )
        return list(map(clipped, genomes))
