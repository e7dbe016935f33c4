"""Experiments that evolve some parameters for a user's own game."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import Field, field_validator

from evoarena.common.errors import comma_hint
from evoarena.evolving.kinds.base import OneObjectiveSettings
from evoarena.evolving.kinds.own import GameSettings, JudgeSource, OwnExperiment, distinct_names
from evoarena.search.optimisers import (
    Optimiser,
    vector_optimiser,
)
from evoarena.search.own_game import OwnBot, OwnParameters
from evoarena.search.own_game.language import NAME

_NUMBER = r"[-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:e[-+]?\d\d?)?"
_PARAMETER = re.compile(rf"(?ai)({NAME}) *: *({_NUMBER}) +to +({_NUMBER})(?:,? +from +({_NUMBER}))?")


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
        distinct_names([_range_in(text).name for text in texts])
        return texts


class OwnParameterExperiment(OwnExperiment):
    preset = "own-parameters"

    game: ParameterGame = ParameterGame()
    search: OneObjectiveSettings = OneObjectiveSettings()

    def idle_keys(self) -> dict[str, str]:
        return self.search.idle_keys()

    def optimiser(self, assets: JudgeSource) -> Optimiser[Any]:
        start = tuple((one.start - one.low) / (one.high - one.low) for one in self._ranges)
        return vector_optimiser(self.search, self.seed, start)

    def bot_of(self, genome: Any) -> OwnBot:
        pairs = zip(self._ranges, genome, strict=True)
        return OwnParameters(tuple((one.name, one.low + gene * (one.high - one.low)) for one, gene in pairs))

    @cached_property
    def _ranges(self) -> list[_Range]:
        return list(map(_range_in, self.listed("parameters")))
