"""Judging trees against fixed opponents in the simulator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evoarena.bots.bot import Bot
from evoarena.bots.skill import Skill
from evoarena.evolution import Pair
from evoarena.judges.settings import TreeMatchSettings
from evoarena.match.playing import Entrant, MatchSpec, play_match
from evoarena.match.stage import Stage
from evoarena.match.statistics import STATISTICS, statistics_of
from evoarena.networks import Network
from evoarena.trees import Node
from evoarena.workers import Threads

Counts = list[list[float]]  # of one side in one match, indexed [member][statistic]
TreeGenome = Node | Pair[Node, Network]  # alone, or with its dodger


def candidate(genome: TreeGenome) -> Bot:
    if isinstance(genome, Pair):
        return Bot("candidate", genome.first, dodger=genome.second)
    return Bot("candidate", genome)


@dataclass(frozen=True)
class Referee:
    """Plays one side's bot against another's, as the settings say."""

    settings: TreeMatchSettings
    skill: Skill

    def play(
        self, stage: Stage, bot: Bot, other: Bot, turn: int, seed: int, both: bool = False
    ) -> list[Counts]:
        """The counts of the bot's side and, with `both`, the other's. Its seats move on with the `turn`."""
        sides, size = self.settings.opponents + 1, self.settings.team_size
        own = turn % sides
        bots = [bot if seat // size == own else other for seat in range(sides * size)]
        entrants = tuple(Entrant(one, seat // size, one.skill or self.skill) for seat, one in enumerate(bots))
        spec = MatchSpec(stage, entrants, seed, self.settings.seconds, strafe=self.settings.strafe)
        result = play_match(spec)
        counted = [
            [statistics_of(side * size + member, spec, result) for member in range(size)]
            for side in ([own, 1 - own] if both else [own])
        ]
        return [[[member[name] for name in STATISTICS] for member in side] for side in counted]


def tables_of(rows: Iterable[Iterable[Counts]]) -> dict[str, NDArray[np.float64]]:
    """From each genome's counts in each trial. A lone player needs no index for the member."""
    table = np.array([list(row) for row in rows], np.float64)
    table = table[:, :, 0] if table.shape[2] == 1 else table
    return {name: table[..., column] for column, name in enumerate(STATISTICS)}


def fixture_of(first_seed: int, trial: int, fixtures: int) -> int:
    """Trials take the fixtures in turn. The seed says where they begin, as they may be too few for all."""
    return (first_seed + trial) % fixtures


@dataclass(frozen=True)
class SimulatorJudge:
    referee: Referee
    fixtures: Sequence[tuple[Stage, Bot]]  # where to play, and whom
    workers: Threads

    statistics = tuple(STATISTICS)
    repeatable = True
    together = remembers = False

    def judge(self, genomes: Sequence[TreeGenome], seeds: Sequence[int]) -> dict[str, NDArray[np.float64]]:
        """A tree changes seats each time that it comes back to a fixture."""

        def play(job: tuple[TreeGenome, int]) -> Counts:
            tree, trial = job
            number = fixture_of(seeds[0], trial, len(self.fixtures))
            (stage, opponent), turn = self.fixtures[number], trial // len(self.fixtures) + number
            return self.referee.play(stage, candidate(tree), opponent, turn, seeds[trial])[0]

        counts = self.workers.map(play, ((tree, trial) for tree in genomes for trial in range(len(seeds))))
        return tables_of([next(counts) for _ in seeds] for _ in genomes)
