"""Experiments that tune the decisions of OpenArena's own bot, in the real game."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from evoarena.api.kinds.arena import Contest
from evoarena.api.kinds.base import Traits
from evoarena.api.kinds.cast import Cast
from evoarena.bots.bot import Bot
from evoarena.bots.game_bot import NAME_PATTERN, UNTUNED_GENES, tuned
from evoarena.common.settings import Settings
from evoarena.evolution import Chromosome, Optimiser, VectorSettings, vector_optimiser
from evoarena.experiments import Judges
from evoarena.judges import FixtureJudge, Referee, SideMatchSettings
from evoarena.judges.real import UNCOUNTED, UNWATCHED
from evoarena.match.statistics import STATISTICS
from evoarena.rules import Rules
from evoarena.workers import Workers


class GameBotMatchSettings(SideMatchSettings):
    game: Literal["openarena"] = Field(
        default="openarena", description="Only the game can play its own bots."
    )


class GameBotSearchSettings(VectorSettings):
    method: Literal["ga", "random", "cmaes", "plugin"] = Field(
        default="ga", description="A genetic algorithm, random search as a control, CMA-ES, or a plugin's."
    )


class CharacterSettings(Settings):
    name: str = Field(default="Evolved", pattern=NAME_PATTERN, description="What to type after addbot.")
    level: int = Field(default=4, ge=1, le=5, description="The game's skill at which it is tuned.")


class GameBotExperiment(Contest):
    preset = "openarena-bot"
    statistics = {name: meaning for name, meaning in STATISTICS.items() if name not in UNCOUNTED + UNWATCHED}  # noqa: RUF012

    match: GameBotMatchSettings = GameBotMatchSettings()
    search: GameBotSearchSettings = GameBotSearchSettings()
    character: CharacterSettings = CharacterSettings()

    def map_names(self) -> dict[str, list[str]]:
        return super().map_names() | {"match.more_maps": self.match.more_maps}

    def idle_keys(self) -> dict[str, str]:
        return self.search.idle_keys() | {"search.objectives": 'brain = "native"'}

    @property
    def sides(self) -> int:
        return self.match.opponents + 1

    @property
    def tests(self) -> list[tuple[str, str]]:
        return [(name, self.match.opponent) for name in (self.map, *self.match.more_maps)]

    def optimiser(self, cast: Cast) -> Optimiser[Any]:
        return vector_optimiser(self.search, self.seed, UNTUNED_GENES)

    def judges(self, cast: Cast, workers: Workers) -> Judges[Chromosome]:
        (opponent,), referee = (
            cast.bots["match.opponent"],
            Referee(self.match, self.skill, self.host(cast, watch=False)),
        )
        fixtures = [(stage, opponent) for stage in cast.stages("map", "match.more_maps")]
        return Judges.only(FixtureJudge(referee, fixtures, workers, self._bot_of, tuple(self.counted)))

    def bot_from(self, data: Any, name: str, rules: Rules, map_name: str) -> Bot:
        return self._bot_of(tuple(data), name)

    def traits(self, data: Any) -> Traits:
        return dict(enumerate(data))

    def matches_for(self, generation: Sequence[Any]) -> int:
        return len(generation) * self.match.trials

    def _bot_of(self, genes: Chromosome, name: str = "candidate") -> Bot:
        return Bot(name, tuned(genes, self.character.name, self.character.level))
