"""Ratios of counts with their intervals, where matches come in pairs that share a seed."""

import math

import numpy as np
from scipy.special import stdtrit

from evoarena.engine.shapes import Floats
from evoarena.match.statistics import PRIOR
from evoarena.playtesting.outcome import Change, Estimate, Verdict

Counts = tuple[Floats, Floats]  # the top and the bottom of a ratio, for each match

_RISK = 0.05


def estimate(counts: Counts, is_share: bool = True, tests: int = 1) -> Estimate:
    """By the delta method. The intervals of that many `tests` all hold at 95%, by Bonferroni's rule.

    A share first gets two hits and two misses, so that few or one-sided counts leave it in doubt.
    """
    tops, bottoms = map(_by_pair, counts)
    value = tops.sum() / bottoms.sum() if bottoms.any() else 0.0
    if is_share:
        tops, bottoms = np.append(tops, PRIOR), np.append(bottoms, np.ones_like(PRIOR))
    centre, errors = _linearised(tops, bottoms)
    margin = _margin(errors, tests)
    low, high = max(min(centre - margin, value), 0.0), max(centre + margin, value)
    return Estimate(float(value), float(low), float(min(high, 1.0) if is_share else high))


def change(measure: str, before: Counts, after: Counts, tests: int) -> Change:
    """Both were played on the same seeds, so what luck they share cancels."""
    (old, old_errors), (new, new_errors) = (_linearised(*map(_by_pair, one)) for one in (before, after))
    margin = _margin(new_errors - old_errors, tests)
    return Change(measure, old, new, new - old - margin, new - old + margin)


def verdict_on(size: Estimate, least: float, most: float) -> Verdict:
    if least <= size.low and size.high <= most:
        return "passed"
    return "failed" if size.high < least or size.low > most else "undecided"


def _by_pair(counts: Floats) -> Floats:
    return np.asarray(np.asarray(counts, float).reshape(-1, 2).sum(axis=1))


def _linearised(tops: Floats, bottoms: Floats) -> tuple[float, Floats]:
    """The ratio, and what each pair adds to its error."""
    total = bottoms.sum() or 1.0
    ratio = float(tops.sum() / total)
    return ratio, (tops - ratio * bottoms) / total


def _margin(errors: Floats, tests: int) -> float:
    count = len(errors)
    quantile = float(stdtrit(count - 1, 1 - _RISK / 2 / tests))
    return quantile * math.sqrt(float(errors @ errors) * count / (count - 1))
