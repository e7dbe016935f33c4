"""What a link costs beyond the time that it takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.sim.engine.arena import MoverKind
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.navigation.graph import LinkKind

_STEPS_IN_THE_OPEN = 8
_BRINK_PRICE, _WALL_PRICE = 2.0, 1.2  # factors on the cost of walking to such a node
# A long leap onto a ledge with few steps to take from it passes its trials, yet often fails in play.
_PERCH_STEPS, _LONG_LEAP_MS, _PERCH_PRICE_MS = 3, 800, 8000
_TIMING_PRICE_MS = 2000


def price_risk(nodes: NDArray[Any], links: NDArray[Any]) -> None:
    walks = links["kind"] == LinkKind.WALK
    steps = np.bincount(links["source"][walks], minlength=len(nodes))
    by_wall, is_perch = steps < _STEPS_IN_THE_OPEN, nodes["at_brink"] & (steps <= _PERCH_STEPS)
    is_long_leap = np.isin(links["kind"], (LinkKind.DROP, LinkKind.JUMP)) & (
        links["duration_ms"] > _LONG_LEAP_MS
    )
    links["cost"][is_long_leap & is_perch[links["target"]]] += _PERCH_PRICE_MS
    prices = np.where(nodes["at_brink"], _BRINK_PRICE, np.where(by_wall, _WALL_PRICE, 1.0))
    links["cost"][walks] = links["cost"][walks] * prices[links["target"][walks]]


def price_moving_ground(movers: NDArray[Any], links: NDArray[Any]) -> None:
    """A leap to or from a platform that never rests depends on timing far more than a step does."""
    leaps = np.flatnonzero((links["stop"] != NOBODY) & (links["kind"] == LinkKind.JUMP))
    links["cost"][leaps[movers["period_ms"][links["mover"][leaps]] > 0]] += _TIMING_PRICE_MS


def spare_waiting(movers: NDArray[Any], links: NDArray[Any]) -> None:
    """A step that works at both ends of a platform's bobbing up and down works in between too."""
    gated = np.flatnonzero((links["stop"] != NOBODY) & (links["kind"] == LinkKind.WALK))
    own = movers[links["mover"][gated]]
    gated = gated[(own["kind"] == MoverKind.BOBBING) & (own["travel"]["z"] != 0)]
    _, pair, counts = np.unique(links[["source", "target"]][gated], return_inverse=True, return_counts=True)
    free = gated[counts[pair] > 1]
    links["cost"][free] = links["duration_ms"][free]
    links["stop"][free] = links["mover"][free] = NOBODY
