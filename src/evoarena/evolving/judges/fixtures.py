"""Judging bots against fixed opponents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from evoarena.evolving.judges.settings import SideMatchSettings
from evoarena.networks import Network
from evoarena.search.optimisers import Pair
from evoarena.search.optimisers.optimiser import Genome
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.playing import Host, facing, match_of, play_match
from evoarena.sim.match.statistics import STATISTICS, statistics_of
from evoarena.trees import Node

Counts = list[list[float]]  # of one side in one match, indexed [member][statistic]
TreeGenome = Node | Pair[Node, Network]  # alone, or with its dodger


def candidate(genome: TreeGenome) -> Bot:
    if isinstance(genome, Pair):
        return Bot("candidate", genome.first, dodger=genome.second)
    return Bot("candidate", genome)


@dataclass(frozen=True)
class Referee:
    """Plays one side's bot against another's, as the settings say."""

    settings: SideMatchSettings
    skill: Skill
    host: Host = play_match

    @property
    def repeatable(self) -> bool:
        return self.host is play_match

    @property
    def statistics(self) -> tuple[str, ...]:
        return (*STATISTICS, *self.settings.own_statistics)

    def play(
        self, baked_map: BakedMap, bot: Bot, other: Bot, turn: int, seed: int, both: bool = False
    ) -> list[Counts]:
        """The counts of the bot's side and, with `both`, the other's. Its seats move on with the `turn`."""
        sides, size = self.settings.opponents + 1, self.settings.team_size
        own = turn % sides
        bots, seconds, strafe = (
            facing(bot, other, own, size, sides),
            self.settings.seconds,
            self.settings.strafe,
        )
        spec = match_of(baked_map, bots, seed, seconds, team_size=size, skill=self.skill, strafe=strafe)
        result, names, added = self.host(spec), self.statistics, self.settings.own_statistics
        counted = [
            [statistics_of(side * size + member, spec, result, added) for member in range(size)]
            for side in ([own, 1 - own] if both else [own])
        ]
        return [[[float(member[name]) for name in names] for member in side] for side in counted]


def tables_of(rows: Iterable[Iterable[Counts]], names: Sequence[str]) -> dict[str, NDArray[np.float64]]:
    """From each genome's counts in each trial. A lone player needs no index for the member."""
    table = np.array([list(row) for row in rows], np.float64)
    table = table[:, :, 0] if table.shape[2] == 1 else table
    return {name: table[..., column] for column, name in enumerate(names)}


def fixture_of(first_seed: int, trial: int, fixtures: int) -> int:
    """Trials take the fixtures in turn. The seed says where they begin, as they may be too few for all."""
    return (first_seed + trial) % fixtures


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
        """A genome changes seats each time that it comes back to a fixture."""
        count = len(self.fixtures)
        numbers = [fixture_of(seeds[0], trial, count) for trial in range(len(seeds))]
        trials = [(at, trial // count + at, seeds[trial]) for trial, at in enumerate(numbers)]
        jobs = ((bot, *trial) for bot in map(self.bot_of, genomes) for trial in trials)
        counts = self.workers.map(partial(_play, self.referee, self.fixtures), jobs)
        return tables_of(([next(counts) for _ in seeds] for _ in genomes), self.referee.statistics)


def _play(
    referee: Referee, fixtures: Sequence[tuple[BakedMap, Bot]], job: tuple[Bot, int, int, int]
) -> Counts:
    bot, fixture, turn, seed = job
    baked_map, opponent = fixtures[fixture]
    return referee.play(baked_map, bot, opponent, turn, seed)[0]
