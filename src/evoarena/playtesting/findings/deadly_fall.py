"""A pit or a hazard causes many of the deaths."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from evoarena.common.wording import listed
from evoarena.playtesting import measures
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.falls import fall_of
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey, worst
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.places import Place
from evoarena.playtesting.playtest_map import Mask, crowds, within
from evoarena.playtesting.playtester import Trial
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

_LIMIT = 0.1  # of the deaths
_RAILS = 128.0, 256.0, 400.0, 640.0, 1024.0  # u about the worst edge
_TRACED = 80  # falls whose matches are played again
_EDGE = 128.0  # u; falls that begin so near are from one edge
_SENTENCE = "A fall or a hazard around here causes {size} of all deaths."


class DeadlyFall(FindingKind):
    """Its deaths are placed as seen from above, since a fall ends far below its start."""

    name = "deadly-fall"
    remedy = "The floor may need to be wider, or a jump shorter."
    figure = "map_deaths"
    extent = 640.0
    shows_victim = True

    def suspect(self, survey: MapSurvey) -> list[Hypothesis]:
        centres = crowds(survey.log.place[measures.by_the_map(survey.log)] * (1, 1, 0), self.extent)
        return worst((self._around(survey.map, survey.trial, centre) for centre in centres), survey.log)

    def retest(self, playtest_map: AnalysedMap, trial: Trial, earlier: Tested) -> list[Hypothesis]:
        return [self._around(playtest_map, trial, np.array(earlier.position))]

    def _around(self, playtest_map: AnalysedMap, trial: Trial, centre: Floats) -> Hypothesis:
        def falls(log: Log) -> Mask:
            return measures.by_the_map(log) & within(log.place[:, :2], centre[:2], self.extent)

        def explain(evidence: Evidence) -> Explanation:
            return _explained(evidence, np.flatnonzero(falls(evidence.log))[:_TRACED].tolist())

        brink, counts = playtest_map.brink_over(centre), measures.share_of_deaths(falls)
        return Hypothesis(self, _SENTENCE, brink, trial, counts, _LIMIT, explain, moments=falls)

    def place_of(self, playtest_map: AnalysedMap, position: Point) -> Place:
        return playtest_map.places.hazard_near(position)

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        yield from (editor.rail(finding.position, radius) for radius in _RAILS)
        lures = [
            editor.items[item]
            for item in editor.map.majors
            if within(editor.map.items[item], finding.position, self.extent / 2)
        ]
        away = -editor.nearness(finding.position).clip(-1.5 * self.extent, 0) - 100 * editor.exposure
        yield (moved := editor.move(lures, away))
        yield from (moved + editor.rail(finding.position, radius) for radius in _RAILS[2::2])


def _explained(evidence: Evidence, rows: list[int]) -> Explanation:
    """How the falls began, and the edge at which most did. The replay shows a usual fall from there."""
    log = evidence.log
    traced = {
        row: fall
        for row in rows
        if (
            fall := fall_of(
                evidence.map, evidence.lineup(int(log.match[row])), int(log.subject[row]), log.time[row]
            )
        )
    }
    if not traced:
        return Explanation(
            "They die without having stood on the floor, so look at the spawn points and pads.", Extent()
        )
    ways, edges = (
        Counter(fall.way for fall in traced.values()),
        np.array([one.edge for one in traced.values()]),
    )
    (edge,), ((usual, _),) = crowds(edges, 2 * _EDGE, most=1), ways.most_common(1)
    shares = [
        f"{count / len(traced):.0%} {way}"
        for way, count in ways.most_common(3)
        if count >= 0.05 * len(traced)
    ]
    cause = (
        f"Of {len(traced)} who died here, {listed(shares)}. The worst edge is "
        f"{evidence.map.places.where(edge)}."
    )
    shown = min(
        traced, key=lambda row: math.dist(traced[row].edge, edge) + _EDGE * (traced[row].way != usual)
    )
    return Explanation(
        cause, Extent([one.edge for one in traced.values()], _EDGE / 4), traced[shown].edge, shown
    )


KIND = DeadlyFall()
