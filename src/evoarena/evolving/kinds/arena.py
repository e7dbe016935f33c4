"""What experiments on our maps have in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pydantic import Field

from evoarena.common.errors import InputError
from evoarena.evolving.judges import MatchSettings
from evoarena.evolving.judges.real import UNCOUNTED, RealGame
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import Experiment
from evoarena.games.openarena.matches import check_hostable
from evoarena.search.loop import Judges
from evoarena.search.optimisers import Optimiser
from evoarena.search.store import Arrays
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.game_bot import ONLY_IN_THE_GAME, GameBot
from evoarena.sim.bots.home import Home
from evoarena.sim.bots.skill import Skill
from evoarena.sim.bots.stand_in import stand_in
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps.installed import locate_maps
from evoarena.sim.match.playing import Host, MatchSpec, facing, match_of, play_match
from evoarena.sim.match.statistics import OWN_STATISTICS
from evoarena.sim.rules import Rules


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

    def check(self, assets: Assets) -> None:
        """Refuse maps and bots that this experiment cannot use."""
        assets.baked_maps(*assets.levels)

    def home(self, assets: Assets, map_source: str) -> Home:
        """What its champions bring along."""
        return Home(None, assets.rules, self.mode, 1, self.skill)

    def baselines(self, assets: Assets, seeds: Sequence[int]) -> dict[str, Arrays]:
        """How fixed bots do in the champion's place, by name."""
        return {}

    @abstractmethod
    def optimiser(self, assets: Assets) -> Optimiser[Any]: ...

    @abstractmethod
    def judges(self, assets: Assets, workers: Workers) -> Judges[Any]: ...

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

    def check(self, assets: Assets) -> None:
        for bot in (bot for bots in assets.bots.values() for bot in bots):
            if isinstance(bot.brain, GameBot) and not self.is_real:
                raise InputError(f"{bot.name}: {ONLY_IN_THE_GAME}")
        for name in self.match.own_statistics:
            OWN_STATISTICS[name]
        self.host(assets)
        super().check(assets)

    def home(self, assets: Assets, map_source: str) -> Home:
        return Home(
            map_source, assets.rules, self.mode, self.match.team_size, self.skill, assets.levels["map"][0]
        )

    def host(self, assets: Assets, watch: bool = True) -> Host:
        """A run keeps no map file that the real game could load, so its maps must be installed."""
        if not self.is_real:
            return play_match
        files = locate_maps()[0]
        for key, names in self.map_names().items():
            for name, level in zip(names, assets.levels[key], strict=True):
                if not name.lower().startswith("openarena:") or level.name not in files:
                    raise InputError(
                        f"{name}: an experiment in the real game needs an installed map. "
                        "Put its .pk3 into the game's baseoa folder, and name it as openarena:NAME."
                    )
                check_hostable(level, assets.rules, files[level.name])
        return RealGame(files, watch)

    def exhibition(self, assets: Assets, bot: Bot, seed: int) -> MatchSpec:
        """A simulated match to watch, on the first map against the first opponent. The bot is first."""
        (baked_map,), (opponent,), match = assets.baked_maps("map"), assets.bots["match.opponent"], self.match
        bots = facing(bot, stand_in(opponent), 0, match.team_size, self.sides)
        return match_of(
            baked_map,
            bots,
            seed,
            match.seconds,
            team_size=match.team_size,
            skill=self.skill,
            strafe=match.strafe,
        )
