"""Estimates from independent results, with their 95% intervals. All intervals are made here."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RISK = 0.05
_PRIOR = (0.0, 0.0, 1.0, 1.0)  # two losses and two wins, as in Agresti and Coull's interval


@dataclass(frozen=True)
class Estimate:
    """A value and its interval, whose ends are NaN if there was only one result.

    Results call the value a `score`, a `ratio` or a `mean`. `called` says which, for JSON.
    """

    value: float
    low: float
    high: float
    called: str = field(default="value", repr=False, compare=False)

    def __iter__(self) -> Iterator[float]:
        return iter((self.value, self.low, self.high))

    @property
    def score(self) -> float:
        return self.value

    ratio = mean = score

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.low)

    @property
    def data(self) -> dict[str, float | None]:
        """The estimate as JSON has it."""
        ends = {"low": self.low, "high": self.high}
        return {self.called: self.value} | {key: x if self.has_interval else None for key, x in ends.items()}

    def within(self, least: float, most: float) -> "Estimate":
        """The same estimate, with its interval cut off where the values cannot lie."""
        return replace(self, low=max(self.low, least), high=min(self.high, most))


def estimate(
    tops: ArrayLike, bottoms: ArrayLike, *, is_share: bool = False, groups: ArrayLike = (), tests: int = 1
) -> Estimate:
    """The ratio of two sums over independent results, with Student's interval by the delta method.

    A share first gets two hits and two misses, so that few or one-sided results leave it in doubt. `groups`
    and `tests` are as for `margin_of`.
    """
    value, errors = linearised(tops, bottoms)
    among_groups, centre = _margin_of_groups(errors, groups, tests), value
    if is_share:
        centre, errors = linearised(np.append(tops, _PRIOR), np.append(bottoms, np.ones_like(_PRIOR)))
    margin = math.hypot(margin_of(errors, (), tests), among_groups)
    found = Estimate(value, min(centre - margin, value), max(centre + margin, value))
    return found.within(0.0, 1.0) if is_share else found


def mean_of(values: ArrayLike) -> Estimate:
    return replace(estimate(values, np.ones_like(values)), called="mean")


def ratio_of(tops: ArrayLike, bottoms: ArrayLike) -> Estimate | None:
    """The ratio of two sums of counts that are paired by match, or None if the lower sum is 0."""
    return replace(estimate(tops, bottoms).within(0.0, math.inf), called="ratio") if np.any(bottoms) else None


def score_of(shares: ArrayLike) -> Estimate:
    """A share of wins, a draw being half. Draws narrow the interval, as they vary less than wins."""
    return replace(estimate(shares, np.ones_like(shares), is_share=True), called="score")


def by_pair(counts: ArrayLike) -> NDArray[np.float64]:
    """The mean of each two matches. They share a seed, so it is the pairs that are independent."""
    return np.asarray(np.asarray(counts, float).reshape(-1, 2).mean(axis=1))


def linearised(tops: ArrayLike, bottoms: ArrayLike) -> tuple[float, NDArray[np.float64]]:
    """The ratio of the two sums, and what each result adds to its error."""
    tops, bottoms = np.asarray(tops, float), np.asarray(bottoms, float)
    total = math.fsum(bottoms) or 1.0
    ratio = math.fsum(tops) / total
    return ratio, (tops - ratio * bottoms) / total


def margin_of(errors: NDArray[np.float64], groups: ArrayLike = (), tests: int = 1) -> float:
    """Half the width of the interval for the sum of these errors.

    `groups` numbers the results that have something in common, if any do; what the groups differ by is then
    included. The intervals of so many `tests` hold together, by Bonferroni's rule.
    """
    if len(errors) < 2:
        return math.nan
    own = _quantile(len(errors), tests) * math.sqrt(_variance(errors))
    return math.hypot(own, _margin_of_groups(errors, groups, tests))


def _margin_of_groups(errors: NDArray[np.float64], groups: ArrayLike, tests: int) -> float:
    """The margin that comes from what the groups differ by, beyond the chance of their results."""
    names, members = np.unique(np.asarray(groups), return_inverse=True)
    if len(names) < 2:
        return 0.0
    sums = np.asarray(np.bincount(members, errors), float)
    return _quantile(len(sums), tests) * math.sqrt(max(_variance(sums) - _variance(errors), 0))


def _variance(errors: NDArray[np.float64]) -> float:
    """The variance of the sum of these errors."""
    return float(errors @ errors) * len(errors) / (len(errors) - 1)


def _quantile(count: int, tests: int) -> float:
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(count - 1, 1 - _RISK / 2 / tests))
