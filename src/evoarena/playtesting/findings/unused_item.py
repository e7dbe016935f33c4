"""Hardly anybody takes one of the major items."""

from collections.abc import Iterator

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.playtesting import measures
from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey, worst
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtest_map import PlaytestMap, point_of
from evoarena.playtesting.playtester import Trial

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

    def retest(self, playtest_map: PlaytestMap, trial: Trial, earlier: Tested) -> Iterator[Hypothesis]:
        if (major := self.nearest(playtest_map.items[playtest_map.majors], earlier.position)) is not None:
            yield self._of(playtest_map, trial, playtest_map.majors[major])

    def _of(self, playtest_map: PlaytestMap, trial: Trial, item: int) -> Hypothesis:
        sentence = f"Players take {playtest_map.item_words(item)} here in only {{size}} of the matches."
        place = point_of(playtest_map.items[item])
        return Hypothesis(self, sentence, place, trial, measures.taking(item), _LIMIT, is_too_much=False)


KIND = UnusedItem()
