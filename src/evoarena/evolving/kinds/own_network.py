"""Experiments that evolve a network for a user's own game."""

import re
from typing import Any, Self

from pydantic import Field, model_validator

from evoarena.evolving.finalists import RunResult
from evoarena.evolving.kinds.base import Traits
from evoarena.evolving.kinds.dodger import idle_in_networks, link_traits
from evoarena.evolving.kinds.own import GameSettings, JudgeSource, Names, OwnExperiment
from evoarena.pages.document import Section
from evoarena.search.optimisers import (
    NeatSettings,
    NetworkShape,
    Optimiser,
    network_optimiser,
)
from evoarena.search.own_game import OwnBot, OwnNetwork
from evoarena.search.own_game.bots import BIAS


class NetworkGame(GameSettings):
    inputs: Names = Field(default=[], max_length=1000, description="Name the network's inputs.")
    outputs: Names = Field(default=[], max_length=100, description="Name its outputs, which lie in 0 to 1.")

    @model_validator(mode="after")
    def _refuse_taken_names(self) -> Self:
        for name in self.inputs + self.outputs:
            if re.fullmatch(rf"{BIAS}|h\d+", name) or (name in self.inputs and name in self.outputs):
                raise ValueError(f"another neuron is called '{name}'. Rename that input or output.")
        return self


class OwnNetworkExperiment(OwnExperiment):
    preset = "own-network"
    size_unit = "links"

    game: NetworkGame = NetworkGame()
    search: NeatSettings = NeatSettings()

    def idle_keys(self) -> dict[str, str]:
        return idle_in_networks("search", self.search)

    def optimiser(self, assets: JudgeSource) -> Optimiser[Any]:
        return network_optimiser(self._shape, self.search, self.seed)

    def bot_of(self, genome: Any) -> OwnBot:
        return OwnNetwork(genome)

    def bot_from(self, assets: JudgeSource, data: Any, name: str) -> OwnBot:
        return self.bot_of(self._shape.network_from(data))

    def traits(self, data: Any) -> Traits:
        return link_traits(data)

    def sections(
        self, assets: JudgeSource, best: Any, run: RunResult | None, search: Section
    ) -> list[Section]:
        from evoarena.pages.plots.brains import of_network  # Matplotlib is slow to import

        return [Section("What evolved", plots=[of_network(best.network)], code=best.text), search]

    @property
    def _shape(self) -> NetworkShape:
        return NetworkShape((*self.listed("inputs"), BIAS), tuple(self.listed("outputs")))
