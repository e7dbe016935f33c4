"""The named places of a map. Every point of its floor belongs to one."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.playtesting.hazards import Hazard
from evoarena.playtesting.place_names import Unnamed, compass, names_for, numbered
from evoarena.playtesting.playtest_map import Indexes, PlaytestMap, groups_of, point_of, within, words
from evoarena.playtesting.travel import Travel
from evoarena.sim.engine.arena import MoverKind, TriggerKind
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.level import Point
from evoarena.sim.navigation.graph import LinkKind

WHOLE_MAP = "the whole map"
MAJOR_KINDS = "weapon", "armour", "health", "powerup"

_AT = 48.0  # u within which a point is at a place, and not only near it
_BY = 420.0  # u within which a place is named after a landmark
_BESIDE = 160.0  # u from a hazard's rim
_CLUSTER = 160.0  # u between small items of one class that share a name
_ONE_SIDED = 0.2  # of the sum of its distances to both bases, by which a place on a team's side is nearer
_LONELY = 1.6  # s on foot from every place, beyond which a stretch of floor gets a name of its own
_FEW_SPAWNS = 12  # more would cut the floor into parts that nobody can tell apart
_MOST_AREAS = 20
_MOST_HAZARDS = 12  # that get a name
_LONGEST_LABEL = 40  # letters of a target_location
_ABOVE = 96.0  # u
_TRIGGERS = {
    TriggerKind.PAD: ("pad", "jump pad", LinkKind.PAD),
    TriggerKind.TELEPORTER: ("teleporter", "teleporter", LinkKind.TELEPORT),
    TriggerKind.LADDER: ("ladder", "ladder", LinkKind.LADDER),
}


@dataclass(frozen=True)
class Place:
    """Something on the map that has a name of its own."""

    name: str
    kind: str
    position: Point


class Places:
    """All places of a map, in `listed`. The other attributes say which of them is what."""

    def __init__(self, playtest_map: PlaytestMap, travel: Travel, hazards: Sequence[Hazard]) -> None:
        self._map, self._travel, self.listed = playtest_map, travel, list[Place]()
        self._seeds = list[tuple[Place, Floats]]()  # from which the floor is shared out
        self.leads_to = dict[Place, Point]()  # for pads, teleporters and lifts
        self._add_locations()
        flags = [f"the {TEAMS[team]} flag" for team in range(len(playtest_map.bases))]
        self.flags = self._keep(numbered(flags, self._names), ["flag"] * len(flags), playtest_map.bases)
        majors, items = playtest_map.majors, playtest_map.items
        things = [(playtest_map.item_rules[at].kind, self._noun(at), items[at]) for at in majors]
        self.items = dict(zip(majors, self._add(things), strict=True))
        spawns = [("spawn", "spawn point", point) for point in playtest_map.spawns]
        self.spawns = self._add(spawns, holds_floor=len(spawns) <= _FEW_SPAWNS or not self._seeds)
        self._add_ways()
        self._add_areas()
        rims = [(one.kind, _middle(one.rim)) for one in hazards[:_MOST_HAZARDS]]
        self.hazards = self._add([("hazard", noun, point) for noun, point in rims], holds_floor=False)
        self._rims = dict(zip(self.hazards, (one.rim for one in hazards), strict=False))
        self._add_supplies()
        owners = travel.nearest(self._seed_nodes())[0][playtest_map.floor_nodes]
        self._of_floor = np.array([self.listed.index(place) for place, _ in self._seeds])[owners]

    def around(self, points: Floats) -> Indexes:
        """For each point, the index in `listed` of the place whose part of the floor it is on."""
        return np.asarray(self._of_floor[self._map.floor_under(points)])

    def near(self, point: Point | Floats) -> Place:
        """The place that a point is at, or else that whose part of the floor it is on."""
        nearest = min(self.listed, key=lambda place: math.dist(place.position, point))
        is_there = math.dist(nearest.position, point) <= _AT
        return nearest if is_there else self.listed[int(self.around(np.array(point)))]

    def where(self, point: Point | Floats) -> str:
        """A phrase such as "at the railgun" or "near the west spawn point"."""
        return phrase_for(self.near(point), point)

    def hazard_near(self, point: Point | Floats) -> Place:
        """The hazard whose rim is beside a point, or else the place that it is near."""
        gaps = {place: np.linalg.norm(rim - point, axis=1).min() for place, rim in self._rims.items()}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        return nearest if nearest and gaps[nearest] < _BESIDE else self.near(point)

    @property
    def _names(self) -> list[str]:
        return [WHOLE_MAP, *(place.name for place in self.listed)]

    def _seed_nodes(self) -> Indexes:
        return np.asarray(
            self._map.floor_nodes[self._map.floor_under(np.array([at for _, at in self._seeds]))]
        )

    def _keep(
        self, names: Sequence[str], kinds: Sequence[str], points: Floats, holds_floor: bool = True
    ) -> list[Place]:
        places = [Place(*one) for one in zip(names, kinds, map(point_of, points), strict=True)]
        self.listed += places
        self._seeds += zip(places, points, strict=True) if holds_floor else ()
        return places

    def _add(self, things: Sequence[tuple[str, str, Floats]], holds_floor: bool = True) -> list[Place]:
        """Name and list things, each of which has a kind, a noun and a position."""
        unnamed = [
            Unnamed(noun, at, self._side_of(at), self._hint(at), prefers_hint=kind not in MAJOR_KINDS)
            for kind, noun, at in things
        ]
        points = np.array([at for _, _, at in things]).reshape(-1, 3)
        return self._keep(names_for(unnamed, self._names), [one[0] for one in things], points, holds_floor)

    def _side_of(self, point: Floats) -> str:
        if not self._map.has_flags:
            return ""
        gaps = np.linalg.norm(self._map.bases - point, axis=1)
        return TEAMS[gaps.argmin()] if np.ptp(gaps) > _ONE_SIDED * gaps.sum() else ""

    def _landmark(self, point: Floats) -> tuple[Place | None, float]:
        """The nearest place that a person would steer by, and its distance. Height counts twice."""
        kinds = *MAJOR_KINDS, "flag", "location"
        gaps = ((one, math.hypot(*(at - point) * (1, 1, 2))) for one, at in self._seeds if one.kind in kinds)
        return min(
            gaps,
            key=lambda pair: (pair[1] > _BY, pair[0].kind == "location", pair[1]),
            default=(None, math.inf),
        )

    def _hint(self, point: Floats) -> str:
        landmark, gap = self._landmark(point)
        if landmark is None or gap > _BY or " by " in landmark.name or landmark.name[-1].isdigit():
            return ""
        return "by " + landmark.name.replace(f"{self._side_of(point)}'s ", "the ")

    def _noun(self, index: int) -> str:
        item = self._map.item_rules[index]
        if item.kind in ("weapon", "powerup"):
            return words(item.of)
        if item.kind == "ammo":
            return f"{words(item.of)} ammunition"
        if index not in self._map.majors:
            return f"{item.amount:g}-point {item.kind}"
        largest = max(one.amount for one in self._map.rules.items.values() if one.kind == item.kind)
        return (
            "mega health" if item.kind == "health" else "heavy armour" if item.amount == largest else "armour"
        )

    def _add_locations(self) -> None:
        """The map's own names. All target_locations with one label are one place."""
        labelled = defaultdict[str, list[Point]](list)
        for entity in self._map.baked_map.compiled_map.entities:
            text = re.sub(r"\^.", "", entity.keys.get("message", ""))  # ^1 is a colour
            label = " ".join("".join(filter(str.isprintable, text)).split())[:_LONGEST_LABEL].strip()
            if entity.classname == "target_location" and label:
                labelled["the " + re.sub("(?i)^the ", "", label)].append(entity.origin)
        things = [
            (word[:4], self._map.items[at]) for at in self._map.majors for word in self._noun(at).split()
        ]
        things += [("flag", base) for base in self._map.bases]
        own = {  # one that only names the item beside it adds nothing
            name: np.array(points)
            for name, points in labelled.items()
            if not any(
                word in name.casefold() and within(np.array(points), at, _BY).any() for word, at in things
            )
        }
        for name, points in zip(numbered(list(own), self._names), own.values(), strict=True):
            (place,) = self._keep(
                [name], ["location"], np.array([self._map.on_floor(_middle(points))]), False
            )
            self._seeds += ((place, point) for point in points)

    def _add_ways(self) -> None:
        ways = list(self._ways())
        places = self._add([(kind, noun, start) for kind, noun, start, _ in ways])
        self.leads_to = {place: point_of(way[3]) for place, way in zip(places, ways, strict=True)}

    def _ways(self) -> Iterator[tuple[str, str, Floats, Floats]]:
        """The kind, noun, start and usual end of each pad, teleporter, ladder and lift that bots use."""
        arena, links = self._map.baked_map.arena, self._travel.links
        triggers, movers = as_numpy(arena.triggers), as_numpy(arena.movers)
        models = [(one["model"], *_TRIGGERS[one["kind"]]) for one in triggers if one["kind"] in _TRIGGERS]
        models += [
            (one["model"], "lift", "lift", LinkKind.LIFT) for one in movers if one["kind"] == MoverKind.LIFT
        ]
        for model, kind, noun, link_kind in models:
            low, high = np.array(model["low"].tolist()), np.array(model["high"].tolist())
            own = links[links["kind"] == link_kind]
            own = own[((floats(own["via"]) > low - _AT) & (floats(own["via"]) < high + _AT)).all(axis=1)]
            if len(own):
                start = np.append((low + high)[:2] / 2, high[2] if kind == "lift" else low[2])
                yield kind, noun, start, _middle(self._travel.positions[own["target"]])

    def _add_areas(self) -> None:
        """Name the stretches of floor that are far from everything else, after the nearest landmark."""
        nodes, floor, points = self._seed_nodes(), self._map.floor_nodes, list[Floats]()
        while len(points) < _MOST_AREAS:
            times = np.nan_to_num(self._travel.nearest(nodes)[1][floor], posinf=0)
            if (is_lonely := times > _LONELY).sum() < 0.01 * len(floor):
                break
            stretch = max(groups_of(self._map.floor[is_lonely], 2 * _AT), key=len)
            points.append(_middle(self._map.floor[is_lonely][stretch]))
            nodes = np.append(nodes, floor[self._map.floor_under(points[-1])])
        self._add([("area", self._area_noun(point), point) for point in points])

    def _area_noun(self, point: Floats) -> str:
        landmark, gap = self._landmark(point)
        if landmark is None or gap > 3 * _BY or " by " in landmark.name:
            return "stretch of floor"
        way, name = point - landmark.position, landmark.name.replace(f"{self._side_of(point)}'s ", "the ")
        level = "high ground" if way[2] > _ABOVE else "low ground" if way[2] < -_ABOVE else "floor"
        return f"{level} {compass(way)} of {name}"

    def _add_supplies(self) -> None:
        """Ammunition, and small health and armour. Those of one class that lie together are one place."""
        by_noun = defaultdict[str, list[int]](list)
        for index in sorted(set(range(len(self._map.items))) - set(self._map.majors)):
            by_noun[self._noun(index)].append(index)
        clusters = [
            (noun, np.array(alike)[group])
            for noun, alike in by_noun.items()
            for group in groups_of(self._map.items[alike], _CLUSTER)
        ]
        things = [("supplies", noun, _middle(self._map.items[items])) for noun, items in clusters]
        for place, (_, items) in zip(self._add(things, holds_floor=False), clusters, strict=True):
            self.items |= dict.fromkeys(items.tolist(), place)


def phrase_for(place: Place, point: Point | Floats) -> str:
    is_there = math.dist(place.position, point) <= _AT
    return f"{'on' if place.kind == 'area' else 'at' if is_there else 'near'} {place.name}"


def in_file(places: Sequence[Place], playtest_map: PlaytestMap) -> list[Place]:
    """The places, with their positions in the coordinates of the map's own file."""
    return [replace(one, position=playtest_map.baked_map.level.in_file(one.position)) for one in places]


def _middle(points: Floats) -> Floats:
    """The one of these points that is nearest to their mean."""
    return np.asarray(points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()])
