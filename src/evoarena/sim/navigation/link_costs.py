"""What a link costs beyond the time that it takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.sim.engine.arena import MoverKind
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.navigation.graph import LinkKind

_STEPS_IN_THE_OPEN = 8  # a node with fewer walks is beside a wall
_BRINK_PRICE = 2.0  # a factor on the cost of walking to a node at a brink
_WALL_PRICE = 1.2  # the same beside a wall, on which a bot may snag
_PERCH_STEPS = 3  # a node at a brink with no more walks is a narrow ledge
_LONG_LEAP_MS = 800  # a longer leap onto such a ledge passes its trials, yet often fails in play
_PERCH_PRICE_MS = 8000  # for that leap, so that any fair detour wins
_TIMING_PRICE_MS = 2000  # for a leap to or from a platform that never rests


def adjust_costs(nodes: NDArray[Any], links: NDArray[Any], movers: NDArray[Any]) -> None:
    """Add the price of risk to the links' costs, and take off needless waiting."""
    _price_risk(nodes, links)
    _price_moving_ground(movers, links)
    _spare_waiting(movers, links)


def _price_risk(nodes: NDArray[Any], links: NDArray[Any]) -> None:
    walks = links["kind"] == LinkKind.WALK
    steps = np.bincount(links["source"][walks], minlength=len(nodes))
    by_wall, is_perch = steps < _STEPS_IN_THE_OPEN, nodes["at_brink"] & (steps <= _PERCH_STEPS)
    is_leap = np.isin(links["kind"], (LinkKind.DROP, LinkKind.JUMP))
    is_long_leap = is_leap & (links["duration_ms"] > _LONG_LEAP_MS)
    links["cost"][is_long_leap & is_perch[links["target"]]] += _PERCH_PRICE_MS
    prices = np.where(nodes["at_brink"], _BRINK_PRICE, np.where(by_wall, _WALL_PRICE, 1.0))
    links["cost"][walks] = links["cost"][walks] * prices[links["target"][walks]]


def _price_moving_ground(movers: NDArray[Any], links: NDArray[Any]) -> None:
    """Charge for leaps to or from a platform that never rests, which depend on timing."""
    leaps = np.flatnonzero((links["stop"] != NOBODY) & (links["kind"] == LinkKind.JUMP))
    links["cost"][leaps[movers["period_ms"][links["mover"][leaps]] > 0]] += _TIMING_PRICE_MS


def _spare_waiting(movers: NDArray[Any], links: NDArray[Any]) -> None:
    """Drop the wait from a step that works at both ends of a platform's bobbing, and so in between."""
    gated = np.flatnonzero((links["stop"] != NOBODY) & (links["kind"] == LinkKind.WALK))
    own = movers[links["mover"][gated]]
    gated = gated[(own["kind"] == MoverKind.BOBBING) & (own["travel"]["z"] != 0)]
    _, pair, counts = np.unique(links[["source", "target"]][gated], return_inverse=True, return_counts=True)
    free = gated[counts[pair] > 1]
    links["cost"][free] = links["duration_ms"][free]
    links["stop"][free] = links["mover"][free] = NOBODY
