"""Judging trees by deathmatches against a fixed opponent in the simulator."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from evoarena.bots.bot import Bot
from evoarena.bots.skill import Skill
from evoarena.common.settings import Settings
from evoarena.engine.rulebook import MAX_PLAYERS
from evoarena.match.playing import MAX_SECONDS, Entrant, MatchSpec, play_match
from evoarena.match.stage import Stage
from evoarena.match.statistics import STATISTICS, statistics_of
from evoarena.trees import Node
from evoarena.workers import Threads


class MatchSettings(Settings):
    opponent: str = Field(default="hunter", description="Whom to play: hunter, a bot file or a run folder.")
    opponents: int = Field(
        default=1, ge=1, le=MAX_PLAYERS - 1, description="How many of it, each for itself."
    )
    seconds: float = Field(
        default=90, ge=1, le=MAX_SECONDS, description="The length of a match, in game time."
    )
    trials: int = Field(default=1, ge=1, le=10_000, description="Matches for each tree in each generation.")
    strafe: bool = Field(
        default=True, description="Whether all players strafe in a fight; the thesis's did not."
    )


@dataclass(frozen=True)
class SimulatorJudge:
    stage: Stage
    settings: MatchSettings
    opponent: Bot
    skill: Skill
    workers: Threads

    statistics = tuple(STATISTICS)
    repeatable = True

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
