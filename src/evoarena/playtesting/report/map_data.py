"""The map of a playtest's page and its layers, as the data that `pages/viewer/map/` reads."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from evoarena.pages.axes import file_axes, unit_name
from evoarena.pages.floors import Floors
from evoarena.pages.packing import packed
from evoarena.pages.scenery import PLACE_STEPS, scenery_of
from evoarena.playtesting import hazards
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.outcome import PlaytestOutcome
from evoarena.playtesting.playtest_map import words
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point
from evoarena.sim.navigation.graph import NOWHERE

_Tables = dict[str, tuple[NDArray[Any], int]]

_SHARE_STEPS = 100
_BITS_A_WORD = 24  # that a float32 holds exactly
_BLUR = 56.0  # u over which a sample counts
_ARROWS = 450  # about; they are spread evenly over the floor
_LEAST_FOR_ARROW = 8  # samples of moving players
_HOVER = np.array([0, 0, 16])  # u, since `Floors.under` expects a thing above the ground
_MOVING = 100.0  # u/s


class MapData:
    def __init__(self, playtest_map: AnalysedMap) -> None:
        self._map, self._floors = playtest_map, Floors(playtest_map.floor)

    def of(self, outcome: PlaytestOutcome) -> dict[str, Any]:
        playtest_map, level = self._map, self._map.baked_map.level
        weapons = sorted(
            {one.weapon for one in outcome.kills},
            key=lambda name: -sum(one.weapon == name for one in outcome.kills),
        )
        kills = np.array(
            [(*one.origin, *one.place, weapons.index(one.weapon)) for one in outcome.kills]
        ).reshape(-1, 7)
        by_map = set(outcome.falls)
        falls = np.array(
            [(*one[:2], max(one[2], playtest_map.brink_over(one)[2])) for one in outcome.falls]
        ).reshape(-1, 3)
        tables = {
            "traffic": (self._density(outcome.visits), _SHARE_STEPS),
            "deaths": (self._density([one for one in outcome.deaths if one not in by_map]), _SHARE_STEPS),
            "flows": (self._with_floors(self._flows(outcome)), _SHARE_STEPS),
            "falls": (self._with_floors(falls), 1),
            "kills": (self._with_floors(kills), 1),
        }
        places, heights = playtest_map.places, playtest_map.floor[:, 2]
        floors = self._floors.under(np.array([one.position for one in places.listed]) + _HOVER).tolist()
        return {
            "axes": [vars(axis) for axis in file_axes(level)],
            "unit": unit_name(level),
            "spacing": playtest_map.baked_map.navigation.graph.spacing,
            "hazardCell": hazards.CELL,
            "bitsAWord": _BITS_A_WORD,
            "floors": [
                [float(own.min()), float(own.max())]
                for at in range(self._floors.count)
                for own in [heights[self._floors.of_places == at]]
            ],
            "places": [
                vars(one) | {"floor": floor, "to": places.leads_to.get(one)}
                for one, floor in zip(places.listed, floors, strict=True)
            ],
            "starts": [] if playtest_map.has_flags else list(map(places.listed.index, places.spawns)),
            "weapons": list(map(words, weapons)),
            **packed(self._fixed | tables),
        }

    @cached_property
    def _fixed(self) -> _Tables:
        """The tables that no match changes."""
        playtest_map, sight = self._map, self._map.sight
        storeys = [playtest_map.floor[self._floors.of_places <= at] for at in range(self._floors.count - 1)]
        scenery = scenery_of(playtest_map.baked_map, storeys)
        bits = np.pad(sight.sees, ((0, 0), (0, -len(sight.sees) % _BITS_A_WORD))).reshape(
            len(sight.sees), -1, _BITS_A_WORD
        )
        named = dict(enumerate(map(playtest_map.places.listed.index, playtest_map.places.hazards)))
        rims = [
            (*point, named.get(at, -1)) for at, one in enumerate(playtest_map.hazards) for point in one.rim
        ]
        return {
            name: (table, PLACE_STEPS if table.dtype == float else 1) for name, table in scenery.items()
        } | {
            "floor": (playtest_map.floor, 1),
            "floor_number": (self._floors.of_places, 1),
            "floor_place": (playtest_map.places.around(playtest_map.floor), 1),
            "floor_viewpoint": (sight.of_floor, 1),
            "floor_first": (self._first_there(), 10),
            "viewpoints": (sight.points, 1),
            "exposure": (sight.exposure, 1000),
            "sees": (bits @ (1 << np.arange(_BITS_A_WORD)), 1),
            "rims": (self._with_floors(np.reshape(rims, (-1, 4))), 1),
        }

    def _with_floors(self, rows: Floats) -> Floats:
        """Rows that begin with a point, with the number of its floor as a last column."""
        return np.column_stack([rows, self._floors.under(rows[:, :3] + _HOVER)])

    def _first_there(self) -> Floats:
        """For each point of the floor, red's lead over blue in seconds, or else the nearest spawn point."""
        playtest_map, travel = self._map, self._map.travel
        if playtest_map.has_flags:
            red, blue = np.minimum(playtest_map.team_times[:, playtest_map.floor_nodes], 1000)
            return np.asarray(blue - red)
        best, first = np.full(len(playtest_map.floor), np.inf), np.zeros(len(playtest_map.floor))
        for spawn in np.flatnonzero(travel.spawn_nodes != NOWHERE):
            times = travel.times(travel.spawn_nodes[[spawn]])[0, playtest_map.floor_nodes]
            first[times < best], best = spawn, np.minimum(best, times)
        return first

    def _density(self, samples: list[Point]) -> Floats:
        """How many samples lie about each point of the floor, as a multiple of the mean."""
        floor = self._map.floor
        counts = np.bincount(self._map.floor_under(np.reshape(samples, (-1, 3))), minlength=len(floor))
        reach = max(_BLUR, 1.8 * self._map.baked_map.navigation.graph.spacing)
        ones, others = KDTree(floor).query_pairs(reach, output_type="ndarray").T
        ones, others = np.append(ones, others), np.append(others, ones)
        blurred = (counts + np.bincount(ones, counts[others], len(floor))) / (
            1 + np.bincount(ones, minlength=len(floor))
        )
        return np.asarray(blurred / (blurred.mean() or 1))

    def _flows(self, outcome: PlaytestOutcome) -> Floats:
        """For each patch of floor: its middle, the main way through it, and the share who go that way."""
        if not outcome.velocities:
            return np.zeros((0, 5))
        velocities, points = np.array(outcome.velocities)[:, :2], np.array(outcome.visits)
        is_moving = np.linalg.norm(velocities, axis=1) > _MOVING
        angles, points = (
            np.arctan2(*velocities[is_moving].T[::-1]),
            self._map.floor[self._map.floor_under(points[is_moving])],
        )
        size = self._map.baked_map.navigation.graph.spacing * max(np.sqrt(len(self._map.floor) / _ARROWS), 3)
        patches = np.unique(points // size, axis=0, return_inverse=True)[1].ravel()
        counts = np.bincount(patches)
        across, along = (np.bincount(patches, wave(2 * angles)) for wave in (np.sin, np.cos))
        axes = np.arctan2(across, along) / 2  # the mean of doubled angles, so that opposite ways agree
        forward = np.bincount(patches, np.cos(angles - axes[patches]) > 0) / counts
        middles = np.column_stack([np.bincount(patches, axis) / counts for axis in points.T]).reshape(-1, 3)
        rows = np.column_stack([middles, axes + np.pi * (forward < 0.5), np.maximum(forward, 1 - forward)])
        return np.asarray(
            rows[
                (counts >= max(_LEAST_FOR_ARROW, 0.6 * counts.mean()))
                & (np.hypot(across, along) > 0.25 * counts)
            ]
        )
