"""Experiments that tune the decisions of OpenArena's own bot, in the real game."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from evoarena.common.ledger import latest, save
from evoarena.common.settings import Settings
from evoarena.evolving.finalists import Finalist, RunResult
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import OneObjectiveSettings
from evoarena.evolving.kinds.contest import strength_section
from evoarena.evolving.kinds.fixtures import FixtureContest, Referee, SideMatchSettings
from evoarena.evolving.kinds.real_game import real_game_for
from evoarena.games.openarena.characters import archive_of
from evoarena.pages.document import Section, Table
from evoarena.search.optimisers import Chromosome, Optimiser, vector_optimiser
from evoarena.sim.bots.bot import Bot, bot_file_text
from evoarena.sim.bots.game_bot import NAME_PATTERN, UNTUNED_GENES, GameBot, tuned
from evoarena.sim.match.playing import Host
from evoarena.sim.match.statistics import STATISTICS

# Statistics that only a spectator could count, and none follows the game's own bots.
_UNWATCHED = ("damage_dealt", "damage_taken", "shots", "stuck_seconds")


class GameBotMatchSettings(SideMatchSettings):
    game: Literal["openarena"] = Field(
        default="openarena", description="Only the game can play its own bots."
    )


class CharacterSettings(Settings):
    name: str = Field(default="Evolved", pattern=NAME_PATTERN, description="What to type after addbot.")
    level: int = Field(default=4, ge=1, le=5, description="The game's skill at which it is tuned.")


class GameBotExperiment(FixtureContest):
    preset = "openarena-bot"
    statistics = {name: meaning for name, meaning in STATISTICS.items() if name not in _UNWATCHED}  # noqa: RUF012

    match: GameBotMatchSettings = GameBotMatchSettings()
    search: OneObjectiveSettings = OneObjectiveSettings()
    character: CharacterSettings = CharacterSettings()

    def idle_keys(self) -> dict[str, str]:
        return self.search.idle_keys()

    def optimiser(self, assets: Assets) -> Optimiser[Any]:
        return vector_optimiser(self.search, self.seed, UNTUNED_GENES)

    def host(self, assets: Assets) -> Host:
        return real_game_for(self.map_names(), self.rules, assets, watch=False)

    def recorded(self, referee: Referee) -> tuple[str, ...]:
        return tuple(self.counted)

    def bot_of(self, genome: Chromosome) -> Bot:
        return Bot("candidate", tuned(genome, self.character.name, self.character.level))

    def save(self, run: RunResult) -> list[Finalist]:
        finalists = super().save(run)
        assert isinstance(run.champion, Bot) and isinstance(run.champion.brain, GameBot)
        save(run.folder / self._archive_name, archive_of(run.champion.brain))
        return finalists

    def archive(self, run: RunResult) -> Path:
        return latest(run.folder / self._archive_name)

    def remarks(self, run: RunResult) -> list[str | Table]:
        return [self._how_to_add(run)]

    def sections(self, assets: Assets, best: Bot, run: RunResult | None, search: Section) -> list[Section]:
        """The report, which shows no match, since the simulator cannot play this bot."""
        assert isinstance(best.brain, GameBot)
        text = "The largest changes come first." + (f" {self._how_to_add(run)}" if run else "")
        portrait = Section("What evolved", text, best.brain.changes, folded={"Its file": bot_file_text(best)})
        return [portrait, *([strength_section(run)] if run else []), search]

    @property
    def _archive_name(self) -> str:
        return f"{self.character.name.lower()}.pk3"

    def _how_to_add(self, run: RunResult) -> str:
        command = f"addbot {self.character.name} {self.character.level}"
        return f"Copy {self.archive(run)} into the game's baseoa folder, and type in its console: {command}"
