"""A map as a playtest sees it: its floor, spawn points, weapons and major items."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from evoarena.common.broadcast import Broadcast
from evoarena.compiled.records import as_numpy
from evoarena.sim.engine.naming import name_of_point
from evoarena.sim.engine.rulebook import NOBODY, Mode
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.geometry import spread_out
from evoarena.sim.maps.level import Point
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.navigation.graph import NOWHERE

Mask = NDArray[np.bool_]
Indexes = NDArray[np.intp]

_LEAST_MAJOR = {"weapon": 0, "powerup": 0, "armour": 50, "health": 100}  # of an item's amount
_LOOKOUTS = 32  # posts for campers that are spread over the floor
_SOON_MS = 5000  # it pays to stand on an item that comes back within this


class PlaytestMap(Broadcast):
    """A baked map and its number of players. Items are known by their index, as in `majors`."""

    def __init__(self, baked_map: BakedMap, players: int) -> None:
        self.baked_map, self.players = baked_map, players
        compiled_map, graph = baked_map.compiled_map, baked_map.navigation.graph
        self.mode, self.rules = compiled_map.mode, compiled_map.rules
        nodes, landmarks = as_numpy(graph.nodes), as_numpy(graph.landmarks)
        self.floor_nodes = np.flatnonzero(~(nodes["stranded"] | nodes["is_twin"]))
        self.floor = floats(nodes["position"])[self.floor_nodes]
        self.spawns = floats(as_numpy(compiled_map.arena.spawns)["position"])
        self.bases = floats(as_numpy(compiled_map.arena.bases))
        self.items, self.item_types = floats(landmarks["position"]), landmarks["type"]
        self.item_names, self.weapon_names = compiled_map.item_names, list(compiled_map.rules.weapons)
        self.item_rules = [list(compiled_map.rules.items.values())[kind] for kind in self.item_types]
        self.majors = [
            index
            for index, item in enumerate(self.item_rules)
            if landmarks["node"][index] != NOWHERE and item.amount >= _LEAST_MAJOR.get(item.kind, np.inf)
        ]
        self.weapon_items = {i: self.item_rules[i].of.lower() for i in self._majors_of("weapon")}
        self.supplies = self._majors_of("armour", "health", "powerup")
        self._nearest = KDTree(self.floor)

    @property
    def edition(self) -> int:
        return self.baked_map.edition

    def __reduce__(self) -> tuple[object, ...]:
        return PlaytestMap, (self.baked_map, self.players)

    @property
    def has_flags(self) -> bool:
        return self.mode is Mode.CTF

    @property
    def middle(self) -> Point:
        return self.on_floor(self.floor.mean(axis=0))

    @cached_property
    def weapons(self) -> list[str]:
        """The weapons that a player can have here."""
        book = self.baked_map.rulebook
        is_given = as_numpy(book.loadouts)["ammo"].max(axis=0) >= 0
        lying = set(self.weapon_items.values())
        return [name for index, name in enumerate(self.weapon_names) if is_given[index] or name in lying]

    @cached_property
    def posts(self) -> dict[str, Point]:
        """Where a player might camp, by names that a tree can use: at major items, and all over the floor."""
        nodes = as_numpy(self.baked_map.navigation.graph.nodes)[self.floor_nodes]
        is_firm = ~(nodes["swimming"] | nodes["at_brink"]) & (nodes["mover"] == NOBODY)
        lookouts = spread_out(self.floor[is_firm] if is_firm.any() else self.floor, _LOOKOUTS)
        items = [*self.majors, *self._quick_supplies()]
        posts = {self.item_names[index]: point_of(self.items[index]) for index in items}
        posts |= {name_of_point(place): point_of(place) for place in lookouts}
        self.baked_map.name_points(posts)
        return posts

    def floor_under(self, points: Floats) -> Indexes:
        """For each point, the index of the nearest point of `floor`."""
        return np.asarray(self._nearest.query(points)[1])

    def on_floor(self, point: Floats) -> Point:
        return point_of(self.floor[self.floor_under(point)])

    def _quick_supplies(self) -> list[int]:
        """Health and armour that come back so soon that it pays to stand on them."""
        spots, landmarks = self.baked_map.arena.items, self.baked_map.navigation.graph.landmarks
        return [
            index
            for index, item in enumerate(self.item_rules)
            if item.kind in ("health", "armour")
            and landmarks[index].node != NOWHERE
            and 0 < spots[index].respawn_ms <= _SOON_MS
        ]

    def _majors_of(self, *kinds: str) -> list[int]:
        return [index for index in self.majors if self.item_rules[index].kind in kinds]


def crowds(places: Floats, radius: float, most: int = 3) -> list[Floats]:
    """The middles of the densest groups of places, the densest first."""
    found: list[Floats] = []
    while len(places) and len(found) < most:
        found.append(places[KDTree(places).query_ball_point(places, radius / 2, return_length=True).argmax()])
        places = places[~within(places, found[-1], 2 * radius)]
    return found


def groups_of(points: Floats, gap: float) -> list[Indexes]:
    """The indexes of the points, in groups that no gap wider than this divides."""
    pairs = KDTree(points).query_pairs(gap, output_type="ndarray").T
    neighbours = sparse.coo_array((np.ones(pairs.shape[1]), tuple(pairs)), (len(points),) * 2)
    count, groups = connected_components(neighbours)
    return [np.flatnonzero(groups == group) for group in range(count)]


def within(points: Floats, centre: Point | Floats, radius: float) -> Mask:
    return np.asarray(np.linalg.norm(points - centre, axis=-1) <= radius)


def point_of(row: Floats) -> Point:
    x, y, z = row.tolist()
    return x, y, z


def words(name: str) -> str:
    return name.lower().replace("_", " ")
