"""Cutting from a champion whatever it turns out never to use."""

from collections.abc import Callable, Sequence

import numpy as np

from evoarena.search.loop.trials import CanonicalGenome, Trials
from evoarena.search.optimisers.optimiser import Genome

_SIEVE = 2  # matches that all cuts play first, since most fail already there


def pruned(
    champion: CanonicalGenome[Genome],
    cuts: Callable[[CanonicalGenome[Genome]], list[CanonicalGenome[Genome]]],
    play: Callable[[Sequence[CanonicalGenome[Genome]], int], Trials],
    matches: int,
) -> CanonicalGenome[Genome]:
    """Make cut after cut, the largest first, while one leaves every statistic of every match as it was.

    `play` must use the same seeds each time. Luck plays no part: a cut either changes a match or does not.
    """
    reference, refused = play([champion], matches), set[bytes]()
    while True:
        options = {cut.key: cut for cut in cuts(champion) if cut.key not in refused}
        ordered = sorted(options.values(), key=lambda cut: cut.size)
        sieved = play(ordered, min(_SIEVE, matches)) if ordered else reference
        for row, cut in enumerate(ordered):
            if _agrees(sieved, row, reference) and _agrees(play([cut], matches), 0, reference):
                champion = cut
                break
            refused.add(cut.key)
        else:
            return champion


def _agrees(trials: Trials, row: int, reference: Trials) -> bool:
    return all(
        np.array_equal(values[row], reference.statistics[name][0, : values.shape[1]])
        for name, values in trials.statistics.items()
    )
