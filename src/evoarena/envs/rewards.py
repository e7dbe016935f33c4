"""A step's rewards, from a formula or from a user's function."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.envs.spaces import Observed
from evoarena.search.loop import Formula
from evoarena.sim.match.batch.arenas import COUNTED

Numbers = NDArray[np.float64]
RewardFunction = Callable[[Mapping[str, Any], Observed], Any]


class FormulaReward:
    """The change in the value of a formula."""

    width = 1

    def __init__(self, text: str) -> None:
        self._formula = Formula(text, COUNTED, "reward")
        self._columns = {name: COUNTED.index(name) for name in self._formula.uses or ["seconds"]}

    def standing(self, totals: Numbers) -> Numbers:
        """For each row of statistics, the numbers whose changes are rewarded."""
        return self._formula({name: totals[:, at] for name, at in self._columns.items()})[:, None]

    def of(self, gains: Numbers, observations: Observed) -> Numbers:
        return gains[:, 0]


class FunctionReward:
    """What a function makes of the changes in the statistics, and of the new observation."""

    width = len(COUNTED)

    def __init__(self, function: RewardFunction, is_batched: bool) -> None:
        self._function, self._is_batched = function, is_batched

    def standing(self, totals: Numbers) -> Numbers:
        return totals.copy()

    def of(self, gains: Numbers, observations: Observed) -> Numbers:
        if self._is_batched:
            given = self._function(dict(zip(COUNTED, gains.T, strict=True)), observations)
        else:
            named = (dict(zip(COUNTED, row, strict=True)) for row in gains.tolist())
            given = list(map(self._function, named, observations))
        rewards = np.asarray(given)
        if (
            rewards.shape != (len(gains),)
            or rewards.dtype.kind not in "biuf"
            or not np.isfinite(rewards).all()
        ):
            raise InputError(
                f"The reward function gave {given!r:.80}. Give one finite number for each player."
            )
        return rewards.astype(np.float64)


Reward = FormulaReward | FunctionReward


def reward_of(given: Any, is_batched: bool) -> Reward:
    if isinstance(given, str):
        return FormulaReward(given)
    if callable(given):
        return FunctionReward(given, is_batched)
    raise InputError(
        f"The reward is {given!r:.80}. Give a formula as text, such as 'frags - deaths', or a function."
    )
