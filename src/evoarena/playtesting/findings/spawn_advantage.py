"""A spawn point decides the first fight, for or against the player who starts there."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey, worst
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtest_map import PlaytestMap, point_of
from evoarena.playtesting.playtester import Trial
from evoarena.sim.navigation.graph import NOWHERE

_LIMIT = 0.7  # of the first fights, won or lost


class SpawnAdvantage(FindingKind):
    name = "spawn-advantage"
    is_sought_with_flags = False

    def survey_trial(self, playtest_map: PlaytestMap, ordinary: Trial) -> Trial | None:
        """Matches that start at each spawn point in turn."""
        starts = tuple(np.flatnonzero(playtest_map.baked_map.navigation.spawn_nodes != NOWHERE).tolist())
        return replace(ordinary, name="trying the spawn points", starts=starts) if len(starts) > 1 else None

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        """The best spawn point and the worst."""
        for is_strong in (True, False):
            each = (self._at(survey.map, survey.trial, spawn, is_strong) for spawn in survey.trial.starts)
            yield from worst(each, survey.log, most=1)

    def retest(self, playtest_map: PlaytestMap, trial: Trial, earlier: Tested) -> Iterator[Hypothesis]:
        if (spawn := self.nearest(playtest_map.spawns, earlier.position)) is not None:
            yield self._at(playtest_map, trial, spawn, is_strong=earlier.limit > 0.5)

    def _at(self, playtest_map: PlaytestMap, trial: Trial, spawn: int, is_strong: bool) -> Hypothesis:
        def counts(log: Log) -> Counts:
            is_here = log.start == spawn
            return is_here * (log.opening > 0) * 1.0, is_here * (log.opening != 0) * 1.0

        only, limit = ("", _LIMIT) if is_strong else ("only ", 1 - _LIMIT)
        sentence = f"A player who starts at this spawn point wins {only}{{size}} of first fights."
        own = Trial("testing a spawn point", trial.firsts, trial.rivals, starts=(spawn,))
        place = point_of(playtest_map.spawns[spawn])
        return Hypothesis(self, sentence, place, own, counts, limit, is_strong, lambda log: log.deaths)


KIND = SpawnAdvantage()
