"""The keys that every experiment has, and what each kind must add to make a run of them."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, Literal

from pydantic import Field

from evoarena.common.settings import Settings
from evoarena.evolving.judges import TrialSettings
from evoarena.search.loop import ChampionSettings, Formula, RunPlan, StopSettings
from evoarena.search.loop.seeds import MAX_SEED
from evoarena.search.optimisers import NeatSettings, SearchSettings, VectorSettings

# What a genome is made of, and how much of each, by which to measure how far two are apart.
Traits = dict[Hashable, float]


class Experiment(Settings):
    preset: ClassVar[str]  # what a file extends unless it says otherwise

    version: Literal[1] = Field(default=1, description="Of this file's format.")
    brain: str = Field(description="What evolves. It decides the keys.")
    seed: int = Field(default=1, ge=0, le=MAX_SEED, description="The same seed gives the same run.")
    fitness: str = Field(description="A formula over one match's statistics; higher is better.")
    match: TrialSettings
    search: SearchSettings | VectorSettings | NeatSettings
    stop: StopSettings = StopSettings()
    champion: ChampionSettings = ChampionSettings()

    def plan(self, where: Mapping[str, str]) -> RunPlan:
        """`where` says for each key where it was set, for the errors in its formulas."""
        fitness = Formula(self.fitness, self.counted, where["fitness"])
        return RunPlan(
            self.seed, self.trials, fitness, self.stop, self.champion, matches_for=self.matches_for
        )

    @property
    def is_real(self) -> bool:
        """Whether it is played in the real game."""
        return False

    @property
    @abstractmethod
    def counted(self) -> dict[str, str]:
        """The statistics that formulas may use, with their meanings."""

    def map_names(self) -> dict[str, list[str]]:
        """By the key that gives them."""
        return {}

    def bot_names(self) -> dict[str, list[str]]:
        return {}

    @property
    def population(self) -> int:
        """Of the largest generation."""
        return self.search.population

    @property
    def trials(self) -> int:
        """Of each genome in each generation."""
        return self.match.trials

    @property
    @abstractmethod
    def tests(self) -> list[tuple[str, str]]:
        """The map and the opponent of each fixture of the test."""

    @property
    @abstractmethod
    def par(self) -> float:
        """The score of a bot that is just as good as the opponent."""

    @property
    def trained_against(self) -> str:
        """The fixed opponents of training; empty if genomes meet each other."""
        return self.tests[0][1]

    def idle_keys(self) -> dict[str, str]:
        """Those that the other settings leave without effect, each with what it would need."""
        return {}

    def is_networks_turn(self, generation: int) -> bool:
        """Whether only the dodger of a tree varies in that generation, counted from 1."""
        return False

    def canonical(self, genome: Any) -> Any:
        """The simplest form that plays the same."""
        return genome

    @abstractmethod
    def traits(self, data: Any) -> Traits:
        """Of a stored genome."""

    @abstractmethod
    def matches_for(self, generation: Sequence[Any]) -> int:
        """How many matches it takes to judge these stored genomes, which are in canonical form."""
