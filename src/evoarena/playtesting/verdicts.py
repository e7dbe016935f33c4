"""Testing hypotheses on fresh matches, and choosing the replay that shows each."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evoarena.playtesting.findings import is_same_flaw
from evoarena.playtesting.hypotheses import Hypothesis
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import amount_text
from evoarena.playtesting.outcome import ReplayMoment, Tested
from evoarena.playtesting.playtester import Playtester, Trial

_AIM_STEP = 0.3  # a finding is also played at an aim so much lower, and so much higher
_MOST_SETTLED = 2  # trials; more would share the budget too thinly to settle any
_LEAD_IN = 6.0  # s of a replay before its moment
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
    size, scene = hypothesis.size_in(log, tests), _scene(playtester, hypothesis, log)
    is_first = scene.seating.seats_of_first(playtester.map)[scene.seat]
    return Tested(
        kind=hypothesis.kind.name,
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
    """Where a replay opens: in the match of the first round that shows the flaw most, at a middle moment."""
    tops, bottoms = hypothesis.counts(log)
    showing = (tops - hypothesis.limit * bottoms) * (1 if hypothesis.is_too_much else -1)
    moments = hypothesis.moments(log) if hypothesis.moments else np.zeros(len(log.time), bool)
    showing = np.where(log.count(moments) > 0, showing, showing - np.ptp(showing) - 1)
    number = int(showing[: playtester.round_size].argmax())
    lineup = playtester.lineup(hypothesis.trial, number)
    if not len(rows := np.flatnonzero(moments & (log.match == number))):
        return ReplayMoment(lineup, 0.0, int(lineup.seats_of_first(playtester.map).argmax()))
    row = rows[0 if hypothesis.trial.starts else len(rows) // 2]
    seats = log.subject if hypothesis.kind.shows_victim else log.actor
    return ReplayMoment(lineup, max(float(log.time[row]) - _LEAD_IN, 0.0), int(seats[row]))
