"""Estimates from a playtest's matches, which come in pairs and take turns on the map's graphs."""

import math

from evoarena.common import statistics
from evoarena.common.statistics import Estimate, by_pair, linearised, margin_of
from evoarena.playtesting.outcome import Change, Verdict
from evoarena.sim.engine.shapes import Floats

Counts = tuple[Floats, Floats]  # the top and the bottom of a ratio, for each match


def estimate(counts: Counts, variants: Floats, is_share: bool = True, tests: int = 1) -> Estimate:
    """The ratio of the counts. `variants` has an entry for each match."""
    tops, bottoms = (2 * by_pair(one) for one in counts)
    found = statistics.estimate(tops, bottoms, is_share=is_share, groups=variants[::2], tests=tests)
    return found.within(0.0, math.inf)


def change(measure: str, before: Counts, after: Counts, variants: Floats, tests: int) -> Change:
    """How a measure has moved. Both were played on the same seeds, so the luck that they share cancels."""
    (old, old_errors), (new, new_errors) = (linearised(*map(by_pair, one)) for one in (before, after))
    margin = margin_of(new_errors - old_errors, variants[::2], tests)
    return Change(measure, old, new, new - old - margin, new - old + margin)


def verdict_on(size: Estimate, least: float, most: float) -> Verdict:
    if least <= size.low and size.high <= most:
        return "passed"
    return "failed" if size.high < least or size.low > most else "undecided"
