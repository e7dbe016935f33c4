"""A pit or a hazard causes many of the deaths."""

import numpy as np

from evoarena.playtesting import measures
from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey, worst
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtest_map import Mask, PlaytestMap, crowds, point_of, within
from evoarena.playtesting.playtester import Trial
from evoarena.sim.engine.shapes import Floats

_LIMIT = 0.1  # of the deaths
_SENTENCE = "A fall or a hazard around here causes {size} of all deaths."


class DeadlyFall(FindingKind):
    """Its deaths are placed as seen from above, since a fall ends far below its start."""

    name = "deadly-fall"
    extent = 640.0
    shows_victim = True

    def suspect(self, survey: MapSurvey) -> list[Hypothesis]:
        centres = crowds(survey.log.place[measures.by_the_map(survey.log)] * (1, 1, 0), self.extent)
        return worst((self._around(survey.map, survey.trial, centre) for centre in centres), survey.log)

    def retest(self, playtest_map: PlaytestMap, trial: Trial, earlier: Tested) -> list[Hypothesis]:
        return [self._around(playtest_map, trial, np.array(earlier.position))]

    def _around(self, playtest_map: PlaytestMap, trial: Trial, centre: Floats) -> Hypothesis:
        def falls(log: Log) -> Mask:
            return measures.by_the_map(log) & within(log.place[:, :2], centre[:2], self.extent)

        brink = playtest_map.floor[np.linalg.norm(playtest_map.floor[:, :2] - centre[:2], axis=1).argmin()]
        counts = measures.share_of_deaths(falls)
        return Hypothesis(self, _SENTENCE, point_of(brink), trial, counts, _LIMIT, moments=falls)


KIND = DeadlyFall()
