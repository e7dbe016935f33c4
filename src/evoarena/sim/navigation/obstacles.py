"""Why bots do not get to a place: how near they come, and what is in the way."""

import math
from dataclasses import astuple
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from evoarena.common.wording import place_text
from evoarena.compiled.records import as_numpy
from evoarena.compiled.vectors import Vec, raised
from evoarena.sim.engine.arena import ITEM_HALF_SIZE
from evoarena.sim.engine.builder import free_spot
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.clipping import STOPS_PLAYERS
from evoarena.sim.engine.probes import Hits, cast_rays, sweep_players
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Contents, Entity, Point
from evoarena.sim.navigation.baking import flood, spacing_for

_MOST_PLACES = 2500  # that are explored around the place
_NEIGHBOURS = 24  # reached places that are paired with each of those
_MOST_PAIRS = 3000
_CRAWLER = 20.0  # u: the height of a player who finds the openings that are too low
_DOOR_DEPTH = 192.0  # u between two places that one door parts
_STRIDE = 2.0  # u between the points at which a gap is measured
_UP = np.array([0.0, 0.0, 1.0])


class Obstacle(NamedTuple):
    sentence: str
    nearest: Point  # of the places that bots reach


class Obstacles:
    """Finds what parts places from the `reached` ones."""

    def __init__(self, compiled_map: CompiledMap, reached: Floats) -> None:
        self._map, self._scene, self._reached = compiled_map, compiled_map.empty_scene(), reached
        self._nearest, self._spacing = KDTree(reached), spacing_for(compiled_map)
        self._physics, self._length = compiled_map.rulebook.physics, compiled_map.level.length_text
        self._known: list[tuple[KDTree, Obstacle]] = []  # for each island
        physics = self._physics
        jump = physics.jump_speed**2 / (2 * physics.gravity) * (1 + physics.air_jumps)
        self._highest = math.floor(jump + physics.step_height * physics.steps_in_air)
        aloft = 2 * physics.jump_speed / physics.gravity * (1 + physics.air_jumps)
        self._widest = math.floor(physics.speed * aloft + 2 * physics.radius)

    def before(self, item: Vec) -> Obstacle:
        """What keeps bots from an item or a flag."""
        soles = raised(item, 1 - ITEM_HALF_SIZE.z)
        for island, obstacle in self._known:
            if island.query(astuple(soles))[0] < self._spacing:
                return obstacle
        start = free_spot(self._scene, soles)
        flooded = flood(self._map, start or soles, _MOST_PLACES)
        if not len(flooded) or self._are_reached(flooded[:1])[0]:
            return self._in_place(np.array(astuple(soles)), flooded, has_room=start is not None)
        is_reached = self._are_reached(flooded)
        island = self._first_stretch(flooded[~is_reached]) if is_reached.any() else flooded
        starts, ends = self._pairs(island)
        found = self._door(starts, ends) or self._low_opening(start or soles, not is_reached.any())
        self._known.append((KDTree(island), found or self._leap(starts, ends) or self._wall(starts, ends)))
        return self._known[-1][1]

    def _are_reached(self, places: Floats) -> NDArray[np.bool_]:
        return np.asarray(self._nearest.query(places)[0] < 0.7 * self._spacing)

    def _first_stretch(self, places: Floats) -> Floats:
        """The places that adjoin the first. Others lie beyond a drop or a teleporter, and may be far off."""
        tree = KDTree(places)
        labels = connected_components(tree.sparse_distance_matrix(tree, 1.6 * self._spacing))[1]
        return np.asarray(places[labels == labels[0]])

    def _obstacle(self, nearest: Floats, cause: str) -> Obstacle:
        place = place_text(self._map.level.in_file(nearest))
        return Obstacle(f"They get as near as {place}. {cause}.", tuple(nearest.tolist()))

    def _in_place(self, soles: Floats, flooded: Floats, has_room: bool) -> Obstacle:
        """Why a thing is not taken that has no floor of its own."""
        nearest = self._reached[self._nearest.query(soles)[1]]
        if not has_room:
            return self._obstacle(nearest, f"There is no room for a player, who is {self._size()}")
        if not len(flooded):
            return self._obstacle(
                nearest, "It is in or over a pit, lava, or a volume that hurts or moves players"
            )
        return self._obstacle(nearest, f"It is {self._length(soles[2] - flooded[0, 2])} above the floor")

    def _size(self) -> str:
        height = self._physics.crouch_height or self._physics.height
        posture = "when crouching" if self._physics.crouch_height else "and cannot crouch"
        return f"{self._length(2 * self._physics.radius)} wide and {self._length(height)} high {posture}"

    def _pairs(self, island: Floats) -> tuple[Floats, Floats]:
        """Reached places and places of the island, the closest first."""
        gaps, neighbours = self._nearest.query(
            island, list(range(1, min(_NEIGHBOURS, len(self._reached)) + 1))
        )
        own, rank = np.unravel_index(np.argsort(gaps, axis=None, kind="stable")[:_MOST_PAIRS], gaps.shape)
        return self._reached[neighbours[own, rank]], island[own]

    def _across(self, starts: Floats, ends: Floats, meets_movers: bool = True) -> Hits:
        """Level moves at the height of the higher end, which count as blocked if the way up or down is."""
        level = np.maximum(starts, ends)[:, 2:] * _UP + 2 * _UP
        here, there = starts * (1, 1, 0) + level, ends * (1, 1, 0) + level
        hits = sweep_players(self._scene, here, there, meets_movers)
        for low, high in ((starts, here), (ends, there)):
            hits.fraction[~sweep_players(self._scene, low + _UP, high, meets_movers).is_clear] = 0
        return hits

    def _door(self, starts: Floats, ends: Floats) -> Obstacle | None:
        hits, way = self._across(starts, ends), ends - starts
        is_step = (np.abs(way[:, 2]) <= self._highest) & (np.linalg.norm(way, axis=1) < _DOOR_DEPTH)
        is_shut = is_step & (hits.shape != NOBODY) & self._across(starts, ends, meets_movers=False).is_clear
        if not is_shut.any() or not (door := self._owner(hits.shape[is_shut.argmax()])):
            return None
        name = door.keys.get("targetname", "").lower()
        is_fired = any(one.keys.get("target", "").lower() == name for one in self._map.entities)
        why = (
            f"that nothing opens, as no target is {name[:60]!r}"
            if name and not is_fired
            else "that they cannot open in time"
        )
        return self._obstacle(starts[is_shut.argmax()], f"In the way is {_called(door)} {why}")

    def _low_opening(self, start: Vec, is_shut_in: bool) -> Obstacle | None:
        crawled = flood(self._map, start, _MOST_PLACES, _CRAWLER) if is_shut_in else np.zeros((0, 3))
        is_out = self._are_reached(crawled)
        is_cramped = ~sweep_players(self._scene, crawled + _UP, crawled + _UP).is_clear & ~is_out
        if not (is_out.any() and is_cramped.any()):
            return None
        nearest, cramped = crawled[is_out.argmax()], crawled[is_cramped]
        mouth = cramped[np.linalg.norm(cramped - nearest, axis=1).argmin()]
        corners = mouth + np.array([(x, y, 1) for x in (-1, 0, 1) for y in (-1, 0, 1)]) * (
            self._physics.radius - 1,
            self._physics.radius - 1,
            1,
        )
        free = cast_rays(
            self._scene, corners, corners + self._physics.height * _UP, STOPS_PLAYERS
        ).fraction.min()
        height = self._length(free * self._physics.height + 1.6)  # the ray starts high, and is thick
        return self._obstacle(nearest, f"In the way is an opening {height} high; a player is {self._size()}")

    def _leap(self, starts: Floats, ends: Floats) -> Obstacle | None:
        way = ends - starts
        spans = np.linalg.norm(way[:, :2], axis=1)
        effort = way[:, 2].clip(0) / max(self._highest, 1) + spans / self._widest
        effort[~self._across(starts, ends).is_clear] = np.inf
        if np.isinf(effort[best := effort.argmin()]):
            return None
        rise, gap = way[best, 2], self._gap(starts[best], ends[best])
        ledge = f"a ledge of {self._length(rise)}"
        pit = f"a gap of {self._length(gap)}"
        if rise > self._highest:
            beyond = f", beyond {pit}" if gap > 2 * self._physics.radius else ""
            cause = f"In the way is {ledge}{beyond}; a jump clears {self._length(self._highest)}"
        elif gap > self._widest:
            cause = f"In the way is {pit}; a running jump clears {self._length(self._widest)}"
        else:
            parts = [pit] * (gap > 0) + [ledge] * bool(rise > self._physics.step_height)
            thing = " with ".join(parts) or "a drop or a hazard"
            cause = f"In the way is {thing}, which they do not cross reliably"
        return self._obstacle(starts[best], cause)

    def _gap(self, start: Floats, end: Floats) -> float:
        """The length of the line between two places that has no floor near the height of either."""
        span = float(np.linalg.norm((end - start)[:2]))
        points = np.linspace(start, end, int(span / _STRIDE) + 2) * (1, 1, 0)
        top, bottom = max(start[2], end[2]) + 2, min(start[2], end[2]) - self._physics.step_height
        return span * float(
            cast_rays(self._scene, points + top * _UP, points + bottom * _UP, STOPS_PLAYERS).is_clear.mean()
        )

    def _wall(self, starts: Floats, ends: Floats) -> Obstacle:
        waist = self._physics.height / 2 * _UP
        hits = cast_rays(self._scene, starts + waist, ends + waist, STOPS_PLAYERS)
        is_slit = hits.is_clear & (np.abs(ends - starts)[:, 2] <= self._physics.step_height)
        if is_slit.any():
            return self._obstacle(
                starts[is_slit.argmax()], f"In the way is a narrow opening; a player is {self._size()}"
            )
        if (shape := hits.shape[0]) == NOBODY:
            return self._obstacle(
                starts[0], f"It is {self._length(ends[0, 2] - starts[0, 2])} higher, under an overhang"
            )
        is_solid, owner = (
            as_numpy(self._map.arena.shapes)["contents"][shape] & Contents.SOLID,
            self._owner(shape),
        )
        is_upright = abs(ends[0, 2] - starts[0, 2]) > np.linalg.norm((ends[0] - starts[0])[:2])
        thing = "a player clip" if not is_solid else "a floor or a ceiling" if is_upright else "a wall"
        return self._obstacle(starts[0], f"In the way is {_called(owner) if owner else thing}")

    def _owner(self, shape: int) -> Entity | None:
        model = as_numpy(self._map.arena.shapes)["model"][shape]
        return next((one for one in self._map.entities if one.model == model), None)


def _called(entity: Entity) -> str:
    return f"a {entity.classname[:60]}" + (f" (line {entity.line})" if entity.line else "")
