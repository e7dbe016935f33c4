"""Testing hypotheses on fresh matches, and choosing the replay that shows each."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from evoarena.playtesting.findings import is_same_flaw
from evoarena.playtesting.hypotheses import Evidence, Explanation, Hypothesis
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import amount_text, by_the_map
from evoarena.playtesting.outcome import Extent, ReplayMoment, Tested
from evoarena.playtesting.playtest_map import point_of
from evoarena.playtesting.playtester import Playtester, Trial
from evoarena.sim.maps.level import Point

_AIM_STEP = 0.3  # a finding is also played at an aim so much lower, and so much higher
_MOST_SETTLED = 2  # trials; more would share the budget too thinly to settle any
_LEAD_IN = 4.0  # s of a replay before its moment
_WORST_FIRST = "failed", "undecided", "passed"


def too_close_to_tell(hypotheses: Sequence[Hypothesis], logs: dict[Trial, Log]) -> list[Trial]:
    """The trials of the few undecided hypotheses that look most like flaws, which more matches may settle."""
    sizes = [(one, one.size_in(logs[one.trial], len(hypotheses))) for one in hypotheses]
    undecided = [(one, one.excess(size.value)) for one, size in sizes if one.verdict_on(size) == "undecided"]
    undecided.sort(key=lambda pair: -pair[1])
    likely = [pair for pair in undecided if pair[1] > 0] or undecided
    return list(dict.fromkeys(one.trial for one, _ in likely))[:_MOST_SETTLED]


def verdicts_on(
    playtester: Playtester, hypotheses: Sequence[Hypothesis], logs: dict[Trial, Log], share: float
) -> list[Tested]:
    """The result of each test, the worst first. `share` of the budget tries the flaws at other aims."""

    def rank(pair: tuple[Hypothesis, Tested]) -> tuple[int, bool, float]:
        one, result = pair
        if result.verdict == "undecided":  # by how much of the interval lies beyond the limit
            near, far = sorted(map(one.excess, (result.size.low, result.size.high)))
            return _WORST_FIRST.index(result.verdict), not result.is_telling, -far / (far - near)
        return _WORST_FIRST.index(result.verdict), not one.kind.is_grave, -one.excess(result.size.value)

    pairs = [(one, _tested(playtester, one, logs[one.trial], len(hypotheses))) for one in hypotheses]
    pairs.sort(key=rank)
    results = [result for _, result in pairs]
    distinct = without_repeats(results)
    flaws = [(one, result) for one, result in pairs if result.verdict == "failed" and result in distinct]
    aims = [aim for step in (-1, 1) if 0 <= (aim := round(playtester.aim + step * _AIM_STEP, 6)) <= 1]
    trials = dict.fromkeys(one.trial for one, _ in flaws)
    for trial, aim in itertools.product(trials, aims):
        log = replace(playtester, aim=aim).log(trial, share / len(trials) / len(aims))
        for one, result in flaws:
            if one.trial == trial and one.excess_in(log) <= 0:
                result.vanishes_at.append(aim)
    return results


def without_repeats(results: Sequence[Tested]) -> list[Tested]:
    """The results, with only the first of those that are about one flaw."""
    kept: list[Tested] = []
    for one in results:
        if not any(is_same_flaw(one, other) for other in kept):
            kept.append(one)
    return kept


def _tested(playtester: Playtester, hypothesis: Hypothesis, log: Log, tests: int) -> Tested:
    verdict = hypothesis.verdict_on(size := hypothesis.size_in(log, tests))
    evidence = Evidence(playtester.map, log, partial(playtester.lineup, hypothesis.trial))
    explanation = Explanation("", Extent()) if verdict == "passed" else hypothesis.explain(evidence)
    position = explanation.position or hypothesis.position
    scene = _scene(evidence, hypothesis, position, explanation.moment)
    is_first = scene.seating.seats_of_first(playtester.map)[scene.seat]
    return Tested(
        kind=hypothesis.kind.name,
        verdict=verdict,
        sentence=hypothesis.sentence.replace("{size}", amount_text(size.value, hypothesis.is_share)),
        position=position,
        size=size,
        limit=hypothesis.limit,
        is_share=hypothesis.is_share,
        matches=len(log),
        vanishes_at=[],
        player=scene.seating.first if is_first else scene.seating.second,
        scene=scene,
        is_too_little=not hypothesis.is_too_much,
        cause=explanation.cause,
        extent=explanation.extent,
    )


def _scene(evidence: Evidence, hypothesis: Hypothesis, position: Point, row: int | None) -> ReplayMoment:
    """Where a replay opens: in the match that shows the flaw most, at the moment nearest to its place."""
    log, (tops, bottoms) = evidence.log, hypothesis.counts(evidence.log)
    if row is None:
        showing = (tops - hypothesis.limit * bottoms) * (1 if hypothesis.is_too_much else -1)
        moments = hypothesis.moments(log) if hypothesis.moments else np.zeros(len(log.time), bool)
        number = int(np.where(log.count(moments) > 0, showing, showing - np.ptp(showing) - 1).argmax())
        lineup, rows = evidence.lineup(number), np.flatnonzero(moments & (log.match == number))
        if lineup.start is not None:
            return ReplayMoment(lineup, 0.0, lineup.teams(evidence.map).index(0))
        if not len(rows):
            return ReplayMoment(lineup, 0.0, int(lineup.seats_of_first(evidence.map).argmax()))
        gaps = (np.linalg.norm(ends[rows] - position, axis=1) for ends in (log.place, log.origin))
        row = int(rows[np.minimum(*gaps).argmin()])
    seat = (log.subject if hypothesis.kind.shows_victim else log.actor)[row]
    is_shot = log.frags[row] and not by_the_map(log)[row]
    in_view = [point_of(log.place[row]), point_of(log.origin[row])] if is_shot else []
    time = max(float(log.time[row]) - _LEAD_IN, 0.0)
    return ReplayMoment(evidence.lineup(int(log.match[row])), time, int(seat), in_view)
