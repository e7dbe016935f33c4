"""Experiments in which copies of one bot play fixtures: pairs of a map and a fixed opponent."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from evoarena.evolving.kinds.arena import fixture_of
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.contest import MOST_LISTED, Contest, MatchSettings
from evoarena.search.loop import Judges
from evoarena.search.optimisers.optimiser import Genome
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import MAX_PLAYERS, MAX_TEAM_SIZE
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.playing import Host, MatchResult, MatchSpec, facing, match_of, play_match
from evoarena.sim.match.series import play_matches, series_length
from evoarena.sim.match.statistics import STATISTICS, statistics_of

Counts = list[list[float]]  # of one side in one match, indexed [member][statistic]


class SideMatchSettings(MatchSettings):
    """The `[match]` of an experiment in which all players of a side are copies of one bot."""

    mode: Literal["deathmatch", "team", "ctf"] = Field(default="deathmatch", description="The game.")
    opponents: int = Field(
        default=1,
        ge=1,
        le=MAX_PLAYERS - 1,
        description="In a deathmatch: how many of the opponent, each for itself.",
    )
    team_size: int = Field(
        default=1,
        ge=1,
        le=MAX_TEAM_SIZE,
        description="In the other modes: players in each team, who all run the one bot.",
    )
    more_maps: list[str] = Field(
        default=[], max_length=MOST_LISTED, description="Train on these too, in turn, under the same rules."
    )

    @model_validator(mode="after")
    def _fit_the_mode(self) -> Self:
        if self.mode == "deathmatch" and self.team_size > 1:
            raise ValueError('a deathmatch has no teams. Set mode = "team", or team_size = 1.')
        if self.mode != "deathmatch" and self.opponents > 1:
            raise ValueError(f'mode = "{self.mode}" has two teams. Set opponents = 1, and give a team_size.')
        return self


class Bout(NamedTuple):
    """A match of one side's bot against another's."""

    baked_map: BakedMap
    bot: Bot
    other: Bot
    turn: int  # with which the bot's seats move on
    seed: int


@dataclass(frozen=True)
class Referee:
    """Plays bouts as the settings say."""

    settings: SideMatchSettings
    skill: Skill
    host: Host = play_match

    @property
    def repeatable(self) -> bool:
        return self.host is play_match

    @property
    def statistics(self) -> tuple[str, ...]:
        return (*STATISTICS, *self.settings.own_statistics)

    def play_all(self, workers: Workers, bouts: Sequence[Bout], both: bool = False) -> Iterator[list[Counts]]:
        """For each bout, the counts of the bot's side and, with `both`, the other's."""
        players = (self.settings.opponents + 1) * self.settings.team_size
        longest = series_length(players * self.settings.seconds) if self.repeatable else 1
        series = workers.batches(bouts, len(bouts), longest)
        return itertools.chain.from_iterable(workers.map(partial(self._play, both), series))

    def _play(self, both: bool, bouts: list[Bout]) -> list[list[Counts]]:
        specs, sides = list(map(self.spec_of, bouts)), self.settings.opponents + 1
        results = play_matches(specs) if self.repeatable else map(self.host, specs)
        return [
            [self.counts_of(side, spec, result) for side in ([own, 1 - own] if both else [own])]
            for own, spec, result in zip((one.turn % sides for one in bouts), specs, results, strict=True)
        ]

    def spec_of(self, bout: Bout) -> MatchSpec:
        settings, sides, size = self.settings, self.settings.opponents + 1, self.settings.team_size
        given = bout.baked_map, facing(bout.bot, bout.other, bout.turn % sides, size, sides), bout.seed
        return match_of(*given, settings.seconds, team_size=size, skill=self.skill, strafe=settings.strafe)

    def counts_of(self, side: int, spec: MatchSpec, result: MatchResult) -> Counts:
        size, added = self.settings.team_size, self.settings.own_statistics
        members = (statistics_of(side * size + member, spec, result, added) for member in range(size))
        return [[float(member[name]) for name in self.statistics] for member in members]


def tables_of(rows: Iterable[Iterable[Counts]], names: Sequence[str]) -> dict[str, NDArray[np.float64]]:
    """An array for each statistic, indexed [genome, trial, member], or for lone players [genome, trial]."""
    table = np.array([list(row) for row in rows], np.float64)
    table = table[:, :, 0] if table.shape[2] == 1 else table
    return {name: table[..., column] for column, name in enumerate(names)}


@dataclass(frozen=True)
class FixtureJudge(Generic[Genome]):
    referee: Referee
    fixtures: Sequence[tuple[BakedMap, Bot]]  # where to play, and whom
    workers: Workers
    bot_of: Callable[[Genome], Bot]
    statistics: tuple[str, ...]

    together = False

    @property
    def repeatable(self) -> bool:
        return self.referee.repeatable

    def judge(self, genomes: Sequence[Genome], seeds: Sequence[int]) -> dict[str, NDArray[np.float64]]:
        """Play the fixtures in turn. A genome changes seats each time that it comes back to one."""
        count = len(self.fixtures)
        numbers = [fixture_of(seeds[0], trial, count) for trial in range(len(seeds))]
        trials = [(*self.fixtures[at], trial // count + at, seeds[trial]) for trial, at in enumerate(numbers)]
        bots = map(self.bot_of, genomes)
        bouts = [Bout(at, bot, other, turn, seed) for bot in bots for at, other, turn, seed in trials]
        counts = self.referee.play_all(self.workers, bouts)
        return tables_of(([next(counts)[0] for _ in seeds] for _ in genomes), self.referee.statistics)


class FixtureContest(Contest):
    """A kind that derives from this needs only a preset, a `search`, an `optimiser` and `bot_of`."""

    match: SideMatchSettings = SideMatchSettings()

    @property
    def sides(self) -> int:
        return self.match.opponents + 1

    def map_names(self) -> dict[str, list[str]]:
        return super().map_names() | {"match.more_maps": self.match.more_maps}

    def judges(self, assets: Assets, workers: Workers) -> Judges[Any]:
        return Judges.only(self.judge_on(assets, workers, *self.test_keys()))

    def judge_on(
        self, assets: Assets, workers: Workers, map_keys: list[str], bot_keys: list[str]
    ) -> FixtureJudge[Any]:
        """The judge that plays on each map under these keys against each bot under those."""
        opponents = [bot for key in bot_keys for bot in assets.bots[key]]
        fixtures = [(baked_map, bot) for baked_map in assets.baked_maps(*map_keys) for bot in opponents]
        referee = Referee(self.match, self.skill, self.host(assets))
        return FixtureJudge(referee, fixtures, workers, self.bot_of, self.recorded(referee))

    def recorded(self, referee: Referee) -> tuple[str, ...]:
        """The names of the statistics that the run keeps."""
        return referee.statistics
