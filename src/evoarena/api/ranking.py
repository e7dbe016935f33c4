"""A tournament in which every bot plays every other."""

import itertools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evoarena.api.arguments import MAX_MATCHES, BotLike, check_bots, paired_seeds
from evoarena.api.matches import Duels
from evoarena.api.places import DEFAULT_MAP, MapLike
from evoarena.common.errors import InputError
from evoarena.match.statistics import Score, score_of_pairs
from evoarena.workers import Scheduler, hire

MAX_BOTS = 64


@dataclass(frozen=True)
class Standing:
    bot: str
    rating: float  # OpenSkill's mu, which starts at 25
    sigma: float  # its uncertainty, as a standard deviation
    score: float  # its share of wins in all its matches
    against: list[Score | None]  # each bot of the ranking, in that order; None for itself


@dataclass(frozen=True)
class Ranking:
    ranking: list[Standing]  # the highest rating first
    matches: int  # of each pair


def rank(
    bots: Sequence[BotLike],
    *,
    map: MapLike = DEFAULT_MAP,
    rules: str | Path | None = None,
    mode: str = "deathmatch",
    team_size: int = 1,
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
    with hire(workers, scheduler) as hired:
        duels = Duels(bots, map, rules, mode, team_size)
        played = duels.shares(pairs, seeds, seconds, strafe, hired)
    ratings = _ratings(len(bots), pairs, played)
    shares = dict(zip(pairs, played, strict=True))
    shares |= {(other, one): [1 - share for share in row] for (one, other), row in shares.items()}
    order = sorted(range(len(bots)), key=lambda one: -ratings[one][0])
    standings = [
        Standing(
            duels.bots[one].name,
            *ratings[one],
            statistics.fmean(share for other in order if other != one for share in shares[one, other]),
            [None if other == one else score_of_pairs(shares[one, other]) for other in order],
        )
        for one in order
    ]
    return Ranking(standings, len(played[0]))


def _ratings(
    count: int, pairs: list[tuple[int, int]], played: list[list[float]]
) -> list[tuple[float, float]]:
    """Ratings lean on the latest results, so all pairs take turns. Bots do not change, so tau is 0."""
    from openskill.models import PlackettLuce

    model = PlackettLuce(tau=0)
    ratings = [model.rating() for _ in range(count)]
    for results in zip(*played, strict=True):
        for (one, other), share in zip(pairs, results, strict=True):
            ranks = [1 - share, share]
            [ratings[one]], [ratings[other]] = model.rate([[ratings[one]], [ratings[other]]], ranks=ranks)
    return [(rating.mu, rating.sigma) for rating in ratings]
