"""Suspicions, and their test on matches that had no part in raising them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.playtesting.estimates import Counts, estimate, verdict_on
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import amount_text
from evoarena.playtesting.outcome import EXTENTS, GRAVE, Kind, ReplayMoment, Tested, Verdict
from evoarena.playtesting.playtest_map import Mask
from evoarena.playtesting.playtester import Playtester, Trial
from evoarena.sim.maps.level import Point

_OTHER_AIM = 0.3  # to either side
_MOST_SETTLED = 2  # trials; more would share the budget too thinly to settle any
_LEAD_IN = 6.0  # s of a replay before its moment


@dataclass(frozen=True)
class Hypothesis:
    kind: Kind
    sentence: str  # in which {size} stands for the estimate
    position: Point
    trial: Trial
    counts: Callable[[Log], Counts]
    limit: float
    is_too_much: bool = True  # whether the flaw lies above the limit
    moments: Callable[[Log], Mask] | None = None  # that show it
    is_share: bool = True

    def excess(self, value: float) -> float:
        """Positive beyond the limit; for a share, 1 at its end."""
        if not self.is_too_much:
            return 1 - value / self.limit
        return (value - self.limit) / (1 - self.limit if self.is_share else self.limit)

    def size_in(self, log: Log, tests: int = 1) -> Estimate:
        return estimate(self.counts(log), log.variant, self.is_share, tests)

    def verdict_on(self, size: Estimate) -> Verdict:
        return verdict_on(size, *((-math.inf, self.limit) if self.is_too_much else (self.limit, math.inf)))

    def excess_in(self, log: Log) -> float:
        return self.excess(self.size_in(log).value)


def worst(hypotheses: Sequence[Hypothesis], log: Log, most: int = 3) -> list[Hypothesis]:
    """Those that look true so far, or else the nearest to it, whose test can clear the map of that kind."""

    def least_excess(hypothesis: Hypothesis) -> float:
        size = hypothesis.size_in(log)
        return hypothesis.excess(size.low if hypothesis.is_too_much else size.high)

    ranked = sorted(hypotheses, key=least_excess, reverse=True)[:most]
    return [hypothesis for hypothesis in ranked if hypothesis.excess_in(log) > 0] or ranked[:1]


def too_close_to_tell(hypotheses: Sequence[Hypothesis], logs: dict[Trial, Log]) -> list[Trial]:
    """The trials of the few undecided hypotheses that look most like flaws, which more matches may settle."""
    sizes = [
        (hypothesis, hypothesis.size_in(logs[hypothesis.trial], len(hypotheses))) for hypothesis in hypotheses
    ]
    undecided = [
        (hypothesis, size) for hypothesis, size in sizes if hypothesis.verdict_on(size) == "undecided"
    ]
    undecided.sort(key=lambda pair: -pair[0].excess(pair[1].value))
    likely = [pair for pair in undecided if pair[0].excess(pair[1].value) > 0] or undecided
    return list(dict.fromkeys(hypothesis.trial for hypothesis, _ in likely))[:_MOST_SETTLED]


def tested(
    playtester: Playtester, hypotheses: Sequence[Hypothesis], logs: dict[Trial, Log], share: float
) -> list[Tested]:
    """The worst first. `logs` are of `lab`'s seeds, and `share` pays for trying the flaws at other aims."""
    results = [
        (hypothesis, _tested(playtester, hypothesis, logs[hypothesis.trial], len(hypotheses)))
        for hypothesis in hypotheses
    ]
    order = {"failed": 0, "undecided": 1, "passed": 2}
    results.sort(
        key=lambda pair: (
            order[pair[1].verdict],
            pair[0].kind not in GRAVE,
            -pair[0].excess(pair[1].size.value),
        )
    )
    distinct = without_repeats([result for _, result in results])
    flaws = [(hypothesis, one) for hypothesis, one in results if one.verdict == "failed" and one in distinct]
    aims = [aim for step in (-1, 1) if 0 <= (aim := round(playtester.aim + step * _OTHER_AIM, 6)) <= 1]
    trials = dict.fromkeys(hypothesis.trial for hypothesis, _ in flaws)
    for trial, aim in ((trial, aim) for trial in trials for aim in aims):
        log = replace(playtester, aim=aim).log(trial, share / len(trials) / len(aims))
        for hypothesis, result in flaws:
            if hypothesis.trial == trial and hypothesis.excess_in(log) <= 0:
                result.vanishes_at.append(aim)
    return [result for _, result in results]


def without_repeats(results: Sequence[Tested]) -> list[Tested]:
    """Of those that are about one flaw, only the first."""
    kept: list[Tested] = []
    for one in results:
        alike = (other for other in kept if other.kind == one.kind)
        if not any(math.dist(one.position, other.position) < EXTENTS[one.kind] for other in alike):
            kept.append(one)
    return kept


def _tested(playtester: Playtester, hypothesis: Hypothesis, log: Log, tests: int) -> Tested:
    size = hypothesis.size_in(log, tests)
    scene = _scene(playtester, hypothesis, log)
    is_first = scene.seating.seats_of_first(playtester.map)[scene.seat]
    return Tested(
        kind=hypothesis.kind,
        verdict=hypothesis.verdict_on(size),
        sentence=hypothesis.sentence.replace("{size}", amount_text(size.value, hypothesis.is_share)),
        position=hypothesis.position,
        size=size,
        limit=hypothesis.limit,
        is_share=hypothesis.is_share,
        matches=len(log),
        vanishes_at=[],
        player=scene.seating.first if is_first else scene.seating.second,
        scene=scene,
    )


def _scene(playtester: Playtester, hypothesis: Hypothesis, log: Log) -> ReplayMoment:
    """From one of the first matches that show it most, at the middle one of its moments."""
    tops, bottoms = hypothesis.counts(log)
    showing = (tops - hypothesis.limit * bottoms) * (1 if hypothesis.is_too_much else -1)
    moments = hypothesis.moments(log) if hypothesis.moments else np.zeros(len(log.time), bool)
    number = int(
        np.where(log.count(moments) > 0, showing, showing - np.ptp(showing) - 1)[
            : playtester.round_size
        ].argmax()
    )
    lineup, rows = (
        playtester.lineup(hypothesis.trial, number),
        np.flatnonzero(moments & (log.match == number)),
    )
    if not len(rows):
        return ReplayMoment(lineup, 0.0, int(lineup.seats_of_first(playtester.map).argmax()))
    row = rows[0 if hypothesis.trial.starts else len(rows) // 2]
    tracked = log.subject if hypothesis.kind == "deadly-fall" else log.actor
    return ReplayMoment(lineup, max(float(log.time[row]) - _LEAD_IN, 0.0), int(tracked[row]))
