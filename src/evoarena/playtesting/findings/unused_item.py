"""Hardly anybody takes one of the major items."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.playtesting import measures
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.findings.causes import SPOT
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey, worst
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.playtest_map import point_of
from evoarena.playtesting.playtester import Trial
from evoarena.playtesting.study.matches import seconds_text
from evoarena.sim.navigation.graph import NOWHERE

_LIMIT = 0.1  # of the matches


class UnusedItem(FindingKind):
    name = "unused-item"
    extent = 32.0

    def suspect(self, survey: MapSurvey) -> list[Hypothesis]:
        """Items that are hidden, or take turns with others, are not always there to take."""
        spots = as_numpy(survey.map.baked_map.arena.items)
        is_alone = np.bincount(spots["group"], minlength=len(spots))[spots["group"]] == 1
        items = (item for item in survey.map.majors if is_alone[item] and not spots["is_hidden"][item])
        return worst((self._of(survey.map, survey.trial, item) for item in items), survey.log)

    def retest(self, playtest_map: AnalysedMap, trial: Trial, earlier: Tested) -> Iterator[Hypothesis]:
        if (major := self.nearest(playtest_map.items[playtest_map.majors], earlier.position)) is not None:
            yield self._of(playtest_map, trial, playtest_map.majors[major])

    def _of(self, playtest_map: AnalysedMap, trial: Trial, item: int) -> Hypothesis:
        sentence = f"Players take {playtest_map.item_name(item)} in only {{size}} of the matches."
        place = point_of(playtest_map.items[item])
        return Hypothesis(
            self,
            sentence,
            place,
            trial,
            measures.taking(item),
            _LIMIT,
            partial(_explained, item),
            is_too_much=False,
        )

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        if (major := self.nearest(editor.map.items[editor.map.majors], finding.position)) is not None:
            thing, times = (
                editor.items[editor.map.majors[major]],
                editor.times_from(editor.map.spawns[:16]).mean(axis=0),
            )
            for share in (0.6, 0.3, 0.05):  # the least way toward where players are, and then further
                yield editor.move(
                    [thing], editor.nearness(finding.position) - 1e5 * (times > np.quantile(times, share))
                )


def _explained(item: int, evidence: Evidence) -> Explanation:
    playtest_map, travel, log = evidence.map, evidence.map.travel, evidence.log
    times = travel.times_to(travel.item_nodes[[item]])
    usual = float(np.median(times[playtest_map.floor_nodes[playtest_map.floor_under(log.glance_place)]]))
    start = travel.spawn_nodes[travel.spawn_nodes != NOWHERE]
    start = start[times[start].argmin()]
    cause = (
        f"It is {seconds_text(times[start])} from the nearest spawn point, and {seconds_text(usual)} from "
        "where players usually are."
    )
    way = playtest_map.line_along(travel.way(start, travel.item_nodes[item]))
    return Explanation(cause, Extent([point_of(playtest_map.items[item])], SPOT, [way]))


KIND = UnusedItem()
