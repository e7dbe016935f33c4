"""The keys that every experiment has, and all that the rest of evoarena asks of a kind of experiment."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, Protocol, Self

from pydantic import Field

from evoarena.common.settings import Settings
from evoarena.evolving.finalists import Finalist, RunResult
from evoarena.pages.document import Section, Table
from evoarena.search.loop import ChampionSettings, ChosenGenome, Formula, Judges, RunPlan, StopSettings
from evoarena.search.loop.seeds import MAX_SEED
from evoarena.search.optimisers import NeatSettings, Optimiser, SearchSettings, VectorSettings
from evoarena.search.own_game import JudgeFunction, OwnBot
from evoarena.search.store import Arrays, RunStore
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.engine.rulebook import Mode

PRESETS = Path(__file__).parents[1] / "presets"

# The parts of a genome with the amount of each, by which the distance between two genomes is measured.
Traits = dict[Hashable, float]
GivenJudge = JudgeFunction | Sequence[str] | None  # a user's function, or the words of a command


@dataclass(frozen=True)
class Origin:
    """Where the keys of an experiment were set."""

    source: str  # the preset or file, as the user named it
    folder: Path  # of that file
    changed: frozenset[str]  # the keys that the caller set
    given: frozenset[str]  # those, and the keys in a file of the user's own

    def base_of(self, key: str) -> Path:
        """Where a relative path starts: beside the file that gave it, or here if the caller did."""
        return Path() if key in self.changed else self.folder


class RunAssets(Protocol):
    """What a run needs beside its keys, such as maps. A kind's methods get the assets that it made."""

    @property
    def name(self) -> str:
        """A word for the name of the run's folder."""

    def attachments(self) -> dict[str, bytes]:
        """The assets as the run's store keeps them."""


class TrialSettings(Settings):
    trials: int


class OneObjectiveSettings(VectorSettings):
    """The `[search]` of parameters, for a kind that cannot hand over a Pareto front."""

    method: Literal["ga", "random", "cmaes", "plugin"] = Field(
        default="ga", description="A genetic algorithm, random search as a control, CMA-ES, or a plugin's."
    )

    def idle_keys(self) -> dict[str, str]:
        return super().idle_keys() | {"search.objectives": 'brain = "native"'}


