"""Finding the levels of skill at which a bot wins given shares of its matches."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

# For each of some levels, the shares of the win in so many fresh matches.
Measure = Callable[[Sequence[float], int], list[list[float]]]

_GRID = [step / 10 for step in range(11)]  # the levels that are tried first
_GRID_MATCHES = 100
_ROUNDS = 4  # in which the best guess for each target is tried
_ROUND_MATCHES = 400  # after all rounds, a level's share is good to about three points
_NEAR = 0.08  # of level, within which the shares lie about on a line
_LEAST_SLOPE = 0.1  # share of wins for each level; more skill never hurts, whatever a few matches say


def levels_for(targets: Sequence[float], measure: Measure) -> list[float]:
    """A level from 0 to 1 for each of these rising shares of wins, the lowest first."""
    played = defaultdict(list, zip(_GRID, measure(_GRID, _GRID_MATCHES), strict=True))
    rising = np.sort([np.mean(played[level]) for level in _GRID])
    levels = [float(np.interp(target, rising, _GRID)) for target in targets]
    for _ in range(_ROUNDS):
        for level, shares in zip(levels, measure(levels, _ROUND_MATCHES), strict=True):
            played[level] += shares
        levels = [_corrected(level, target, played) for level, target in zip(levels, targets, strict=True)]
    return sorted(levels)


def _corrected(guess: float, target: float, played: dict[float, list[float]]) -> float:
    """Where the line through the results near a guess reaches the target."""
    offsets = np.array(list(played)) - guess
    weights = np.array(list(map(len, played.values()))) * np.exp(-((offsets / _NEAR) ** 2) / 2)
    slope, share = np.polyfit(offsets, [np.mean(one) for one in played.values()], 1, w=np.sqrt(weights))
    step = np.clip((target - share) / max(slope, _LEAST_SLOPE), -_NEAR, _NEAR)
    return float(np.clip(guess + step, 0, 1))
