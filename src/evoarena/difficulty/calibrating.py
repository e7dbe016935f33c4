"""Opponents that win a chosen share of their matches against a reference."""

from collections.abc import Iterator, Sequence

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.playtesting.estimates import estimate
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.match_counts import Count
from evoarena.playtesting.outcome import Elite
from evoarena.playtesting.playtester import Playtester, Trial
from evoarena.sim.engine.shapes import Floats

_SORTING = 24  # matches for each style, to find the one nearest to a target
_STEPS = 14  # in which its aim is adjusted
_STEP_MATCHES = 64  # in each of those
_TEST_MATCHES = 600  # for the reported score, which is then good to about four points
_GAIN = 2.5  # of aim for each share of wins that is missing, at first; it shrinks as the evidence grows


def calibrated(
    playtester: Playtester, elites: Sequence[Elite], reference: PlaytestBot, targets: Sequence[float]
) -> Iterator[tuple[Elite, PlaytestBot, Estimate]]:
    """For each target, the nearest style still free, with its aim adjusted; and its score on fresh seeds."""

    def wins(playtester: Playtester, players: Sequence[PlaytestBot], numbers: range) -> Floats:
        trials = [Trial("measuring opponents", (player,), (reference,)) for player in players]
        return playtester.total_counts(trials, numbers)[:, Count.WINS] / len(numbers)

    scores, taken = wins(playtester, [one.player for one in elites], range(_SORTING)), np.zeros(len(elites))
    for target in targets:
        nearest = int((abs(scores - target) + taken).argmin())
        elite, aim = elites[nearest], playtester.aim
        taken[nearest] += 1
        for step in range(1, _STEPS + 1):
            numbers = range(step * _STEP_MATCHES, (step + 1) * _STEP_MATCHES)
            shortfall = target - float(wins(playtester, [_aiming(elite.player, aim)], numbers)[0])
            aim = min(max(aim + _GAIN / (step + 1) * shortfall, 0.0), 1.0)
        player = _aiming(elite.player, aim)
        fresh, test = playtester.afresh(), Trial("testing an opponent", (player,), (reference,))
        shares = fresh.match_counts([test], range(_TEST_MATCHES))[0, :, Count.WINS]
        variants = np.array([fresh.lineup(test, number).variant for number in range(_TEST_MATCHES)], float)
        yield elite, player, estimate((shares, np.ones(_TEST_MATCHES)), variants)


def _aiming(player: PlaytestBot, aim: float) -> PlaytestBot:
    return player.with_settings(skill={"aim": round(aim, 2)})