class Experiment(Settings):
    """A kind of experiment. Its fields are the keys of a file. The defaults suit a list of parameters."""

    preset: ClassVar[str]  # what a file extends unless it says otherwise
    preset_text: ClassVar[str] = ""  # that preset as TOML, unless it is a file in `PRESETS`
    champion_file: ClassVar[str]
    scores_wins: ClassVar[bool]  # whether strength is a share of wins; otherwise it is a mean fitness
    size_unit: ClassVar[str] = ""  # what a genome's size counts; empty if all have one size

    version: Literal[1] = Field(default=1, description="Of this file's format.")
    brain: str = Field(description="What evolves. It decides the keys.")
    seed: int = Field(default=1, ge=0, le=MAX_SEED, description="The same seed gives the same run.")
    fitness: str = Field(description="A formula over one match's statistics; higher is better.")
    match: TrialSettings
    search: SearchSettings | VectorSettings | NeatSettings
    stop: StopSettings = StopSettings()
    champion: ChampionSettings = ChampionSettings()

    def plan(self, where: Mapping[str, str]) -> RunPlan:
        """What the search loop is to do. `where` says where each key was set, for errors in formulas."""
        fitness = Formula(self.fitness, self.counted, where["fitness"])
        return RunPlan(self.seed, self.trials, fitness, self.stop, self.champion, self.matches_for)

    @property
    @abstractmethod
    def counted(self) -> dict[str, str]:
        """The statistics that formulas may use, with their meanings."""

    @property
    def mode(self) -> Mode | None:
        """The mode of its matches, or None if it has no fights."""
        return None

    @property
    def population(self) -> int:
        """The size of the largest generation."""
        return self.search.population

    @property
    def trials(self) -> int:
        """How many matches each genome plays in each generation."""
        return self.match.trials

    @property
    def par(self) -> float:
        """The score of a bot that is just as good as the opponent."""
        return 0.0

    @property
    @abstractmethod
    def tested_against(self) -> str:
        """The opponents of the champion's test, in words."""

    @property
    def trained_against(self) -> str:
        """The fixed opponents of training, in words; empty if there are none."""
        return self.tested_against

    def asset_names(self) -> dict[str, list[str]]:
        """The names of the maps, bots and rules that it uses, by the key that gives them."""
        return {}

    def idle_keys(self) -> dict[str, str]:
        """The keys that the other settings leave without effect, each with what it would need."""
        return {}

    # Making a run

    @abstractmethod
    def find_assets(self, origin: Origin, judge: GivenJudge) -> tuple[Self, RunAssets]:
        """Load what the keys name, for a new run. Also gives the settings, which the assets may complete."""

    @abstractmethod
    def stored_assets(self, store: RunStore, judge: GivenJudge) -> RunAssets: ...

    @abstractmethod
    def check(self, assets: Any) -> None:
        """Refuse assets that a new run cannot use."""

    @abstractmethod
    def optimiser(self, assets: Any) -> Optimiser[Any]: ...

    @abstractmethod
    def judges(self, assets: Any, workers: Workers) -> Judges[Any]: ...

    # Genomes. `data` is a genome as the store keeps it.

    def canonical(self, genome: Any) -> Any:
        """The simplest form of a genome that plays the same."""
        return genome

    @abstractmethod
    def bot_from(self, assets: Any, data: Any, name: str) -> Bot | OwnBot:
        """The bot of a stored genome. It must need no optimiser, whose plugin or library may be missing."""

    def traits(self, data: Any) -> Traits:
        return dict(enumerate(data))

    def matches_for(self, generation: Sequence[Any]) -> int:
        """How many matches it takes to judge these stored genomes, which are in canonical form."""
        return len(generation) * self.match.trials

    def is_networks_turn(self, generation: int) -> bool:
        """Whether only a network beside the tree varies in that generation, counted from 1."""
        return False

    # Results

    @abstractmethod
    def finalist(
        self, assets: Any, plan: RunPlan, folder: Path, number: int, tested: ChosenGenome[Any]
    ) -> Finalist:
        """The finalist of this `number`, from 1, with the measures of its test."""

    def baselines(self, assets: Any, seeds: Sequence[int], retested: Any) -> dict[str, Arrays]:
        """How fixed bots do in the champion's test. `retested` is the champion, if play has changed since."""
        return {}

    @abstractmethod
    def save(self, run: RunResult) -> list[Finalist]:
        """Write the run's bots into its folder. Gives the finalists with the files that they got."""

    def archive(self, run: RunResult) -> Path | None:
        """The file to drop into a game, if `save` writes one."""
        return None

    @abstractmethod
    def file_text(self, bot: Any) -> str:
        """The whole of a bot, as text to keep."""

    @abstractmethod
    def contents(self, assets: Any) -> list[str]:
        """What the assets hold, by which runs are told apart: a file can change and keep its name."""

    def test_conditions(self, assets: Any) -> list[Any]:
        """All that decides a test's score beside the bot. Runs are ranked only if these are equal."""
        return self.contents(assets)

    # Words and the report

    def champion_text(self, run: RunResult) -> str:
        """The champion as the command line prints it."""
        return run.champion.text

    @abstractmethod
    def verdict(self, run: RunResult) -> list[str]:
        """Sentences on how strong the champion is."""

    def remarks(self, run: RunResult) -> list[str | Table]:
        """What the command line prints after the verdict."""
        return []

    @abstractmethod
    def facts(self, assets: Any) -> list[str]:
        """Where it was played, for the report's subtitle."""

    @abstractmethod
    def sections(self, assets: Any, best: Any, run: RunResult | None, search: Section) -> list[Section]:
        """The report on the best bot, with `search` in its place. `run` is None until the run ends."""

    def on_repeating(self, run: RunResult | None) -> str:
        """A sentence on what to expect from running it again."""
        return f"The digest should be {run.digest}." if run else ""
