"""What experiments on our maps have in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pydantic import Field

from evoarena.api.kinds.base import Experiment
from evoarena.api.kinds.cast import Cast
from evoarena.bots.bot import Bot
from evoarena.bots.game_bot import ONLY_IN_THE_GAME, GameBot
from evoarena.bots.home import Home
from evoarena.bots.skill import Skill
from evoarena.bots.stand_in import stand_in
from evoarena.common.errors import InputError
from evoarena.engine.rulebook import Mode
from evoarena.evolution import Optimiser
from evoarena.experiments import Judges
from evoarena.games.openarena.matches import check_hostable
from evoarena.judges import MatchSettings
from evoarena.judges.real import UNCOUNTED, RealGame
from evoarena.maps.installed import locate_maps
from evoarena.match.playing import Entrant, Host, MatchSpec, play_match
from evoarena.match.statistics import OWN_STATISTICS
from evoarena.rules import Rules
from evoarena.store import Arrays
from evoarena.workers import Workers


class ArenaExperiment(Experiment):
    statistics: ClassVar[Mapping[str, str]]  # that are counted in the simulator, with their meanings

    map: str = Field(description="A bundled name, a file, archive.pk3:name or openarena:name.")
    rules: str | None = Field(
        default=None, description="openarena, ut2004 or a rule file. Without it, the map's own."
    )
    skill: Skill = Skill()

    @property
    def counted(self) -> dict[str, str]:
        return {
            name: meaning
            for name, meaning in self.statistics.items()
            if not (self.is_real and name in UNCOUNTED)
        }

    def map_names(self) -> dict[str, list[str]]:
        return {"map": [self.map]}

    @property
    def mode(self) -> Mode:
        return Mode.DEATHMATCH

    def check(self, cast: Cast) -> None:
        """Refuse maps and bots that this experiment cannot use."""
        cast.stages(*cast.levels)

    def home(self, cast: Cast, map_source: str) -> Home:
        """What its champions bring along."""
        return Home(None, cast.rules, self.mode, 1, self.skill)

    def baselines(self, cast: Cast, seeds: Sequence[int]) -> dict[str, Arrays]:
        """How fixed bots do in the champion's place, by name."""
        return {}

    @abstractmethod
    def optimiser(self, cast: Cast) -> Optimiser[Any]: ...

    @abstractmethod
    def judges(self, cast: Cast, workers: Workers) -> Judges[Any]: ...

    @abstractmethod
    def bot_from(self, data: Any, name: str, rules: Rules, map_name: str) -> Bot:
        """From a stored genome. This needs no optimiser, and so none of their libraries."""


class Contest(ArenaExperiment):
    """An experiment in matches against an opponent."""

    match: MatchSettings

    @property
    def counted(self) -> dict[str, str]:
        return super().counted | dict.fromkeys(self.match.own_statistics, "of a plugin")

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
        for name in self.match.own_statistics:
            OWN_STATISTICS[name]
        self.host(cast)
        super().check(cast)

    def home(self, cast: Cast, map_source: str) -> Home:
        return Home(
            map_source, cast.rules, self.mode, self.match.team_size, self.skill, cast.levels["map"][0]
        )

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
