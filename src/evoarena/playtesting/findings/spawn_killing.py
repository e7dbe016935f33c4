"""Players who respawn at a spawn point are killed before they can act."""

from collections.abc import Iterator

import numpy as np

from evoarena.playtesting import measures
from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey, worst
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtest_map import Mask, PlaytestMap, point_of
from evoarena.playtesting.playtester import Trial

_LIMIT = 0.35  # of the lives that begin at one spawn point
_SENTENCE = f"{{size}} of the players who respawn here are killed within {measures.FRESH_SECONDS} seconds."


class SpawnKilling(FindingKind):
    name = "spawn-killing"
    is_grave = True
    is_sought_beside_exploits = True

    def suspect(self, survey: MapSurvey) -> list[Hypothesis]:
        used = np.flatnonzero(survey.log.returns.any(axis=0)).tolist()
        return worst((self._at(survey.map, survey.trial, spawn) for spawn in used), survey.log, most=2)

    def retest(self, playtest_map: PlaytestMap, trial: Trial, earlier: Tested) -> Iterator[Hypothesis]:
        if (spawn := self.nearest(playtest_map.spawns, earlier.position)) is not None:
            yield self._at(playtest_map, trial, spawn)

    def _at(self, playtest_map: PlaytestMap, trial: Trial, spawn: int) -> Hypothesis:
        def kills(log: Log) -> Mask:
            return np.asarray(measures.of_fresh_players(log) & (log.spawn == spawn))

        def counts(log: Log) -> Counts:
            return log.count(kills(log)), log.returns[:, spawn]

        place = point_of(playtest_map.spawns[spawn])
        return Hypothesis(self, _SENTENCE, place, trial, counts, _LIMIT, moments=kills)


KIND = SpawnKilling()
