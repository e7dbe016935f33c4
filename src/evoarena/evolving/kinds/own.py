"""Experiments in a user's own game, which evolve a tree, a network or some parameters."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from evoarena import trees
from evoarena.common.errors import InputError, comma_hint
from evoarena.common.settings import Settings
from evoarena.evolving.judges.settings import TrialSettings
from evoarena.evolving.kinds.base import Experiment, Traits
from evoarena.evolving.kinds.dodger import idle_in, link_traits
from evoarena.evolving.kinds.tree import idle_in_trees, word_traits
from evoarena.search.optimisers import (
    NeatSettings,
    NetworkShape,
    Optimiser,
    SearchSettings,
    VectorSettings,
    network_optimiser,
    tree_optimiser,
    vector_optimiser,
)
from evoarena.search.own_game import Language, OwnBot, OwnNetwork, OwnParameters, OwnTree
from evoarena.search.own_game.bots import BIAS
from evoarena.search.own_game.language import refuse_unusable
from evoarena.search.store.records import json_bytes
from evoarena.trees import parse

_NAME = r"[A-Za-z]\w{0,63}"
_NUMBER = r"[-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:e[-+]?\d\d?)?"
_PARAMETER = re.compile(rf"(?ai)({_NAME}) *: *({_NUMBER}) +to +({_NUMBER})(?:,? +from +({_NUMBER}))?")


def _distinct_names(names: list[str]) -> list[str]:
    for name in names:
        if not re.fullmatch(_NAME, name, re.ASCII):
            raise ValueError(f"{name!r:.80} is no name. Begin with a letter, and use only a-z, 0-9 and _.")
    if len({name.lower() for name in names}) < len(names):
        raise ValueError("a name stands twice. Keep one.")
    return names


_Names = Annotated[list[str], AfterValidator(_distinct_names)]


class OwnTrials(TrialSettings):
    trials: int = Field(default=1, ge=1, le=10_000, description="Seeds for each genome in each generation.")


class GameSettings(Settings):
    command: list[str] = Field(
        default=[], max_length=256, description="The program that judges, and its arguments."
    )
    statistics: _Names = Field(
        default=["score"], min_length=1, max_length=64, description="The numbers in each of its answers."
    )
    timeout: float = Field(default=60, gt=0, le=1e6, description="Seconds that it may take for an answer.")
    repeatable: bool = Field(
        default=False, description="Whether a bot and a seed always give the same. Twins then play only once."
    )


class OwnExperiment(Experiment):
    match: OwnTrials = OwnTrials()
    game: GameSettings = GameSettings()

    @property
    def counted(self) -> dict[str, str]:
        return dict.fromkeys(self.game.statistics, "as the judge answers")

    @property
    def tests(self) -> list[tuple[str, str]]:
        return [("", "the judge")]

    @property
    def par(self) -> float:
        return 0.0

    @property
    def trained_against(self) -> str:
        return ""

    def matches_for(self, generation: Sequence[Any]) -> int:
        distinct = set(map(json_bytes, generation)) if self.game.repeatable else generation
        return len(distinct) * self.match.trials

    @abstractmethod
    def optimiser(self) -> Optimiser[Any]: ...

    @abstractmethod
    def bot_of(self, genome: Any) -> OwnBot: ...

    @abstractmethod
    def decode(self, data: Any) -> Any:
        """A stored genome. This needs no optimiser, and so no plugin."""

    def check_declared(self) -> None:
        """Refuse what a new run would silently not use. A stored run is not held to this."""

    def _listed(self, key: str) -> list[str]:
        if not (entries := getattr(self.game, key)):
            raise InputError(f"game.{key} is empty. {type(self.game).model_fields[key].description}")
        return list(entries)


class TreeGame(GameSettings):
    language: list[str] = Field(
        default=[],
        description='List the functions, such as "flee(Enemy, Number) -> Move". The first is a root.',
    )

    @field_validator("language")
    @classmethod
    def _is_a_language(cls, signatures: list[str]) -> list[str]:
        return list(Language(*signatures)) if signatures else []


class OwnTreeExperiment(OwnExperiment):
    preset = "own-tree"

    game: TreeGame = TreeGame()
    search: SearchSettings = SearchSettings()

    def idle_keys(self) -> dict[str, str]:
        return idle_in_trees(self.search)

    def optimiser(self) -> Optimiser[Any]:
        """`start_from` holds the trees themselves."""
        start = [parse(text, self._language, "search.start_from") for text in self.search.start_from]
        return tree_optimiser(self._language, self.search, self.seed, start=start)

    def check_declared(self) -> None:
        refuse_unusable(self._language)

    def bot_of(self, genome: Any) -> OwnBot:
        return OwnTree(genome, self._language)

    def decode(self, data: Any) -> Any:
        return parse(data, self._language, "a stored tree")

    def traits(self, data: Any) -> Traits:
        return word_traits(data)

    @cached_property
    def _language(self) -> trees.TreeLanguage:
        return Language(*self._listed("language")).declared


class NetworkGame(GameSettings):
    inputs: _Names = Field(default=[], max_length=1000, description="Name the network's inputs.")
    outputs: _Names = Field(default=[], max_length=100, description="Name its outputs, which lie in 0 to 1.")

    @model_validator(mode="after")
    def _refuse_taken_names(self) -> Self:
        for name in self.inputs + self.outputs:
            if re.fullmatch(rf"{BIAS}|h\d+", name) or (name in self.inputs and name in self.outputs):
                raise ValueError(f"another neuron is called '{name}'. Rename that input or output.")
        return self


class OwnNetworkExperiment(OwnExperiment):
    preset = "own-network"

    game: NetworkGame = NetworkGame()
    search: NeatSettings = NeatSettings()

    def idle_keys(self) -> dict[str, str]:
        return idle_in("search", self.search)

    def optimiser(self) -> Optimiser[Any]:
        return network_optimiser(self._shape, self.search, self.seed)

    def bot_of(self, genome: Any) -> OwnBot:
        return OwnNetwork(genome)

    def decode(self, data: Any) -> Any:
        return self._shape.network_from(data)

    def traits(self, data: Any) -> Traits:
        return link_traits(data)

    @property
    def _shape(self) -> NetworkShape:
        return NetworkShape((*self._listed("inputs"), BIAS), tuple(self._listed("outputs")))


class _Range(NamedTuple):
    name: str
    low: float
    high: float
    start: float


def _range_in(text: str) -> _Range:
    if not (found := _PARAMETER.fullmatch(text.strip())):
        raise ValueError(f'{text!r:.80} should read like "speed: 0 to 2.5, from 1".{comma_hint(text)}')
    low, high = float(found[2]), float(found[3])
    start = float(found[4] or (low + high) / 2)
    if not (low <= start <= high and low < high):
        raise ValueError(f"{text!r} needs the lower end first, and a start between the two.")
    return _Range(found[1], low, high, start)


class ParameterGame(GameSettings):
    parameters: list[str] = Field(
        default=[], max_length=1000, description='List them, each like "speed: 0 to 2.5, from 1".'
    )

    @field_validator("parameters")
    @classmethod
    def _are_ranges(cls, texts: list[str]) -> list[str]:
        _distinct_names([_range_in(text).name for text in texts])
        return texts


class OwnVectorSettings(VectorSettings):
    method: Literal["ga", "random", "cmaes", "plugin"] = Field(
        default="ga", description="A genetic algorithm, random search as a control, CMA-ES, or a plugin's."
    )


class OwnParameterExperiment(OwnExperiment):
    preset = "own-parameters"

    game: ParameterGame = ParameterGame()
    search: OwnVectorSettings = OwnVectorSettings()

    def idle_keys(self) -> dict[str, str]:
        return self.search.idle_keys() | {"search.objectives": 'brain = "native"'}

    def optimiser(self) -> Optimiser[Any]:
        start = tuple((one.start - one.low) / (one.high - one.low) for one in self._ranges)
        return vector_optimiser(self.search, self.seed, start)

    def bot_of(self, genome: Any) -> OwnBot:
        pairs = zip(self._ranges, genome, strict=True)
        return OwnParameters(tuple((one.name, one.low + gene * (one.high - one.low)) for one, gene in pairs))

    def decode(self, data: Any) -> Any:
        return tuple(data)

    def traits(self, data: Any) -> Traits:
        return dict(enumerate(data))

    @cached_property
    def _ranges(self) -> list[_Range]:
        return list(map(_range_in, self._listed("parameters")))
