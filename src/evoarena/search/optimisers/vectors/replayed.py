"""Resuming an optimiser from a library that cannot save its state as plain data."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from evoarena.common.extras import optional_module
from evoarena.search.optimisers.optimiser import RebuildError, generator_for
from evoarena.search.optimisers.vectors.genes import Chromosome
from evoarena.search.optimisers.vectors.search import Means, VectorSearch
from evoarena.trees.chance import below


class ReplayedSearch(VectorSearch):
    """A search whose state is the scores told so far. It is restored by telling them again from the seed."""

    library: str
    _forebears: Sequence[Chromosome] = ()  # the generation from which it began again, if any; the best first
    _restarts = 0  # how often it has begun again, so that it never draws the same numbers twice

    def state(self) -> Any:
        forebears = {"forebears": list(map(self.encode, self._forebears)), "restarts": self._restarts}
        return {"scores": list(self._told), "hashes": list(self._hashes)} | (
            forebears if self._restarts else {}
        )

    def restore(self, state: Any) -> None:
        if state == self.state():
            return
        self._forebears = list(map(self.decode, state.get("forebears", [])))
        self._restarts = state.get("restarts", 0)
        self._begin()
        self._check_against(state["hashes"])
        for means in state["scores"]:
            self._advance(means)
            self._check_against(state["hashes"])

    def carry_over(self, state: Any, best_first: Sequence[Chromosome]) -> None:
        """CMA-ES and NSGA-II compare scores only within a generation, so they keep all that they have learnt.

        They cannot be rebuilt if the default genes have changed along with play, and then begin again.
        """
        try:
            self.restore(state)
        except RebuildError:
            self._begin_again(state, best_first)

    def _begin_again(self, state: Any, best_first: Sequence[Chromosome]) -> None:
        self._forebears, self._restarts = best_first, state.get("restarts", 0) + 1
        self._begin()

    @abstractmethod
    def _set_up(self, seed: int) -> list[Chromosome]:
        """Make the library's optimiser afresh, from any forebears, and return its first generation."""

    @abstractmethod
    def _step(self, means: Means) -> list[Chromosome]:
        """Tell the library's optimiser the scores, and return its next generation."""

    def _module(self, name: str) -> ModuleType:
        return optional_module(name, f'search.method = "{self._settings.method}"')

    def _begin(self) -> None:
        self._told: list[Means] = []
        self._hashes: list[str] = []
        seed = below(generator_for(self._seed, -self._restarts), 2**32)  # NumPy's range of seeds
        self._enter(self._set_up(seed))

    def _advance(self, means: Means) -> None:
        self._enter(self._step(means))
        self._told.append(means)

    def _enter(self, population: list[Chromosome]) -> None:
        self._population = population
        self._hashes.append(hashlib.sha256(json.dumps(population).encode()).hexdigest()[:12])

    def _check_against(self, hashes: list[str]) -> None:
        generation = len(self._hashes)
        if self._hashes[-1] != hashes[generation - 1]:
            raise RebuildError(
                f"This run cannot be resumed here: generation {generation} came out differently when it was "
                f"rebuilt. It was probably made with another version of {self.library} or NumPy, "
                "or on another kind of machine. Resume it as and where it was made, or start a new run."
            )
