"""Where the places of a map's earlier version lie in the present one, if an edit has moved or turned it."""

import re
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.playtest_map import PlaytestMap, point_of
from evoarena.sim.engine.naming import name_of_point, point_named, spot_near
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

_SAME_SHIFT = 24.0  # u; shifts that differ by less count as one
_MOST_VOTERS = 64  # of the earlier spawn points and items, which bounds the work
_QUARTER_TURN = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
_TURNS = [np.linalg.matrix_power(_QUARTER_TURN, n) * (flip, 1, 1) for flip in (1, -1) for n in range(4)]


@dataclass(frozen=True)
class Alignment:
    """The turn and the shift that take the old map's places to the new one's."""

    old: PlaytestMap
    new: PlaytestMap
    turn: Floats
    shift: Floats

    def place(self, point: Point) -> Point:
        return point_of(np.array(point) @ self.turn + self.shift)

    def player(self, player: PlaytestBot) -> PlaytestBot | None:
        """The same player for the present map. None if it names an item that has gone."""
        bot = player.bot(self.old)
        names = {name: self._name(name) for name in bot.spots}
        if None in names.values():
            return None
        self.new.baked_map.name_points(filter(None, names.values()))
        text = re.sub(r"\w+", lambda word: names.get(word[0]) or word[0], player.file)
        moved = replace(player, file=text, post=player.post and self.place(player.post))
        return moved.with_settings(map=self.new.baked_map.level.name) if bot.map else moved

    def _name(self, name: str) -> str | None:
        if point := point_named(name):
            return name_of_point(self.place((point.x, point.y, point.z)))
        position = self.place(self.old.baked_map.compiled_map.positions[name])
        return spot_near(self.new.baked_map.compiled_map.positions, name, position)


def align(old: PlaytestMap, new: PlaytestMap) -> Alignment | None:
    """The alignment by the shift that most spawn points and items share. None unless half of them do.

    A turn or a mirror image is tried only then, since on a symmetric map it would fit by rng.
    """
    (classes, places), (new_classes, new_places) = _landmarks(old), _landmarks(new)
    step = -(-len(places) // _MOST_VOTERS)
    classes, places = classes[::step], places[::step]
    olds, news = np.nonzero(classes[:, None] == new_classes)
    for turn in _TURNS if len(olds) else ():
        shifts = new_places[news] - places[olds] @ turn
        votes = KDTree(shifts).query_ball_point(shifts, _SAME_SHIFT, return_length=True)
        best = np.lexsort((np.linalg.norm(shifts, axis=1), -votes))[0]
        if votes[best] >= max(len(places) / 2, 2):
            return Alignment(old, new, turn, shifts[best])
    return None


def _landmarks(playtest_map: PlaytestMap) -> tuple[Floats, Floats]:
    """The classes and positions of the spawn points and items."""
    sources = playtest_map.baked_map.compiled_map.sources
    classes = [entity.classname for entity in (*sources["spawns"], *sources["items"])]
    return np.array(classes), np.concatenate([playtest_map.spawns, playtest_map.items])
