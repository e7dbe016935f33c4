"""Means and ratios of independent results, with 95% intervals."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    ratio: float
    low: float
    high: float


@dataclass(frozen=True)
class Mean:
    """A single value has no interval."""

    mean: float
    low: float | None
    high: float | None


def ratio_of(tops: Sequence[float], bottoms: Sequence[float]) -> Ratio | None:
    """The ratio of two sums of counts, paired by match, or None if the lower sum is 0.

    The interval is the delta method's, which allows for the two counts of a match depending on each other.
    """
    if not any(bottoms):
        return None
    ratio = math.fsum(tops) / math.fsum(bottoms)
    residuals = [top - ratio * bottom for top, bottom in zip(tops, bottoms, strict=True)]
    margin = _margin(residuals) / statistics.fmean(bottoms)
    return Ratio(ratio, max(ratio - margin, 0.0), ratio + margin)


def mean_of(values: Sequence[float], least: float = -math.inf, most: float = math.inf) -> Mean:
    """The interval is cut off where the values cannot lie."""
    mean = statistics.fmean(values)
    if len(values) == 1:
        return Mean(mean, None, None)
    return Mean(mean, max(mean - _margin(values), least), min(mean + _margin(values), most))


def _margin(values: Sequence[float]) -> float:
    """Half the width of Student's interval for their mean."""
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(len(values) - 1, 0.975)) * statistics.stdev(values) / math.sqrt(len(values))
