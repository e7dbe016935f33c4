"""The keys that every experiment has, and what each kind must add to make a run of them."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, Literal

from pydantic import Field

from evoarena.api.kinds.cast import Cast
from evoarena.bots.bot import Bot
from evoarena.bots.game_bot import ONLY_IN_THE_GAME, GameBot
from evoarena.bots.skill import Skill
from evoarena.bots.stand_in import stand_in
from evoarena.common.errors import InputError
from evoarena.common.settings import Settings
from evoarena.engine.rulebook import Mode
from evoarena.evolution import NeatSettings, Optimiser, SearchSettings, VectorSettings
from evoarena.experiments import ChampionSettings, Formula, Judges, Plan, StopSettings
from evoarena.games.openarena.matches import check_hostable
from evoarena.judges import MatchSettings, TrialSettings
from evoarena.judges.real import UNCOUNTED, RealGame
from evoarena.maps.installed import locate_maps
from evoarena.match.playing import Entrant, Host, MatchSpec, play_match
from evoarena.rules import Rules
from evoarena.store import Arrays
from evoarena.workers import Workers

MAX_SEED = 2**63 - 1

# What a genome is made of, and how much of each, by which to measure how far two are apart.
Traits = dict[Hashable, float]


class Experiment(Settings):
    preset: ClassVar[str]  # what a file extends unless it says otherwise
    statistics: ClassVar[Mapping[str, str]]  # that formulas may use, with their meanings

    version: Literal[1] = Field(default=1, description="Of this file's format.")
    brain: str = Field(
        description="What evolves: tree, native, dodger, joint or openarena. It decides the keys."
    )
    map: str = Field(description="A bundled name, a file, archive.pk3:name or openarena:name.")
    rules: str | None = Field(
        default=None, description="openarena, ut2004 or a rule file. Without it, the map's own."
    )
    seed: int = Field(default=1, ge=0, le=MAX_SEED, description="The same seed gives the same run.")
    fitness: str = Field(description="A formula over one match's statistics; higher is better.")
    match: TrialSettings
    skill: Skill = Skill()
    search: SearchSettings | VectorSettings | NeatSettings
    stop: StopSettings = StopSettings()
    champion: ChampionSettings = ChampionSettings()

    def plan(self, where: Mapping[str, str]) -> Plan:
        """`where` says for each key where it was set, for the errors in its formulas."""
        fitness = Formula(self.fitness, self.counted, where["fitness"])
        return Plan(self.seed, self.trials, fitness, self.stop, self.champion, matches_for=self.matches_for)

    @property
    def is_real(self) -> bool:
        """Whether it is played in the real game."""
        return False

    @property
    def counted(self) -> dict[str, str]:
        """The statistics that its game has."""
        return {
            name: meaning
            for name, meaning in self.statistics.items()
            if not (self.is_real and name in UNCOUNTED)
        }

    def map_names(self) -> dict[str, list[str]]:
        """By the key that gives them."""
        return {"map": [self.map]}

    def bot_names(self) -> dict[str, list[str]]:
        return {}

    @property
    def mode(self) -> Mode:
        return Mode.DEATHMATCH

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

    def check(self, cast: Cast) -> None:
        """Refuse maps and bots that this experiment cannot use."""
        cast.stages(*cast.levels)

    def baselines(self, cast: Cast, seeds: Sequence[int]) -> dict[str, Arrays]:
        """How fixed bots do in the champion's place, by name."""
        return {}

    @abstractmethod
    def optimiser(self, cast: Cast) -> Optimiser[Any]: ...

    @abstractmethod
    def judges(self, cast: Cast, workers: Workers) -> Judges[Any]: ...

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
    def bot_from(self, data: Any, name: str, rules: Rules, map_name: str) -> Bot:
        """From a stored genome. This needs no optimiser, and so none of their libraries."""

    @abstractmethod
    def traits(self, data: Any) -> Traits:
        """Of a stored genome."""

    @abstractmethod
    def matches_for(self, generation: Sequence[Any]) -> int:
        """How many matches it takes to judge these stored genomes, which are in canonical form."""


class Contest(Experiment):
    """An experiment in matches against an opponent."""

    match: MatchSettings

    def bot_names(self) -> dict[str, list[str]]:
        return {"match.opponent": [self.match.opponent]}

    @property
    def mode(self) -> Mode:
        return Mode(self.match.mode)

    @property
    def tests(self) -> list[tuple[str, str]]:
        return [(self.map, self.match.opponent)]

    @property
    @abstractmethod
    def sides(self) -> int:
        """Teams in a match, where a lone player is one."""

    @property
    def par(self) -> float:
        return 1 / self.sides

    @property
    def is_real(self) -> bool:
        return self.match.game != "simulator"

    def check(self, cast: Cast) -> None:
        for bot in (bot for bots in cast.bots.values() for bot in bots):
            if isinstance(bot.brain, GameBot) and not self.is_real:
                raise InputError(f"{bot.name}: {ONLY_IN_THE_GAME}")
        self.host(cast)
        super().check(cast)

    def host(self, cast: Cast, watch: bool = True) -> Host:
        """A run keeps no map file that the real game could load, so its maps must be installed."""
        if not self.is_real:
            return play_match
        files = locate_maps()[0]
        for key, names in self.map_names().items():
            for name, level in zip(names, cast.levels[key], strict=True):
                if not name.lower().startswith("openarena:") or level.name not in files:
                    raise InputError(
                        f"{name}: an experiment in the real game needs an installed map. "
                        "Put its .pk3 into the game's baseoa folder, and name it as openarena:NAME."
                    )
                check_hostable(level, cast.rules, files[level.name])
        return RealGame(files, watch)

    def exhibition(self, cast: Cast, bot: Bot, seed: int) -> MatchSpec:
        """A simulated match to watch, on the first map against the first opponent. The bot is first."""
        (stage,), (opponent,), match = cast.stages("map"), cast.bots["match.opponent"], self.match
        entrants = tuple(
            Entrant(one, side, one.skill or self.skill)
            for side, one in enumerate([bot, *[stand_in(opponent)] * (self.sides - 1)])
            for _ in range(match.team_size)
        )
        return MatchSpec(stage, entrants, seed, match.seconds, strafe=match.strafe)
