"""Tests of whether two groups of runs differ in their champions' scores."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from evoarena.evolving.groups import Groups

LEVEL = 0.05  # the chance that any of a table's differences is called real if none is


class Contrast(NamedTuple):
    first: str  # the group with the higher mean
    second: str
    difference: float
    low: float  # of Welch's 95% interval, which is for this pair alone
    high: float
    effect_size: float  # Hedges' g
    p: float  # of Welch's test
    p_corrected: float  # for the number of pairs, by Holm's method


def contrasts_of(groups: Groups) -> list[Contrast]:
    """Each pair of groups that were tested alike and have two ended runs each, the clearest first."""
    scores = {name: [one.run.strength.score for one in group if one.run] for name, group in groups.items()}
    ranked = sorted(
        (name for name in scores if len(scores[name]) > 1), key=lambda name: -np.mean(scores[name])
    )
    tests = {
        name: (repr(first.settings.test_conditions(first.inputs.assets)), first.tested_by.key)
        for name, (first, *_) in groups.items()
    }
    pairs = (pair for pair in itertools.combinations(ranked, 2) if tests[pair[0]] == tests[pair[1]])
    return corrected([contrast(one, other, scores[one], scores[other]) for one, other in pairs])


def contrast(first: str, second: str, ones: Sequence[float], others: Sequence[float]) -> Contrast:
    """Without any spread in either group, there is no test, and its figures are NaN."""
    counts, variances = (
        np.array([len(ones), len(others)]),
        np.array([np.var(x, ddof=1) for x in (ones, others)]),
    )
    difference, errors = float(np.mean(ones) - np.mean(others)), variances / counts
    if not variances.any():
        return Contrast(first, second, difference, *[np.nan] * 5)
    error, freedom = np.sqrt(errors.sum()), errors.sum() ** 2 / (errors**2 / (counts - 1)).sum()
    margin = float(special.stdtrit(freedom, 0.975) * error)
    p = float(2 * special.stdtr(freedom, -abs(difference) / error))
    pooled = np.sqrt(np.average(variances, weights=counts - 1))
    effect = float(difference / pooled * (1 - 3 / (4 * counts.sum() - 9)))
    return Contrast(first, second, difference, difference - margin, difference + margin, effect, p, p)


def corrected(contrasts: list[Contrast]) -> list[Contrast]:
    tested = sorted((one for one in contrasts if not np.isnan(one.p)), key=lambda one: one.p)
    raised = itertools.accumulate(
        (min(one.p * (len(tested) - at), 1.0) for at, one in enumerate(tested)), max
    )
    untested = [one for one in contrasts if np.isnan(one.p)]
    return [one._replace(p_corrected=p) for one, p in zip(tested, raised, strict=True)] + untested
