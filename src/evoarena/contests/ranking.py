"""A tournament in which every bot plays every other."""

import itertools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evoarena.common.errors import InputError
from evoarena.common.statistics import Estimate, by_pair, score_of
from evoarena.contests.arguments import MAX_MATCHES, BotLike, check_bots, paired_seeds
from evoarena.contests.conditions import PlayedUnder, conditions_for, names_of
from evoarena.contests.maps import MapLike
from evoarena.contests.playing import Duels
from evoarena.search.workers import Scheduler, open_workers

MAX_BOTS = 64

_MEAN_RATING = 25.0
_RATING_SCALE = 6.0  # points for a factor of e in the odds, so a lead of 6 wins about 73%
_PRIOR_PRECISION = 0.04  # of a strength in log-odds; it keeps that of a bot that never loses finite
_NEWTON_STEPS = 50  # a dozen reach the last digit


@dataclass(frozen=True)
class Standing:
    bot: str
    rating: float  # 25 on average; see `_ratings`
    sigma: float  # its uncertainty, as a standard deviation
    score: float  # its share of wins in all its matches
    against: list[Estimate | None]  # each bot of the ranking, in that order; None for itself


@dataclass(frozen=True)
class Ranking(PlayedUnder):
    ranking: list[Standing]  # the highest rating first
    matches: int  # of each pair


def rank(
    bots: Sequence[BotLike],
    *,
    map: MapLike | None = None,
    rules: str | Path | None = None,
    mode: str | None = None,
    team_size: int | None = None,
    seconds: float = 90,
    matches: int = 100,
    seed: int = 1,
    strafe: bool = True,
    workers: int | None = None,
    scheduler: Scheduler = None,
) -> Ranking:
    """Rate bots by a tournament. Each pair plays as in `compare`, on the same seeds."""
    check_bots(bots, 2, MAX_BOTS)
    seeds = paired_seeds(seed, matches, seconds)
    pairs = list(itertools.combinations(range(len(bots)), 2))
    if len(pairs) * matches > MAX_MATCHES:
        raise InputError(
            f"That makes over {MAX_MATCHES:,} matches. Give fewer bots, or fewer matches a pair."
        )
    with open_workers(workers, scheduler) as pool:
        duels = Duels(conditions_for(bots, map, rules, mode), team_size)
        played = duels.shares(pairs, seeds, seconds, strafe, pool)
    ratings = _ratings(len(bots), pairs, played)
    shares = dict(zip(pairs, played, strict=True))
    shares |= {(other, one): [1 - share for share in row] for (one, other), row in shares.items()}
    order = sorted(range(len(bots)), key=lambda one: -ratings[one][0])
    standings = [
        Standing(
            duels.bots[one].name,
            *ratings[one],
            statistics.fmean(share for other in order if other != one for share in shares[one, other]),
            [None if other == one else score_of(by_pair(shares[one, other])) for other in order],
        )
        for one in order
    ]
    return Ranking(standings, len(played[0]), **names_of(duels.baked_map))


def _ratings(
    count: int, pairs: list[tuple[int, int]], played: list[list[float]]
) -> list[tuple[float, float]]:
    """Each bot's rating and its standard deviation: Bradley and Terry's model, fitted to all matches.

    Every pair plays equally often, so the ratings are in the order of the scores. Two matches that share a
    seed count as one result.
    """
    wins, results = np.zeros((count, count)), len(played[0]) / 2
    for (one, other), shares in zip(pairs, played, strict=True):
        wins[one, other], wins[other, one] = sum(shares) / 2, results - sum(shares) / 2
    games, strengths = wins + wins.T, np.zeros(count)
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(strengths - strengths[:, None]))
        weights = games * chances * chances.T
        curvature = np.diag(weights.sum(axis=1) + _PRIOR_PRECISION) - weights
        slope = (wins - games * chances).sum(axis=1) - _PRIOR_PRECISION * strengths
        strengths += np.linalg.solve(curvature, slope)
    centring = np.eye(count) - 1 / count
    deviations = np.sqrt(np.diag(centring @ np.linalg.inv(curvature) @ centring))
    ratings, sigmas = (_MEAN_RATING + _RATING_SCALE * strengths).round(9), _RATING_SCALE * deviations
    return list(zip(ratings.tolist(), sigmas.tolist(), strict=True))
