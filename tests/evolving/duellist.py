"""Experiments that tune one set of `native`'s parameters, for any mode and several maps."""

from typing import Any

from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import OneObjectiveSettings
from evoarena.evolving.kinds.fixtures import FixtureContest
from evoarena.search.optimisers import Chromosome, Optimiser, vector_optimiser
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import DEFAULT_GENES, NativeBrain, parameters_from


class Duellist(FixtureContest):
    preset = "duellist"
    preset_text = 'brain = "duellist"\nmap = "duel"\nfitness = "frags - deaths"'

    search: OneObjectiveSettings = OneObjectiveSettings()

    def optimiser(self, assets: Assets) -> Optimiser[Any]:
        return vector_optimiser(self.search, self.seed, DEFAULT_GENES)

    def bot_of(self, genome: Chromosome) -> Bot:
        return Bot("candidate", NativeBrain((parameters_from(genome),)))
