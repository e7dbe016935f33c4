"""A change: some edits that belong together, with their words."""

import math
from dataclasses import dataclass

from evoarena.common.wording import capitalised
from evoarena.playtesting.outcome import Extent
from evoarena.sim.maps.edits import BOXES, Edit

_COSTS = {"set": 0.6, "move": 1.0, "copy": 1.2, "remove": 1.5, "cover": 1.5, "clip": 0.3}
_FAR = 1500.0  # u of a move, or of a box's length, that cost as much again as moving at all
_SPOT = 40.0  # u; the radius that an edited entity is drawn with


@dataclass(frozen=True)
class Change:
    """One without edits stands for a change that could not be made, and adds nothing to another."""

    phrases: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()

    def __add__(self, other: "Change") -> "Change":
        return Change(self.phrases + other.phrases, self.edits + other.edits)

    @property
    def words(self) -> str:
        return capitalised("; ".join(self.phrases)) + "."

    @property
    def cost(self) -> float:
        """How large it is. Moving one item a short way is 1."""
        return sum(
            _COSTS[one.action] + math.dist(one.at, one.to or one.at) / _FAR * (one.action != "copy")
            for one in self.edits
        )

    @property
    def extent(self) -> Extent:
        """Discs at the entities, arrows for moves, and the outlines of boxes."""
        centres, lines = [], []
        for one in self.edits:
            (x, y, z), (u, v, _) = one.at, (to := one.to or one.at)
            if one.action in BOXES:
                lines += [
                    [(x, y, z), (u, y, z)],
                    [(u, y, z), (u, v, z)],
                    [(u, v, z), (x, v, z)],
                    [(x, v, z), (x, y, z)],
                ]
            else:
                centres.append(to)
                lines += [[one.at, ((x + u) / 2, (y + v) / 2, (z + to[2]) / 2), to]] * (one.action == "move")
        return Extent(centres, _SPOT, lines)
