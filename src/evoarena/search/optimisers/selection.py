"""Five ways to choose parents (Kadlec 2008, 4.1.1). Each returns `count` indexes into the population."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from evoarena.search.optimisers.settings import SearchSettings
from evoarena.trees.chance import below, in_random_order


class Standings:
    """How a generation did, from each candidate's score in each trial and its size."""

    def __init__(self, trials: Sequence[Sequence[float]], sizes: Sequence[int]) -> None:
        self.trials = trials
        self.sizes = sizes
        self.fitness = [math.fsum(scores) / len(scores) for scores in trials]
        self.best_first = sorted(range(len(trials)), key=self.merit, reverse=True)

    def merit(self, candidate: int) -> tuple[float, int]:
        """What candidates are sorted by. Higher is better, and a tie goes to the smaller."""
        return self.fitness[candidate], -self.sizes[candidate]

    def merit_in_trial(self, candidate: int, trial: int) -> tuple[float, int]:
        scores = self.trials[candidate]
        return scores[trial % len(scores)], -self.sizes[candidate]


def select(settings: SearchSettings, standings: Standings, count: int, rng: Random) -> list[int]:
    """Choose in the way that the settings name."""
    match settings.selection:
        case "proportional":
            return proportional(standings, count)
        case "roulette":
            return roulette(standings, count, rng)
        case "tournament":
            return tournament(standings, count, rng, settings.tournament_size)
        case "rank":
            return rank(standings, count, rng)
        case "playoff":
            return playoff(standings, count, rng)


def proportional(standings: Standings, count: int) -> list[int]:
    """Each gets the whole part of its share of `count`; what is left goes to the largest remainders."""
    weights = _above_the_worst(standings.fitness)
    total = math.fsum(weights)
    shares = [count * weight / total for weight in weights]
    parents = [candidate for candidate, share in enumerate(shares) for _ in range(int(share))]
    by_remainder = sorted(standings.best_first, key=lambda candidate: shares[candidate] % 1, reverse=True)
    return parents + by_remainder[: count - len(parents)]


def apportioned(weights: Sequence[float], count: int) -> list[int]:
    """Whole shares of `count`, by the largest remainders. A tie goes to the earlier."""
    total = math.fsum(weights)
    shares = [count * weight / total for weight in weights]
    places = [int(share) for share in shares]
    for index in sorted(range(len(shares)), key=lambda one: -(shares[one] % 1))[: count - sum(places)]:
        places[index] += 1
    return places


def roulette(standings: Standings, count: int, rng: Random) -> list[int]:
    """Draw with chances in proportion to fitness."""
    return _spin(_above_the_worst(standings.fitness), count, rng)


def tournament(standings: Standings, count: int, rng: Random, size: int) -> list[int]:
    """Each parent is the best of `size` candidates, drawn with replacement."""
    population = len(standings.fitness)
    return [max((below(rng, population) for _ in range(size)), key=standings.merit) for _ in range(count)]


def rank(standings: Standings, count: int, rng: Random) -> list[int]:
    """The k-th worst of N is drawn with chance k / (1 + 2 + ... + N)."""
    return _spin(_ranks([standings.merit(one) for one in range(len(standings.fitness))]), count, rng)


def playoff(standings: Standings, count: int, rng: Random) -> list[int]:
    """Like `rank`, but ranked by the round reached in a knock-out with a random draw."""
    draw = list(in_random_order(rng, range(len(standings.fitness))))
    return _spin(_ranks([(reached,) for reached in rounds_reached(standings, draw)]), count, rng)


def rounds_reached(standings: Standings, draw: list[int]) -> list[int]:
    """How far each gets in a knock-out. Neighbours meet, trial r decides round r, an odd one has a bye."""
    reached = [0] * len(draw)
    left, round_number = draw, 0
    while len(left) > 1:
        pairs = [left[start : start + 2] for start in range(0, len(left), 2)]
        left = [max(pair, key=lambda one: standings.merit_in_trial(one, round_number)) for pair in pairs]
        left.reverse()  # or the same candidate would get the next bye too
        round_number += 1
        for winner in left:
            reached[winner] = round_number
    return reached


def _above_the_worst(fitness: Sequence[float]) -> list[float]:
    """Fitness as weights, which cannot be negative. If all are equally fit, they weigh the same."""
    worst = min(fitness)
    return [value - worst for value in fitness] if max(fitness) > worst else [1.0] * len(fitness)


def _ranks(merits: Sequence[tuple[float, ...]]) -> list[float]:
    """Each one's rank, from 1 for the worst to N for the best. Equals share the mean of their ranks."""
    ordered = sorted(merits)
    return [(bisect_left(ordered, merit) + 1 + bisect_right(ordered, merit)) / 2 for merit in merits]


def _spin(weights: Sequence[float], count: int, rng: Random) -> list[int]:
    edges = list(accumulate(weights))
    return [bisect_right(edges, rng.random() * edges[-1], hi=len(edges) - 1) for _ in range(count)]
