"""Judging a survivor on all its matches, so that one lucky generation cannot unseat it."""

import math
import statistics
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class MatchRecord(NamedTuple):
    total: float
    matches: int


BLANK = MatchRecord(0.0, 0)


def remembered(
    scores: NDArray[np.float64], earlier: list[MatchRecord], prior_matches: int
) -> tuple[NDArray[np.float64], list[MatchRecord]]:
    """The scores [genome, trial], each row shifted so that its mean is our best guess; and the new records.

    `earlier` are the records of the first genomes. The guess counts `prior_matches` more matches at the
    median of their new scores, which holds a newcomer's few results closer to par than a veteran's many.
    With no prior matches nothing is remembered.
    """
    if prior_matches == 0:
        return scores, []
    trials, totals = scores.shape[1], [math.fsum(row) for row in scores.tolist()]
    par = statistics.median(totals[: len(earlier)] or totals) / trials
    earlier = earlier + [BLANK] * (len(totals) - len(earlier))
    records = [
        MatchRecord(old.total + new, old.matches + trials) for old, new in zip(earlier, totals, strict=True)
    ]
    prior = prior_matches * par
    guesses = np.array([(record.total + prior) / (record.matches + prior_matches) for record in records])
    return scores + (guesses - np.array(totals) / trials)[:, None], records
