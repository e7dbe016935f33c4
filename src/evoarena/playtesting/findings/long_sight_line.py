"""Many frags are made from very far away."""

import math
from collections.abc import Iterator

from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.measures import LONG_RANGE, from_afar, share_of_frags
from evoarena.playtesting.playtest_map import crowds, point_of

_LIMIT = 0.25  # of the frags
_AROUND = 320.0  # u; shots from within this count as from one place
_SENTENCE = f"{{size}} of the frags are made from over {LONG_RANGE} map units away, most often from here."


class LongSightLine(FindingKind):
    name = "long-sight-line"
    extent = math.inf

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        counts = share_of_frags(from_afar)
        for spot in crowds(survey.log.origin[from_afar(survey.log)], _AROUND, most=1):
            yield Hypothesis(self, _SENTENCE, point_of(spot), survey.trial, counts, _LIMIT, moments=from_afar)


KIND = LongSightLine()
