"""Judging trees by matches against each other, and against the best of earlier generations."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from evoarena.common.settings import Settings
from evoarena.evolving.kinds.arena import fixture_of
from evoarena.evolving.kinds.fixtures import Bout, Counts, Referee, tables_of
from evoarena.networks import Network
from evoarena.search.optimisers import Pair
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.match.baked_map import BakedMap
from evoarena.trees import Node
from evoarena.trees.chance import below, in_random_order, pick

TreeGenome = Node | Pair[Node, Network]  # alone, or with its dodger


def candidate(genome: TreeGenome) -> Bot:
    if isinstance(genome, Pair):
        return Bot("candidate", genome.first, dodger=genome.second)
    return Bot("candidate", genome)


class CoevolutionSettings(Settings):
    coevolve: bool = Field(default=False, description="Train against each other, not against the opponent.")
    sample: int = Field(
        default=0, ge=0, le=10_000, description="Rivals drawn for each tree; 0 for a round robin."
    )
    hall_of_fame: int = Field(
        default=0,
        ge=0,
        le=10_000,
        description="Further matches for each tree, against earlier generations' best.",
    )

    def matches_each(self, population: int) -> int:
        """How many matches each tree plays in a trial. A sample of all the others is a round robin."""
        return min(self.sample or population, population - 1) + self.hall_of_fame


class _Pairing(NamedTuple):
    one: int
    other: int | TreeGenome  # a genome's number if the match counts for it too
    turn: int
    trial: int  # which gives the seed and the map


@dataclass
class CoevolutionJudge:
    """Plays trees against each other. It needs a seed for each match that `settings.matches_each` counts."""

    referee: Referee
    baked_maps: Sequence[BakedMap]
    settings: CoevolutionSettings
    workers: Workers

    together = True

    def __post_init__(self) -> None:
        self.repeatable, self.statistics = self.referee.repeatable, self.referee.statistics
        self._hall: dict[TreeGenome, None] = {}  # a set that keeps its order

    def add_to_hall_of_fame(self, best: TreeGenome) -> None:
        self._hall[best] = None

    def judge(self, genomes: Sequence[TreeGenome], seeds: Sequence[int]) -> dict[str, NDArray[np.float64]]:
        def bout(pairing: _Pairing) -> Bout:
            baked_map = self.baked_maps[fixture_of(seeds[0], pairing.trial, len(self.baked_maps))]
            other = bots[pairing.other] if isinstance(pairing.other, int) else candidate(pairing.other)
            return Bout(baked_map, bots[pairing.one], other, pairing.turn, seeds[pairing.trial])

        bots, pairings = list(map(candidate, genomes)), list(self._pairings(genomes, Random(seeds[0])))
        rows: list[list[Counts]] = [[] for _ in genomes]
        played = self.referee.play_all(self.workers, list(map(bout, pairings)), both=True)
        for pairing, (ours, theirs) in zip(pairings, played, strict=True):
            rows[pairing.one].append(ours)
            if isinstance(pairing.other, int):
                rows[pairing.other].append(theirs)
        return tables_of(rows, self.statistics)

    def _pairings(self, genomes: Sequence[TreeGenome], rng: Random) -> Iterator[_Pairing]:
        count, settings = len(genomes), self.settings
        each = settings.matches_each(count)
        for repeat in range(self.referee.settings.trials):
            first, rivals = repeat * each, each - settings.hall_of_fame
            if rivals == count - 1:
                for one, other in itertools.combinations(range(count), 2):
                    yield _Pairing(one, other, one + other + repeat, first + (one + other) % rivals)
            else:
                for trial in range(first, first + rivals):
                    yield from _random_pairs(genomes, trial, rng)
            for trial in range(first + rivals, first + each):
                veteran = pick(rng, list(self._hall) or genomes)
                yield from (_Pairing(one, veteran, trial, trial) for one in range(count))


def _random_pairs(genomes: Sequence[TreeGenome], trial: int, rng: Random) -> Iterator[_Pairing]:
    """Pair the genomes at random. An odd one out plays another, for whom that match does not count."""
    order = list(in_random_order(rng, range(len(genomes))))
    for one, other in zip(order[::2], order[1::2], strict=False):
        yield _Pairing(one, other, 0, trial)
    if len(order) % 2:
        yield _Pairing(order[-1], genomes[order[below(rng, len(order) - 1)]], trial, trial)
