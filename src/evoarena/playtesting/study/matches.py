"""The matches that a study draws on."""

from dataclasses import dataclass

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.estimates import estimate
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.playtest_map import Indexes, Mask
from evoarena.sim.engine.shapes import Floats

FEWEST = 20  # cases from which a share is worth giving


@dataclass(frozen=True)
class StudiedMatches:
    map: AnalysedMap
    ordinary: Log  # of `human`, whose players differ in skill
    even: Log  # of `native` against itself, so that an item or a place is all that tells the players apart


def share_in(log: Log, matches: Floats | Indexes, hits: Floats | Mask, tests: int = 1) -> Estimate | None:
    """The share of hits among some cases, each of which has its match. None if they are too few."""
    if len(matches) < FEWEST:
        return None
    numbers = matches.astype(int)
    counts = np.bincount(numbers, hits, len(log)), np.bincount(numbers, minlength=len(log))
    return estimate((counts[0].astype(float), counts[1].astype(float)), log.variant, tests=tests)


def share_text(share: Estimate | None) -> str:
    return "too rare" if share is None else f"{share.value:.0%} ({share.low:.0%} to {share.high:.0%})"


def seconds_text(seconds: float) -> str:
    return f"{seconds:.1f} s" if np.isfinite(seconds) else "no way"


def points_until(log: Log, time: float) -> Floats:
    """Each team's points by that time, indexed [match, team]."""
    points = np.zeros((len(log), int(log.teams.max()) + 1))
    matches, seats = log.match[log.time <= time].astype(int), log.actor[log.time <= time].astype(int)
    np.add.at(points, (matches, log.teams[matches, seats].astype(int)), log.points[log.time <= time])
    return points


def win_shares(log: Log) -> Floats:
    """The share of the other teams that each seat's team beats, indexed [match, seat]. A draw is half."""
    points = points_until(log, np.inf)
    ahead = np.sign(points[:, :, None] - points[:, None]).sum(axis=2) / (points.shape[1] - 1)
    return np.take_along_axis((1 + ahead) / 2, log.teams.astype(int), axis=1)
