"""The changes that a designer would make. Things stand on the floor and the grid, and symmetry is kept."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from evoarena.common.wording import place_text
from evoarena.compiled.records import as_numpy
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.documents import Document
from evoarena.playtesting.editing.symmetry import whole_symmetries
from evoarena.playtesting.hazards import slopes_off
from evoarena.playtesting.places import Place
from evoarena.playtesting.playtest_map import Indexes, point_of, within
from evoarena.sim.engine.clipping import STOPS_PLAYERS
from evoarena.sim.engine.probes import cast_rays, sweep_players
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.edits import BOXES, Action, Edit, entity_at, middle_of
from evoarena.sim.maps.level import ITEM_HEIGHT, ORIGIN_HEIGHT, Entity, Point
from evoarena.sim.maps.sketch.shapes import rectangles

_CLEAR = 56.0  # u between a thing that is placed and any other
_APART = 256.0  # u between the things that one change places
_ROOM = (
    np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)]) * 12.0
)  # u that a player must be free to move
_AROUND_A_RIM = np.array([(x, y, 0) for x in (-32, 0, 32) for y in (-32, 0, 32)])  # u
_UP = np.array([0, 0, 1.0])
_COVER_HEIGHT = 96.0  # u
_CLIP_HEIGHT = 128.0  # u
_FIXED_KEYS = {"target", "targetname", "team"}  # an entity with one of these is part of a mechanism


@dataclass(frozen=True)
class Thing:
    """An item, a spawn point, a pad or a teleporter."""

    entity: Entity  # as the level has it
    place: Place
    is_spawn: bool = False


class Editor:
    """Each method gives a `Change`, which is empty if it would touch something that is pinned."""

    def __init__(
        self, playtest_map: AnalysedMap, document: Document, pinned: Collection[tuple[str, Point]]
    ) -> None:
        self.map, self._document, self._level, self._pinned = playtest_map, document, document.level, pinned
        self._symmetries = whole_symmetries(playtest_map)
        self.items, self.spawns = things_on(playtest_map)

    @cached_property
    def spots(self) -> Floats:
        """The free points of the grid that have a level floor and room for a player."""
        playtest_map, scene = self.map, self.map.baked_map.compiled_map.empty_scene()
        nodes = as_numpy(playtest_map.baked_map.navigation.graph.nodes)[playtest_map.floor_nodes]
        is_firm = ~(nodes["at_brink"] | nodes["swimming"]) & (nodes["mover"] == NOBODY)
        points = self._document.snapped(playtest_map.floor[is_firm])
        points = points[np.unique(points.round() // (8, 8, 32), axis=0, return_index=True)[1]]
        points[:, 2] = (
            points[:, 2]
            + 24
            - 48 * cast_rays(scene, points + 24 * _UP, points - 24 * _UP, STOPS_PLAYERS).fraction
            - 0.5
        ).round()
        has_room = sweep_players(
            scene, points[:, None] + 2 * _UP, points[:, None] + 2 * _UP + _ROOM
        ).is_clear.all(axis=1)
        has_floor = ~cast_rays(
            scene, points[:, None] + 2 * _ROOM + 4 * _UP, points[:, None] + 2 * _ROOM - 4 * _UP
        ).is_clear.any(axis=1)
        taken = [
            middle_of(self._level, one)
            for one in self._level.entities[1:]
            if not one.classname.startswith(("target_loc", "func_", "light"))
        ]
        return np.asarray(points[has_room & has_floor & (KDTree(taken).query(points + 16 * _UP)[0] > _CLEAR)])

    @cached_property
    def spot_nodes(self) -> Indexes:
        return np.asarray(self.map.floor_nodes[self.map.floor_under(self.spots)])

    @cached_property
    def exposure(self) -> Floats:
        """Of each spot."""
        return np.asarray(self.map.sight.exposure[self.map.sight.of_floor[self.map.floor_under(self.spots)]])

    def times_from(self, points: Floats) -> Floats:
        """The seconds to the spots, indexed [point, spot]. They are at most a minute."""
        nodes = self.map.floor_nodes[self.map.floor_under(np.reshape(points, (-1, 3)))]
        return np.asarray(np.minimum(self.map.travel.times(nodes)[:, self.spot_nodes], 60))

    def nearness(self, point: Point | Floats) -> Floats:
        """A merit that prefers the spots nearest to a point."""
        return np.asarray(-np.linalg.norm((self.spots - point) * (1, 1, 2), axis=1))

    def ways(self) -> list[Thing]:
        """The pads and teleporters."""
        triggers = [
            self._level.entities[one.index] for one in self.map.baked_map.compiled_map.sources["triggers"]
        ]
        places = (one for one in self.map.places.leads_to if one.kind in ("pad", "teleporter"))
        return [
            Thing(
                min(
                    triggers,
                    key=lambda one: (
                        math.dist(middle_of(self._level, one)[:2], place.position[:2])
                        + abs(middle_of(self._level, one)[2] - place.position[2]) / 4
                    ),
                ),
                place,
            )
            for place in places
        ]

    def move(self, things: Iterable[Thing], merit: Floats) -> Change:
        """Move each thing to the best spot that is left, by a `merit` for each of `spots`."""
        return self._place("move", self._without_twins(things), merit)

    def copy(self, things: Iterable[Thing], merit: Floats) -> Change:
        return self._place("copy", things, merit)

    def remove(self, things: Iterable[Thing]) -> Change:
        return sum(
            (
                self._change(f"remove {one.place.name}", self._edit("remove", one))
                for one in self._without_twins(things)
            ),
            Change(),
        )

    def set(self, things: Iterable[Thing], phrase: str, **keys: str) -> Change:
        """Set keys, or remove those whose value is empty. {} in the phrase stands for a thing's name."""
        changed = [
            one
            for one in self._without_twins(things)
            if any(one.entity.keys.get(key, "") != x for key, x in keys.items())
        ]
        return sum(
            (
                self._change(phrase.format(one.place.name), self._edit("set", one, keys=keys))
                for one in changed
            ),
            Change(),
        )

    def turn(self, spawn: Thing, toward: Point) -> Change:
        return self.set(
            [spawn],
            f"turn {{}} to face {self._name(toward)}",
            angle=_bearing(np.subtract(toward, spawn.entity.origin)),
        )

    def swap(self, things: Iterable[Thing], other: Thing) -> Change:
        """Put an item like `other` in the place of each."""
        changes = (
            self._change(
                f"swap {one.place.name} for another like {other.place.name}",
                self._edit("remove", one),
                self._edit("copy", other, one.entity.origin),
            )
            for one in self._without_twins(things)
        )
        return sum(changes, Change())

    def cover(self, points: Iterable[Point | Floats]) -> Change:
        """A block on the free floor nearest to each point."""
        change, half = Change(), self._document.block / 2
        for spot in dict.fromkeys(
            point_of(self.spots[self.nearness(point).argmax()]) for point in points if len(self.spots)
        ):
            box = Edit(
                "cover",
                point_of(np.subtract(spot, (half, half, 0))),
                point_of(np.add(spot, (half, half, _COVER_HEIGHT))),
            )
            change += self._change(f"add cover {self._where(spot)}", box)
        return change

    def rail(self, centre: Point, radius: float) -> Change:
        """Clip brushes over the rims of the hazards and the steep slopes within a radius."""
        size = self._document.rail_width
        rims = np.vstack([slopes_off(self.map), *(one.rim for one in self.map.hazards)])
        rims, boxes = rims[within(rims, centre, radius)], []
        for level in np.unique(rims[:, 2] // 32):
            own = rims[rims[:, 2] // 32 == level]
            bottom, cells = math.floor(own[:, 2].min() / 8) * 8, self._cells_off_the_floor(own, size)
            boxes += [
                Edit(
                    "clip",
                    (one.west * size, one.south * size, bottom),
                    (one.east * size, one.north * size, bottom + _CLIP_HEIGHT),
                )
                for one in rectangles({*cells})
            ]
        phrase = (
            f"put a rail along the edge within {self.map.length_text(radius)} of {self._name(centre)} "
            f"{self._coordinates(centre)}"
        )
        return self._change(phrase, *boxes) if boxes else Change()

    def _cells_off_the_floor(self, rim: Floats, size: float) -> Set[tuple[int, int]]:
        """The squares about a rim that have no floor, so that no gap is left between the floor and a rail."""
        points = (rim[:, None] + _AROUND_A_RIM).reshape(-1, 3)
        points[:, :2] = (points[:, :2] // size + 0.5) * size
        scene = self.map.baked_map.compiled_map.empty_scene()
        is_open = cast_rays(scene, points + 40 * _UP, points - 40 * _UP, STOPS_PLAYERS).is_clear
        return {(x, y) for x, y in (points[is_open, :2] // size).astype(int).tolist()}

    def _place(self, action: Action, things: Iterable[Thing], merit: Floats) -> Change:
        change, merit = Change(), np.array(merit, float)
        for thing in things:
            own = np.where(self._keeps_symmetry(thing if action == "move" else None), merit, -np.inf)
            if not np.isfinite(own).any():
                continue
            spot = self.spots[own.argmax()]
            to = point_of(spot + (ORIGIN_HEIGHT if thing.is_spawn else ITEM_HEIGHT) * _UP)
            keys = (
                {"angle": self._open_way(spot)}
                if thing.is_spawn and self._document.suffix not in (".sketch", ".txt")
                else {}
            )
            deed = (
                f"move {thing.place.name} to a spot"
                if action == "move"
                else f"add another like {thing.place.name}"
            )
            change += self._change(
                f"{deed} {self._where(point_of(spot))}", self._edit(action, thing, to, keys)
            )
            for image in (spot, *(one.image(spot) for one in self._symmetries)):
                gaps = np.linalg.norm(self.spots - image, axis=1)
                merit = np.where(gaps < _CLEAR, -np.inf, merit - 1e4 * (gaps < _APART))
        return change

    def _keeps_symmetry(self, moved: Thing | None) -> np.ndarray:
        """For each spot, whether a thing may go there: one on an axis stays on it, and twins stay apart."""
        is_allowed = np.ones(len(self.spots), bool)
        for symmetry in self._symmetries:
            gaps = np.linalg.norm(symmetry.image(self.spots) - self.spots, axis=1)
            is_own_twin = (
                moved
                and symmetry.twin(self._level, moved.entity.classname, moved.entity.origin) is moved.entity
            )
            is_allowed &= gaps < 16 if is_own_twin else (gaps > _CLEAR) | ((gaps < 1) & (moved is None))
        return is_allowed

    def _without_twins(self, things: Iterable[Thing]) -> Iterator[Thing]:
        """The things, but for those that an edit of an earlier one brings along."""
        seen = list[Entity | None]()
        for thing in things:
            if not any(one is thing.entity for one in seen):
                at = middle_of(self._level, thing.entity)
                seen += [
                    thing.entity,
                    *(one.twin(self._level, thing.entity.classname, at) for one in self._symmetries),
                ]
                yield thing

    def _edit(
        self, action: Action, thing: Thing, to: Point | None = None, keys: dict[str, str] | None = None
    ) -> Edit:
        return Edit(
            action,
            middle_of(self._level, thing.entity),
            to,
            thing.entity.classname,
            tuple((keys or {}).items()),
        )

    def _change(self, phrase: str, *edits: Edit) -> Change:
        """The edits and their mirror images. Of those that do the same to one spot, the first is kept."""
        images = [
            image
            for edit in edits
            for image in (edit, *(one.edit(self._level, edit) for one in self._symmetries))
            if image
        ]
        distinct = dict[object, Edit]()
        for one in images:
            ends = (one.at, one.to or one.at)
            spots = ends[1:] if one.action == "copy" else ends if one.action in BOXES else ends[:1]
            distinct.setdefault((one.action, *np.round(np.divide(spots, 8)).ravel().tolist()), one)
        if not all(map(self._is_allowed, distinct.values())):
            return Change()
        extra = len(distinct) - len(edits)
        mirrored = (
            ""
            if extra <= 0
            else ", and likewise in its mirror image"
            if extra <= len(edits)
            else ", and likewise in its mirror images"
        )
        return Change((phrase + mirrored,), tuple(distinct.values()))

    def _is_allowed(self, edit: Edit) -> bool:
        if (entity := entity_at(self._level, edit.classname, edit.at)) is None:
            return not edit.classname
        is_free = entity.model is not None or not _FIXED_KEYS & entity.keys.keys()
        is_pinned = edit.action != "copy" and (edit.classname, edit.at) in self._pinned
        return is_free and not is_pinned and self._document.can_edit(entity)

    def _open_way(self, spot: Floats) -> str:
        sight = self.map.sight
        return _bearing(
            sight.points[sight.sees[sight.of_floor[self.map.floor_under(spot)]]].mean(axis=0) - spot
        )

    def _name(self, point: Point) -> str:
        return self.map.places.near(point).name

    def _coordinates(self, point: Point) -> str:
        return place_text(self._level.in_file(point))

    def _where(self, point: Point) -> str:
        return f"{self.map.places.where(point)} {self._coordinates(point)}"


def things_on(playtest_map: AnalysedMap) -> tuple[Sequence[Thing], Sequence[Thing]]:
    """The items and the spawn points, by their indexes."""
    level, sources, places = (
        playtest_map.baked_map.level,
        playtest_map.baked_map.compiled_map.sources,
        playtest_map.places,
    )
    items = [Thing(level.entities[one.index], places.items[at]) for at, one in enumerate(sources["items"])]
    return items, [
        Thing(level.entities[one.index], place, True)
        for one, place in zip(sources["spawns"], places.spawns, strict=True)
    ]


def firsts(things: Sequence[Thing]) -> Iterator[Sequence[Thing]]:
    """Ever more of some things: the first, the first two, the first four, and all."""
    return (
        things[:count]
        for count in sorted({min(count, len(things)) for count in (1, 2, 4, len(things))} - {0})
    )


def _bearing(way: Floats) -> str:
    """In steps of 45 degrees, as an editor's buttons set it."""
    return str(round(math.degrees(math.atan2(way[1], way[0])) / 45) % 8 * 45)
