"""How high the arc of a jump pad should be, for the readers that aim pads themselves."""

from typing import NamedTuple


class Box(NamedTuple):
    """The size of a player or an item, in map units."""

    radius: float
    height: float


LARGE_PLAYER = Box(25.0, 88.0)  # under the ut2004 rules; an arc that it fits serves all bundled rules
SAMPLE_SPACING = 8.0  # u between the points at which an arc is tested
CLEARANCE_STEP = 16.0  # u, the least by which one try is higher than the last
_LEAST_CLEARANCE = 64.0  # u, to pass well over the edge of a ledge


def usual_clearance(across: float) -> float:
    """The units from the higher end of an arc to its apex. A long flat arc would be too fast to land."""
    return max(_LEAST_CLEARANCE, across / 6)


def next_clearance(clearance: float) -> float:
    """The clearance to try once an arc has met something."""
    return clearance + max(CLEARANCE_STEP, clearance / 8)
