"""Experiments that evolve a tree for a user's own game."""

from functools import cached_property
from typing import Any

from pydantic import Field, field_validator

from evoarena.common.errors import InputError
from evoarena.evolving.kinds.base import Traits
from evoarena.evolving.kinds.own import GameSettings, JudgeSource, OwnExperiment
from evoarena.evolving.kinds.tree import idle_in_trees, word_traits
from evoarena.search.optimisers import (
    Optimiser,
    SearchSettings,
    tree_optimiser,
)
from evoarena.search.own_game import Language, OwnBot, OwnTree
from evoarena.search.own_game.language import refuse_unusable
from evoarena.trees import TreeLanguage, parse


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
    size_unit = "nodes"

    game: TreeGame = TreeGame()
    search: SearchSettings = SearchSettings()

    def idle_keys(self) -> dict[str, str]:
        return idle_in_trees(self.search)

    def optimiser(self, assets: JudgeSource) -> Optimiser[Any]:
        """The search for trees. Here `start_from` holds the trees themselves, not the names of bots."""
        start = [parse(text, self._language, "search.start_from") for text in self.search.start_from]
        return tree_optimiser(self._language, self.search, self.seed, start=start)

    def check(self, assets: JudgeSource) -> None:
        try:
            refuse_unusable(self._language)
        except InputError as error:
            raise InputError(f"{assets.source}: game.language: {error}") from None
        super().check(assets)

    def bot_of(self, genome: Any) -> OwnBot:
        return OwnTree(genome, self._language)

    def bot_from(self, assets: JudgeSource, data: Any, name: str) -> OwnBot:
        return self.bot_of(parse(data, self._language, "a stored tree"))

    def traits(self, data: Any) -> Traits:
        return word_traits(data)

    @cached_property
    def _language(self) -> TreeLanguage:
        return Language(*self.listed("language")).declared
