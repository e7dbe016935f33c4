"""The ways in which a map is its own mirror image, so that an edit can keep them."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from evoarena.playtesting.playtest_map import PlaytestMap, point_of
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.edits import BOXES, Edit, entity_at, middle_of
from evoarena.sim.maps.level import Entity, Level, Point

_FLIPS = (-1, 1, 1), (1, -1, 1), (-1, -1, 1)  # two mirrors, and half a turn
_FLOOR_GAP = 48.0  # u from the image of a point of the floor to the nearest
_ALIKE = 0.97  # of the floor
_SAME_SPOT = 24.0  # u


@dataclass(frozen=True)
class Symmetry:
    centre: Point
    flip: tuple[int, int, int]
    swaps_teams: bool

    def image(self, points: Floats | Point) -> Floats:
        return np.asarray(np.subtract(points, self.centre) * self.flip + self.centre)

    def twin(self, level: Level, classname: str, point: Point) -> Entity | None:
        """The entity that stands where the image of one at that point would."""
        if self.swaps_teams and classname.startswith("team_"):
            classname = re.sub("red|blue", lambda team: "blue" if team[0] == "red" else "red", classname)
        return entity_at(level, classname, point_of(self.image(point)), _SAME_SPOT)

    def edit(self, level: Level, edit: Edit) -> Edit | None:
        """The image of an edit. None if its entity has no twin."""
        to = edit.to and point_of(self.image(edit.to))
        if edit.action in BOXES:
            low, high = np.sort([self.image(edit.at), to or edit.at], axis=0)
            return replace(edit, at=point_of(low), to=point_of(high))
        if (twin := self.twin(level, edit.classname, edit.at)) is None:
            return None
        keys = tuple((key, self._angle(value) if key == "angle" else value) for key, value in edit.keys)
        return Edit(edit.action, middle_of(level, twin), to, twin.classname, keys)

    def _angle(self, degrees: str) -> str:
        angle = math.radians(float(degrees))
        return str(
            round(math.degrees(math.atan2(math.sin(angle) * self.flip[1], math.cos(angle) * self.flip[0])))
            % 360
        )


def floor_symmetries(playtest_map: PlaytestMap) -> list[Symmetry]:
    """Those of the floor and the flags, whatever items stand on it."""
    ends = playtest_map.bases if playtest_map.has_flags else playtest_map.spawns
    centre, floor = point_of((ends.min(axis=0) + ends.max(axis=0)) / 2), KDTree(playtest_map.floor)
    found = []
    for flip in _FLIPS:
        symmetry = Symmetry(centre, flip, swaps_teams=False)
        if playtest_map.has_flags:
            gaps = np.linalg.norm(symmetry.image(ends[0]) - ends, axis=1)
            symmetry = replace(symmetry, swaps_teams=bool(gaps.argmin()))
            if gaps.min() > _SAME_SPOT:
                continue
        if (floor.query(symmetry.image(playtest_map.floor))[0] < _FLOOR_GAP).mean() >= _ALIKE:
            found.append(symmetry)
    return found


def whole_symmetries(playtest_map: PlaytestMap) -> list[Symmetry]:
    """Those under which every spawn point and major item has a twin too."""
    level, sources = playtest_map.baked_map.level, playtest_map.baked_map.compiled_map.sources
    things = [
        level.entities[one.index]
        for one in (*sources["spawns"], *(sources["items"][at] for at in playtest_map.majors))
    ]
    return [
        one
        for one in floor_symmetries(playtest_map)
        if all(one.twin(level, thing.classname, thing.origin) for thing in things)
    ]
