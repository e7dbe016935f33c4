"""Ratios of counts with their intervals.

Matches come in pairs that share a seed. Pairs on one variant of the map's graph are also more alike than
others, and more matches do not remove that variation. So an interval has two parts: the error among
the pairs, and what the variants differ by beyond that.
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
    among_variants = _margin_of_variants(errors, variants, tests)
    if is_share:
        tops, bottoms = np.append(tops, PRIOR), np.append(bottoms, np.ones_like(PRIOR))
    centre, errors = _linearised(tops, bottoms)
    margin = math.hypot(_margin_of_pairs(errors, tests), among_variants)
    low, high = max(min(centre - margin, value), 0.0), max(centre + margin, value)
    return Estimate(value, low, min(high, 1.0) if is_share else high)


def change(measure: str, before: Counts, after: Counts, variants: Floats, tests: int) -> Change:
    """Both were played on the same seeds, so what luck they share cancels."""
    (old, old_errors), (new, new_errors) = (_linearised(*map(_by_pair, one)) for one in (before, after))
    errors = new_errors - old_errors
    margin = math.hypot(_margin_of_pairs(errors, tests), _margin_of_variants(errors, variants, tests))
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


def _margin_of_pairs(errors: Floats, tests: int) -> float:
    return _quantile(len(errors), tests) * math.sqrt(_variance(errors))


def _margin_of_variants(errors: Floats, variants: Floats, tests: int) -> float:
    """`errors` has an entry for each pair, and `variants` one for each match."""
    sums = np.asarray(np.bincount(np.unique(variants[::2], return_inverse=True)[1], errors), float)
    if len(sums) == 1:
        return 0.0
    return _quantile(len(sums), tests) * math.sqrt(max(_variance(sums) - _variance(errors), 0))


def _variance(errors: Floats) -> float:
    """Of their sum."""
    return float(errors @ errors) * len(errors) / (len(errors) - 1)


def _quantile(count: int, tests: int) -> float:
    return float(stdtrit(count - 1, 1 - _RISK / 2 / tests))
