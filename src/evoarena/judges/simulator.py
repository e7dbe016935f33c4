"""Judging trees by deathmatches against a fixed opponent in the simulator."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evoarena.bots.bot import Bot
from evoarena.bots.skill import Skill
from evoarena.judges.settings import DeathmatchSettings
from evoarena.match.playing import Entrant, MatchSpec, play_match
from evoarena.match.stage import Stage
from evoarena.match.statistics import STATISTICS, statistics_of
from evoarena.trees import Node
from evoarena.workers import Threads


@dataclass(frozen=True)
class SimulatorJudge:
    stage: Stage
    settings: DeathmatchSettings
    opponent: Bot
    skill: Skill
    workers: Threads

    statistics = tuple(STATISTICS)
    repeatable = True
    together = remembers = False

    def judge(self, genomes: Sequence[Node], seeds: Sequence[int]) -> dict[str, NDArray[np.float64]]:
        jobs = ((tree, trial, seed) for tree in genomes for trial, seed in enumerate(seeds))
        table = np.array(list(self.workers.map(self._play, jobs))).reshape(len(genomes), len(seeds), -1)
        return {name: table[:, :, column] for column, name in enumerate(self.statistics)}

    def _play(self, job: tuple[Node, int, int]) -> list[float]:
        """The tree changes seats from trial to trial."""
        tree, trial, seed = job
        seats = self.settings.opponents + 1
        entrants = [Entrant(self.opponent, team, self.opponent.skill or self.skill) for team in range(seats)]
        who = trial % seats
        entrants[who] = Entrant(Bot("candidate", tree), who, self.skill)
        spec = MatchSpec(
            self.stage, tuple(entrants), seed, self.settings.seconds, strafe=self.settings.strafe
        )
        counted = statistics_of(who, spec, play_match(spec))
        return [counted[name] for name in self.statistics]
