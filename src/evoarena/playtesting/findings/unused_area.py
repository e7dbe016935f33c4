"""Hardly anybody enters a large part of the floor."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.playtest_map import Mask, PlaytestMap, point_of

_LEAST_AREA = 0.15  # of the floor
_LIMIT = 0.1  # of the time that so much floor would get on average
_PATCH = np.array([192.0, 192.0, 128.0])  # u; the floor is cut into boxes of this size


class UnusedArea(FindingKind):
    name = "unused-area"
    extent = math.inf

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        def counts(log: Log) -> Counts:
            matches, inside = log.glance_match.astype(int), is_empty[survey.map.floor_under(log.glance_place)]
            tops, bottoms = np.bincount(matches, inside, len(log)), np.bincount(matches, minlength=len(log))
            return tops.astype(float), bottoms.astype(float)

        is_empty = _largest_empty_stretch(survey.map, survey.log)
        if (area := float(is_empty.mean())) < _LEAST_AREA:
            return
        floor = survey.map.floor[is_empty]
        place = point_of(floor[np.linalg.norm(floor - floor.mean(axis=0), axis=1).argmin()])
        sentence = f"The area around here is {area:.0%} of the floor, and gets {{size}} of the players' time."
        yield Hypothesis(self, sentence, place, survey.trial, counts, _LIMIT * area, is_too_much=False)


def _largest_empty_stretch(playtest_map: PlaytestMap, log: Log) -> Mask:
    """Which points of the floor lie in the largest group of neighbouring patches that are nearly empty."""
    keys, patch_of = np.unique(playtest_map.floor // _PATCH, axis=0, return_inverse=True)
    areas = np.bincount(patch_of) / len(patch_of)
    visits = np.bincount(patch_of[playtest_map.floor_under(log.glance_place)], minlength=len(keys))
    if not len(empty := np.flatnonzero(visits < _LIMIT * areas * visits.sum())):
        return np.zeros(len(patch_of), bool)
    pairs = KDTree(keys[empty]).query_pairs(1.01, output_type="ndarray").T
    neighbours = sparse.coo_array((np.ones(pairs.shape[1]), tuple(pairs)), (len(empty),) * 2)
    _, groups = connected_components(neighbours)
    return np.isin(patch_of, empty[groups == np.bincount(groups, areas[empty]).argmax()])


KIND = UnusedArea()
