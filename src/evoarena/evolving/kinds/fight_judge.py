"""Judging the dodgers of one tree in short fights, where whole matches would drown them in noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.evolving.kinds.arena import fixture_of
from evoarena.evolving.kinds.fixtures import Bout, Counts, FixtureJudge, Referee, tables_of
from evoarena.networks import Network
from evoarena.search.loop import Purpose, seeds_for
from evoarena.search.loop.judge import Judge
from evoarena.search.optimisers import Pair
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.stand_in import stand_in
from evoarena.sim.match.fights import results_with
from evoarena.trees import Node

_SIGNED = "lead", "score"  # the other statistics cannot be negative, though an estimate could


@dataclass(frozen=True)
class FightJudge:
    """Leaves genomes to the usual judge, unless they differ only in their dodgers."""

    usual: Judge[Any]
    fixed: FixtureJudge[Any]  # whose maps and opponents the fights have
    matches: int  # that give the fights of one trial

    @property
    def statistics(self) -> Sequence[str]:
        return self.usual.statistics

    @property
    def repeatable(self) -> bool:
        return self.usual.repeatable

    @property
    def together(self) -> bool:
        return self.usual.together

    def judge(
        self, genomes: Sequence[Pair[Node, Network]], seeds: Sequence[int]
    ) -> Mapping[str, NDArray[Any]]:
        dodgers = [one.second for one in genomes]
        if len({one.first for one in genomes}) > 1 or len(set(dodgers)) == 1:
            return self.usual.judge(genomes, seeds)
        bot, fixed = Bot("candidate", genomes[0].first), self.fixed
        bouts = [bout for seed in seeds for bout in self._bouts(bot, seed)]
        counts = np.array(list(fixed.workers.map(partial(_counts, fixed.referee, dodgers), bouts)))
        means = counts.reshape(len(seeds), self.matches, *counts.shape[1:]).mean(axis=1)
        tables = tables_of(means.swapaxes(0, 1).tolist(), fixed.referee.statistics)
        return {name: one if name in _SIGNED else np.maximum(one, 0) for name, one in tables.items()}

    def _bouts(self, bot: Bot, seed: int) -> list[Bout]:
        fixtures, seeds = self.fixed.fixtures, seeds_for(seed, Purpose.TRAINING, 0, self.matches)
        chosen = (fixtures[fixture_of(seed, turn, len(fixtures))] for turn in range(self.matches))
        return [
            Bout(baked_map, bot, stand_in(opponent), turn // len(fixtures), seeds[turn])
            for turn, (baked_map, opponent) in enumerate(chosen)
        ]


def _counts(referee: Referee, dodgers: Sequence[Network | None], bout: Bout) -> list[Counts]:
    spec, side = referee.spec_of(bout), bout.turn % (referee.settings.opponents + 1)
    return [referee.counts_of(side, spec, result) for result in results_with(spec, side, dodgers)]
