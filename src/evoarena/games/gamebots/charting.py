"""A baked map without geometry, from the nav points and links that the server lists."""

import itertools
import math
from dataclasses import astuple, dataclass, field

import numpy as np

from evoarena.common.errors import InputError
from evoarena.compiled.vectors import Vec, flat, left_of, length, raised, unit
from evoarena.games.gamebots.classes import PICKUPS, bare
from evoarena.games.gamebots.messages import Message
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.rulebook import MAX_ITEMS, Mode
from evoarena.sim.maps.level import BRUSH, ORIGIN_HEIGHT, SIDE, TRIANGLE, Entity, Level
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.navigation.baking import Navigation, spacing_for
from evoarena.sim.navigation.graph import LinkKind
from evoarena.sim.navigation.waypoints import navigation_from
from evoarena.sim.rules import Rules

_JUMP = 8  # a link's flag
_CLOSED = 2 | 64 | 128 | 512  # a link's flags: flying, ladders, proscribed, for people only
_MOST_POINTS = 20_000
_MOST_NODES = 400_000
_MOST_LANES = 2  # to each side of a link
_NEIGHBOURS = 1.5  # spacings


@dataclass
class Chart:
    """The handshake, as far as it concerns the map."""

    game: Message = field(default_factory=lambda: Message("NFO", {}))
    points: dict[str, Message] = field(default_factory=dict)
    links: list[tuple[str, Message]] = field(default_factory=list)  # each with the point that it leaves

    def note(self, message: Message) -> None:
        if message.kind == "NFO":
            self.game = message
        elif message.kind == "NAV" and message.vector("location") and len(self.points) < _MOST_POINTS:
            self.points[message.text("id")] = message
        elif message.kind == "INGP" and self.points:
            self.links.append((next(reversed(self.points)), message))

    @property
    def mode(self) -> Mode:
        game = self.game.text("gametype").lower()
        return Mode.CTF if "ctf" in game else Mode.TEAM if "team" in game else Mode.DEATHMATCH

    @property
    def item_points(self) -> list[str]:
        """The points that hold items, in the order of the baked map's items."""
        return [name for name, one in self.points.items() if bare(one.text("itemclass")) in PICKUPS][
            :MAX_ITEMS
        ]


def baked_map_of(chart: Chart, rules: Rules, server: str) -> BakedMap:
    """The map whose graph follows the chart. The game gives places by a player's middle."""
    if not chart.links:
        raise InputError(f"{server}: sent no nav points with links. Have its settings export them to bots.")
    places = {name: one.vector("location") or Vec(0, 0, 0) for name, one in chart.points.items()}
    soles = {name: raised(place, -rules.movement.height / 2) for name, place in places.items()}
    starts = [name for name, one in chart.points.items() if one.is_true("playerstart")] or list(soles)[:1]
    things = [("info_player_deathmatch", raised(soles[name], ORIGIN_HEIGHT)) for name in starts[:MAX_ITEMS]]
    things += [
        (PICKUPS[bare(chart.points[name].text("itemclass"))], places[name]) for name in chart.item_points
    ]
    bases = {team: chart.game.vector(f"{team}baselocation") for team in TEAMS}
    things += [(f"team_ctf_{team}flag", base) for team, base in bases.items() if base]
    entities = [
        Entity({"classname": kind, "origin": " ".join(map(str, astuple(at))), "spawnflags": "1"})
        for kind, at in things
    ]
    sides, brushes, triangles = (np.zeros(0, dtype) for dtype in (SIDE, BRUSH, TRIANGLE))
    world = Entity({"classname": "worldspawn"})
    level = Level(chart.game.text("level") or server, sides, brushes, triangles, (world, *entities))
    return bake_map(
        level,
        rules,
        chart.mode,
        lambda compiled_map: _Web(compiled_map, soles, server).navigation(chart, starts),
    )


class _Web:
    """A graph being laid along the links, with a node at every step and some beside them to strafe on."""

    def __init__(self, compiled_map: CompiledMap, soles: dict[str, Vec], server: str) -> None:
        self._compiled_map, self._spacing, self._server = compiled_map, spacing_for(compiled_map), server
        self._positions = list(soles.values())
        self._index = {name: index for index, name in enumerate(soles)}
        self._cells = {self._cell(position): index for index, position in enumerate(self._positions)}
        self._open: set[int] = set()  # nodes on ways that go both ways
        self._links: dict[tuple[int, int], LinkKind] = {}

    def navigation(self, chart: Chart, starts: list[str]) -> Navigation:
        usable = {
            (source, link.text("id")): link
            for source, link in chart.links
            if link.text("id") in self._index and not int(link.number("flags")) & _CLOSED
        }
        for (source, target), link in usable.items():
            ends, point = (self._index[source], self._index[target]), chart.points[source]
            back = usable.get((target, source))
            if point.is_true("liftcenter") or chart.points[target].is_true("liftcenter"):
                continue
            if point.is_true("jumppad") or (
                point.is_true("teleporter") and chart.points[target].is_true("teleporter")
            ):
                self._links[ends] = LinkKind.WALK  # the game does the rest
            elif int(link.number("flags")) & _JUMP:
                self._links[ends] = LinkKind.JUMP
            else:
                is_open = back is not None and not int(back.number("flags")) & _JUMP
                self._lay(*ends, link.number("collisionr") if is_open else None)
        self._join_neighbours()
        return navigation_from(
            self._compiled_map, self._positions, self._links, [self._index[name] for name in starts]
        )

    def _cell(self, position: Vec) -> tuple[int, int, int]:
        size, height = self._spacing * 0.7, self._compiled_map.rules.movement.height
        return round(position.x / size), round(position.y / size), round(position.z / height)

    def _node_at(self, position: Vec) -> int:
        index = self._cells.setdefault(self._cell(position), len(self._positions))
        if index == len(self._positions):
            self._positions.append(position)
        if index > _MOST_NODES:
            raise InputError(
                f"{self._server}: its map has over {_MOST_NODES:,} places to stand. Choose a smaller."
            )
        return index

    def _lay(self, source: int, target: int, width: float | None) -> None:
        start, line = self._positions[source], self._positions[target] - self._positions[source]
        steps = max(math.ceil(length(line) / self._spacing), 1)
        between = [start + line * (step / steps) for step in range(1, steps)]
        chain = [source, *map(self._node_at, between), target]
        self._links |= {pair: LinkKind.WALK for pair in itertools.pairwise(chain) if pair[0] != pair[1]}
        if width is not None:
            room, aside = width - self._compiled_map.rules.movement.radius, left_of(unit(flat(line)))
            lanes = min(max(round(room / self._spacing), 0), _MOST_LANES)
            offsets = [
                aside * (way * min(lane * self._spacing, room))
                for lane in range(1, lanes + 1)
                for way in (-1, 1)
            ]
            self._open |= {*chain, *(self._node_at(at + offset) for at in between for offset in offsets)}

    def _join_neighbours(self) -> None:
        from scipy.spatial import KDTree  # slow to import

        nodes, step = sorted(self._open), self._compiled_map.rules.movement.step_height
        points = np.reshape([astuple(self._positions[node]) for node in nodes], (-1, 3))
        for first, second in sorted(KDTree(points).query_pairs(_NEIGHBOURS * self._spacing)):
            if abs(points[first, 2] - points[second, 2]) <= step:
                for pair in itertools.permutations((nodes[first], nodes[second])):
                    self._links.setdefault((pair[0], pair[1]), LinkKind.WALK)
