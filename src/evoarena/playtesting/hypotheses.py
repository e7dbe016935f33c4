"""What a kind of finding is made of. The kinds themselves are in `findings/`.

A playtest first surveys the map, and each kind raises hypotheses from what it sees there. Those are then
tested on matches that had no part in raising them.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.estimates import estimate, verdict_on
from evoarena.playtesting.lineup import Lineup, PlaytestBot
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import Measure
from evoarena.playtesting.outcome import Extent, Tested, Verdict, excess_over
from evoarena.playtesting.places import Place
from evoarena.playtesting.playtest_map import Mask
from evoarena.playtesting.playtester import ORDINARY, Trial
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

Players = tuple[PlaytestBot | None, PlaytestBot | None]  # of a finding, unless an edit took what they name


@dataclass(frozen=True)
class MapSurvey:
    """A first batch of a trial's matches, in which to look for flaws."""

    map: AnalysedMap
    trial: Trial
    log: Log


@dataclass(frozen=True)
class Evidence:
    """The matches that a hypothesis was tested on."""

    map: AnalysedMap
    log: Log
    lineup: Callable[[int], Lineup]  # of the match with that number


@dataclass(frozen=True)
class Explanation:
    """Why a flaw is there, and what it covers."""

    cause: str
    extent: Extent
    position: Point | None = None  # of its mark, if the matches tell that better than the hypothesis
    moment: int | None = None  # the row of the log that the replay is to show, if not the usual one


@dataclass(frozen=True)
class Hypothesis:
    """A suspected flaw: that in the matches of `trial`, the ratio of `counts` lies beyond `limit`."""

    kind: "FindingKind"
    sentence: str  # in which {size} stands for the estimate
    position: Point  # of its mark on the map
    trial: Trial
    counts: Measure
    limit: float
    explain: Callable[[Evidence], Explanation]
    is_too_much: bool = True  # whether the flaw lies above the limit
    moments: Callable[[Log], Mask] | None = None  # the deaths or captures that a replay may show
    is_share: bool = True
    is_exact: bool = False  # whether the counts are the same in any match, so that there is no interval

    def excess(self, value: float) -> float:
        return excess_over(self.limit, value, self.is_too_much, self.is_share)

    def size_in(self, log: Log, tests: int = 1) -> Estimate:
        size = estimate(self.counts(log), log.variant, self.is_share, tests)
        return Estimate(size.value, size.value, size.value) if self.is_exact else size

    def verdict_on(self, size: Estimate) -> Verdict:
        return verdict_on(size, *((-math.inf, self.limit) if self.is_too_much else (self.limit, math.inf)))

    def excess_in(self, log: Log) -> float:
        return self.excess(self.size_in(log).value)


class FindingKind:
    """A kind of flaw. A subclass sets `name`, writes `suspect`, and changes whatever else differs."""

    name = ""  # in JSON, in expectations and in stored playtests
    is_grave = False  # whether it is an error, and not a warning
    extent = 300.0  # u; two findings that lie nearer are of one flaw
    is_sought_with_flags = True
    is_sought_without_flags = True
    is_sought_beside_exploits = False  # whether to survey the matches of an exploit that has a `preamble`
    figure = ""  # of `study/reference.py`, whose sentence would say the same as a finding
    is_of_whole_map = False  # whether it has no one place
    remedy = "It may need a larger change than an item, a spawn point or a block."  # if no repair is found
    shows_victim = False  # whether its replay follows the player who dies, and not the one who acts

    def survey_trial(self, playtest_map: AnalysedMap, ordinary: Trial) -> Trial | None:
        """The matches that `suspect` is shown. None if there is nothing to survey on this map."""
        return ordinary

    def suspect(self, survey: MapSurvey) -> Iterable[Hypothesis]:
        """The few hypotheses that are worth a test."""
        return ()

    def retest(self, playtest_map: AnalysedMap, trial: Trial, earlier: Tested) -> Iterable[Hypothesis]:
        """Hypotheses for a finding of the version before, if `suspect` might pass over its place."""
        return ()

    def repairs(self, editor: Editor, finding: Tested) -> Iterable[Change]:
        """The small changes that fit a finding's cause, the likeliest first."""
        return ()

    def probes(
        self, playtest_map: AnalysedMap, finding: Tested, players: Players, touched: Sequence[Point]
    ) -> list[Trial]:
        """The matches that show a finding on an edited map. `touched` has its place and the edits'."""
        first, second = players
        own = Trial("trying a change", (first,), (second,)) if first and second else ORDINARY
        return [trial] if (trial := self.survey_trial(playtest_map, own)) else []

    def gauge(self, survey: MapSurvey) -> list[tuple[float, float]]:
        """The excess and the size of whatever a probe's matches show of this kind of flaw."""
        return [(one.excess_in(survey.log), one.size_in(survey.log).value) for one in self.suspect(survey)]

    def place_of(self, playtest_map: AnalysedMap, position: Point) -> Place:
        """The place that a finding at this position is called after."""
        return playtest_map.places.near(position)

    def nearest(self, places: Floats, position: Point) -> int | None:
        """The index of the place that a finding at `position` is about, if one lies within the extent."""
        gaps = np.linalg.norm(places - position, axis=1)
        return int(gaps.argmin()) if gaps.min(initial=math.inf) < self.extent else None


def worst(hypotheses: Iterable[Hypothesis], log: Log, most: int = 3) -> list[Hypothesis]:
    """Those that look true so far, or else the nearest to it, whose test can clear the map of that kind."""

    def least_excess(hypothesis: Hypothesis) -> float:
        size = hypothesis.size_in(log)
        return hypothesis.excess(size.low if hypothesis.is_too_much else size.high)

    ranked = sorted(hypotheses, key=least_excess, reverse=True)[:most]
    return [one for one in ranked if one.excess_in(log) > 0] or ranked[:1]
