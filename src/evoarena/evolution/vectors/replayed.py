"""Resuming an optimiser from a library that cannot save its state as plain data."""

import hashlib
import json
from abc import abstractmethod
from types import ModuleType
from typing import Any

from evoarena.common.errors import InputError
from evoarena.common.extras import optional_module
from evoarena.evolution.optimiser import generator_for
from evoarena.evolution.vectors.genes import Chromosome
from evoarena.evolution.vectors.search import Means, VectorSearch
from evoarena.trees.chance import below


class ReplayedSearch(VectorSearch):
    """Its state is the scores told so far. To restore it, begin again from the seed and tell them again."""

    library: str

    def state(self) -> Any:
        return {"scores": list(self._told), "hashes": list(self._hashes)}

    def restore(self, state: Any) -> None:
        if state == self.state():
            return
        self._begin()
        self._check_against(state["hashes"])
        for means in state["scores"]:
            self._advance(means)
            self._check_against(state["hashes"])

    @abstractmethod
    def _set_up(self, seed: int) -> list[Chromosome]:
        """Make the library's optimiser afresh, and return its first generation."""

    @abstractmethod
    def _step(self, means: Means) -> list[Chromosome]:
        """Tell the library's optimiser the scores, and return its next generation."""

    def _module(self, name: str) -> ModuleType:
        return optional_module(name, f'search.method = "{self._settings.method}"')

    def _begin(self) -> None:
        self._told: list[Means] = []
        self._hashes: list[str] = []
        self._enter(self._set_up(below(generator_for(self._seed, 0), 2**32)))  # NumPy's range of seeds

    def _advance(self, means: Means) -> None:
        self._enter(self._step(means))
        self._told.append(means)

    def _enter(self, population: list[Chromosome]) -> None:
        self._population = population
        self._hashes.append(hashlib.sha256(json.dumps(population).encode()).hexdigest()[:12])

    def _check_against(self, hashes: list[str]) -> None:
        generation = len(self._hashes)
        if self._hashes[-1] != hashes[generation - 1]:
            raise InputError(
                f"This run cannot be resumed here: generation {generation} came out differently when it was "
                f"rebuilt. It was probably made with another version of {self.library} or NumPy, "
                "or on another kind of machine. Resume it as and where it was made, or start a new run."
            )
