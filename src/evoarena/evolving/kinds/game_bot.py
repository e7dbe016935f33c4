"""Experiments that tune the decisions of OpenArena's own bot, in the real game."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from evoarena.common.settings import Settings
from evoarena.evolving.judges import FixtureJudge, Referee, SideMatchSettings
from evoarena.evolving.judges.real import UNCOUNTED, UNWATCHED
from evoarena.evolving.kinds.arena import Contest
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import Traits
from evoarena.search.loop import Judges
from evoarena.search.optimisers import Chromosome, Optimiser, VectorSettings, vector_optimiser
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.game_bot import NAME_PATTERN, UNTUNED_GENES, tuned
from evoarena.sim.match.statistics import STATISTICS
from evoarena.sim.rules import Rules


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

    def optimiser(self, assets: Assets) -> Optimiser[Any]:
        return vector_optimiser(self.search, self.seed, UNTUNED_GENES)

    def judges(self, assets: Assets, workers: Workers) -> Judges[Chromosome]:
        (opponent,), referee = (
            assets.bots["match.opponent"],
            Referee(self.match, self.skill, self.host(assets, watch=False)),
        )
        fixtures = [(baked_map, opponent) for baked_map in assets.baked_maps("map", "match.more_maps")]
        return Judges.only(FixtureJudge(referee, fixtures, workers, self._bot_of, tuple(self.counted)))

    def bot_from(self, data: Any, name: str, rules: Rules, map_name: str) -> Bot:
        return self._bot_of(tuple(data), name)

    def traits(self, data: Any) -> Traits:
        return dict(enumerate(data))

    def matches_for(self, generation: Sequence[Any]) -> int:
        return len(generation) * self.match.trials

    def _bot_of(self, genes: Chromosome, name: str = "candidate") -> Bot:
        return Bot(name, tuned(genes, self.character.name, self.character.level))
