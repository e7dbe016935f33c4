"""Players take too long to meet."""

import math
from collections.abc import Iterator

from evoarena.playtesting import measures
from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey

_LIMIT = 30.0  # s until the first hit


class SlowContact(FindingKind):
    name = "slow-contact"
    extent = math.inf

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        sentence = f"With {survey.map.players} players, the first hit comes only after {{size}} seconds."
        seconds = measures.each_match(lambda log: log.contact)
        yield Hypothesis(self, sentence, survey.map.middle, survey.trial, seconds, _LIMIT, is_share=False)


KIND = SlowContact()
