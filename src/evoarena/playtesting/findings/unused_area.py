"""Hardly anybody enters a large part of the floor."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial import KDTree

from evoarena.common.wording import listed
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtest_map import Mask, groups_of, point_of
from evoarena.playtesting.playtester import Trial
from evoarena.sim.navigation.graph import NOWHERE

_LEAST_AREA = 0.15  # of the floor
_LIMIT = 0.1  # of the time that so much floor would get on average
_MOST_SPAWNS = 16  # from which trips are counted
_PATCH = np.array([192.0, 192.0, 128.0])  # u; the floor is cut into boxes of this size


class UnusedArea(FindingKind):
    name = "unused-area"
    remedy = "It may need another way in, so that it lies on the way to somewhere."
    extent = math.inf

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        if (is_empty := _largest_empty_stretch(survey.map, survey.log)).mean() >= _LEAST_AREA:
            yield self._of(survey.map, survey.trial, is_empty)

    def _of(self, playtest_map: AnalysedMap, trial: Trial, is_empty: Mask) -> Hypothesis:
        def counts(log: Log) -> Counts:
            matches, inside = (
                log.glance_match.astype(int),
                is_empty[playtest_map.floor_under(log.glance_place)],
            )
            tops, bottoms = np.bincount(matches, inside, len(log)), np.bincount(matches, minlength=len(log))
            return tops.astype(float), bottoms.astype(float)

        floor, area = playtest_map.floor[is_empty], float(is_empty.mean())
        place = point_of(floor[np.linalg.norm(floor - floor.mean(axis=0), axis=1).argmin()])
        sentence = f"The area around here is {area:.0%} of the floor, and gets {{size}} of the players' time."
        return Hypothesis(
            self,
            sentence,
            place,
            trial,
            counts,
            _LIMIT * area,
            partial(_explained, is_empty),
            is_too_much=False,
        )

    def retest(self, playtest_map: AnalysedMap, trial: Trial, earlier: Tested) -> Iterator[Hypothesis]:
        if earlier.extent.centres:
            is_inside = KDTree(earlier.extent.centres).query(playtest_map.floor)[0] < earlier.extent.radius
            yield from [self._of(playtest_map, trial, is_inside)] if is_inside.any() else ()

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        playtest_map, merit = editor.map, editor.nearness(finding.position)
        lures = [
            editor.items[item]
            for item in sorted(playtest_map.majors, key=lambda item: -playtest_map.worth(item))
        ]
        weapons = [one for one in lures if one.place.kind == "weapon"]
        supplies = [one for one in lures if one.place.kind != "weapon"]
        singles = list({one.entity.classname: [one] for one in lures}.values())[:5]
        for things in (*singles, supplies[:1] + weapons[:1], supplies[:2] + weapons[:2]):
            yield from (editor.move(things, merit), editor.copy(things, merit))


def _explained(is_empty: Mask, evidence: Evidence) -> Explanation:
    playtest_map = evidence.map
    inside = [
        item for item in playtest_map.majors if is_empty[playtest_map.floor_under(playtest_map.items[item])]
    ]
    is_closed = np.isin(np.arange(len(playtest_map.travel.positions)), playtest_map.floor_nodes[is_empty])
    starts = playtest_map.travel.spawn_nodes[:_MOST_SPAWNS]
    goals = np.setdiff1d(
        [*playtest_map.travel.item_nodes[playtest_map.majors], *starts], [NOWHERE, *np.flatnonzero(is_closed)]
    ).astype(int)
    usual, without = (playtest_map.travel.times(starts, closed)[:, goals] for closed in (None, is_closed))
    holds = (
        f"It holds only {listed(map(playtest_map.item_name, inside))}" if inside else "It holds no major item"
    )
    cause = (
        f"{holds}, and is a short cut for {(without > usual + 1).sum() / max(usual.size, 1):.0%} of the "
        "trips from spawn points."
    )
    return Explanation(cause, playtest_map.extent_of(playtest_map.floor[is_empty]))


def _largest_empty_stretch(playtest_map: AnalysedMap, log: Log) -> Mask:
    """Which points of the floor lie in the largest group of neighbouring patches that are nearly empty."""
    keys, patch_of = np.unique(playtest_map.floor // _PATCH, axis=0, return_inverse=True)
    areas = np.bincount(patch_of) / len(patch_of)
    visits = np.bincount(patch_of[playtest_map.floor_under(log.glance_place)], minlength=len(keys))
    if not len(empty := np.flatnonzero(visits < _LIMIT * areas * visits.sum())):
        return np.zeros(len(patch_of), bool)
    largest = max(groups_of(keys[empty], 1.01), key=lambda group: areas[empty[group]].sum())
    return np.isin(patch_of, empty[largest])


KIND = UnusedArea()
