"""A playtest's map with all that can be told of it without a match."""

from functools import cached_property

import numpy as np

from evoarena.playtesting.hazards import Hazard, hazards_of
from evoarena.playtesting.layout import layout_of
from evoarena.playtesting.outcome import Extent, MapLayout
from evoarena.playtesting.places import Places
from evoarena.playtesting.playtest_map import Indexes, PlaytestMap, point_of
from evoarena.playtesting.sight_table import SightTable
from evoarena.playtesting.travel import Travel
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

_POWERUP_WORTH = 150.0  # points of health, as bots count it
_WEAPON_WORTH = 75.0  # between the two armours


class AnalysedMap(PlaytestMap):
    """Each part is worked out on first use. Workers get only the `PlaytestMap`."""

    @cached_property
    def travel(self) -> Travel:
        return Travel(self)

    @cached_property
    def sight(self) -> SightTable:
        return SightTable(self, self.travel)

    @cached_property
    def hazards(self) -> list[Hazard]:
        return hazards_of(self)

    @cached_property
    def places(self) -> Places:
        return Places(self, self.travel, self.hazards)

    @cached_property
    def layout(self) -> MapLayout:
        return layout_of(self, self.travel, self.sight)

    @cached_property
    def team_times(self) -> Floats:
        """With flags, the mean seconds from a team's spawn points, indexed [team, node]."""
        return np.array([self.travel.team_times(team) for team in range(len(self.bases))])

    def item_name(self, item: int) -> str:
        return self.places.items[item].name

    def worth(self, item: int) -> float:
        """How much a major item matters, in points of health."""
        rules = self.item_rules[item]
        return {"weapon": _WEAPON_WORTH, "powerup": _POWERUP_WORTH}.get(rules.kind, rules.amount)

    def respawn_seconds(self, item: int) -> float:
        return self.baked_map.arena.items[item].respawn_ms / 1000

    def node_at(self, point: Point | Floats) -> int:
        return int(self.floor_nodes[self.floor_under(np.array(point))])

    def brink_over(self, point: Point | Floats) -> Point:
        """The nearest point of the floor as seen from above, since a fall ends far below its start."""
        return point_of(self.floor[np.linalg.norm(self.floor[:, :2] - point[:2], axis=1).argmin()])

    def exposure_at(self, point: Point | Floats) -> float:
        """The share of the floor from which a player there can be seen."""
        return float(self.sight.exposure[self.sight.of_floor[self.floor_under(np.array(point))]])

    def length_text(self, length: float) -> str:
        return self.baked_map.level.length_text(length)

    def line_along(self, way: Indexes) -> list[Point]:
        """A way of nodes as a line for the page, without the zigzag of the grid."""
        return [point_of(point) for point in self.travel.positions[[*way[:-1:3], way[-1]]].round()]

    def extent_of(self, floor: Floats) -> Extent:
        """Some of the floor, as discs that cover it."""
        size = 2 * self.baked_map.navigation.graph.spacing
        centres = floor[np.unique(floor // size, axis=0, return_index=True)[1]].round()
        return Extent(list(map(point_of, centres)), size)
