"""Finding the levels of skill at which a bot wins given shares of its matches."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np


class SkillLevel(NamedTuple):
    """Two places on the scale of skill, from 0 to 1."""

    general: float
    reaction: float


# For each of some levels, the shares of the win in so many fresh matches.
Measure = Callable[[Sequence[SkillLevel], int], list[list[float]]]
_Played = dict[float, list[float]]  # the shares so far, by the general level

_GRID = [step / 10 for step in range(11)]  # the levels that are tried first
_GRID_MATCHES = 100
_PROBE_MATCHES = 200  # on each side of a first guess
_ROUNDS = 3  # in which the best guess for each target is tried
_ROUND_MATCHES = 400  # after all rounds, a level's share is good to about three points
_NEAR = 0.08  # of level, within which the shares lie about on a line
_LEAST_SLOPE = 0.1  # share of wins for each level; more skill never hurts, whatever a few matches say


def levels_for(targets: Sequence[float], measure: Measure) -> list[SkillLevel]:
    """A level for each of these rising shares of wins, the lowest first.

    Bots notice enemies only when they decide, so their strength rises with the reaction time in steps, of up
    to 15 points. The reaction is therefore settled first, and the rest of the skill is then tuned smoothly.
    """
    rough = measure([SkillLevel(level, level) for level in _GRID], _GRID_MATCHES)
    reactions = np.interp(targets, np.sort(np.mean(rough, axis=1)), _GRID).tolist()
    generals = [
        _tuned(target, reaction, measure) for target, reaction in zip(targets, reactions, strict=True)
    ]
    return list(map(SkillLevel, sorted(generals), reactions))


def _tuned(target: float, reaction: float, measure: Measure) -> float:
    probes = [max(reaction - _NEAR, 0.0), min(reaction + _NEAR, 1.0)]
    shares = measure([SkillLevel(level, reaction) for level in probes], _PROBE_MATCHES)
    played = defaultdict(list, zip(probes, shares, strict=True))
    guess = _corrected(reaction, target, played)
    for _ in range(_ROUNDS):
        played[guess] += measure([SkillLevel(guess, reaction)], _ROUND_MATCHES)[0]
        guess = _corrected(guess, target, played)
    return guess


def _corrected(guess: float, target: float, played: _Played) -> float:
    """Where the line through the results near a guess reaches the target."""
    offsets, means = np.array(list(played)) - guess, [np.mean(one) for one in played.values()]
    weights = np.array(list(map(len, played.values()))) * np.exp(-((offsets / _NEAR) ** 2) / 2)
    slope = max(np.polyfit(offsets, means, 1, w=np.sqrt(weights))[0], _LEAST_SLOPE)
    step = np.average(offsets, weights=weights) + (target - np.average(means, weights=weights)) / slope
    return float(np.clip(guess + np.clip(step, -_NEAR, _NEAR), 0, 1))
