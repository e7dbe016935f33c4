"""Ratios of counts with their intervals.

Matches come in pairs that share a seed. Pairs on one variant of the map's graph are also more alike than
others, and more matches do not remove that variation. So an interval is the wider of two: that among the
pairs, and that among the variants.
"""

import math

import numpy as np
from scipy.special import stdtrit

from evoarena.engine.shapes import Floats
from evoarena.match.statistics import PRIOR
from evoarena.playtesting.outcome import Change, Estimate, Verdict

Counts = tuple[Floats, Floats]  # the top and the bottom of a ratio, for each match

_RISK = 0.05


def estimate(counts: Counts, variants: Floats, is_share: bool = True, tests: int = 1) -> Estimate:
    """By the delta method. The intervals of that many `tests` all hold at 95%, by Bonferroni's rule.

    A share first gets two hits and two misses, so that few or one-sided counts leave it in doubt.
    """
    tops, bottoms = map(_by_pair, counts)
    value, errors = _linearised(tops, bottoms)
    among_variants = _margin(_by_variant(errors, variants), tests)
    if is_share:
        tops, bottoms = np.append(tops, PRIOR), np.append(bottoms, np.ones_like(PRIOR))
    centre, errors = _linearised(tops, bottoms)
    margin = _margin(errors, tests)
    low, high = min(centre - margin, value - among_variants), max(centre + margin, value + among_variants)
    return Estimate(value, max(low, 0.0), min(high, 1.0) if is_share else high)


def change(measure: str, before: Counts, after: Counts, variants: Floats, tests: int) -> Change:
    """Both were played on the same seeds, so what luck they share cancels."""
    (old, old_errors), (new, new_errors) = (_linearised(*map(_by_pair, one)) for one in (before, after))
    errors = new_errors - old_errors
    margin = max(_margin(errors, tests), _margin(_by_variant(errors, variants), tests))
    return Change(measure, old, new, new - old - margin, new - old + margin)


def verdict_on(size: Estimate, least: float, most: float) -> Verdict:
    if least <= size.low and size.high <= most:
        return "passed"
    return "failed" if size.high < least or size.low > most else "undecided"


def _by_pair(counts: Floats) -> Floats:
    return np.asarray(np.asarray(counts, float).reshape(-1, 2).sum(axis=1))


def _by_variant(errors: Floats, variants: Floats) -> Floats:
    """The sums of the pairs' errors. `variants` has an entry for each match."""
    return np.asarray(np.bincount(np.unique(variants[::2], return_inverse=True)[1], errors), float)


def _linearised(tops: Floats, bottoms: Floats) -> tuple[float, Floats]:
    """The ratio, and what each pair adds to its error."""
    total = bottoms.sum() or 1.0
    ratio = float(tops.sum() / total)
    return ratio, (tops - ratio * bottoms) / total


def _margin(errors: Floats, tests: int) -> float:
    if (count := len(errors)) == 1:
        return 0.0
    quantile = float(stdtrit(count - 1, 1 - _RISK / 2 / tests))
    return quantile * math.sqrt(float(errors @ errors) * count / (count - 1))
