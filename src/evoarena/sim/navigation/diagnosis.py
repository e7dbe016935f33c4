"""What the graph shows to be wrong with a map.

That bots find no route is only a warning, since people know tricks that bots do not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from evoarena.compiled.records import as_numpy
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine import entities as quake
from evoarena.sim.engine.arena import LONGEST_ITEM_FALL
from evoarena.sim.engine.builder import problem_at
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.items import resting_place
from evoarena.sim.engine.rulebook import NOBODY, ItemType
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.classnames import WRITTEN_AS
from evoarena.sim.maps.level import Entity, Problem, ProblemKind, Severity
from evoarena.sim.navigation.baking import Navigation
from evoarena.sim.navigation.connectivity import leading_to, parts_of, reached_from
from evoarena.sim.navigation.graph import NOWHERE
from evoarena.sim.navigation.leaks import leaks
from evoarena.sim.navigation.obstacles import Obstacles
from evoarena.sim.navigation.pads import Flight
from evoarena.sim.navigation.places import node_within_reach

_NICHE = 3  # nodes of a trap that a person can most likely wriggle out of
_LEVEL = np.array([1, 1, 4])  # factors on distances, so that a step up or down counts as far
_NEXT_NODE = 1.6  # spacings, which takes in a diagonal
_FLIGHTS = {
    Flight.HARMFUL: "A player who does not steer is thrown from this pad into harm. Move its target.",
    Flight.BLOCKED: "A player is stopped on the way from this pad to its target. Clear the way.",
}


class Diagnosis:
    """Finds a map's problems. `shortcuts` are pairs of nodes that the designer says a person can join."""

    def __init__(
        self, compiled_map: CompiledMap, navigation: Navigation, shortcuts: Sequence[tuple[int, int]] = ()
    ) -> None:
        self._map, self._navigation = compiled_map, navigation
        self._nodes, links = as_numpy(navigation.graph.nodes), as_numpy(navigation.graph.links)
        added = np.array(shortcuts, np.int32).reshape(-1, 2).T
        self._links = {
            end: np.append(links[end], more) for end, more in zip(("source", "target"), added, strict=True)
        }
        count, main = len(self._nodes), np.flatnonzero(~self._nodes["stranded"].astype(bool))
        self._entered = reached_from(count, self._links, navigation.spawn_nodes)
        self._leads_back = leading_to(count, self._links, main)

    def problems(self) -> Iterator[Problem]:
        yield from self._of_flags()
        yield from self._of_spawns()
        yield from self._of_items()
        yield from self._of_pads()
        yield from self._traps()
        places = floats(self._nodes["position"][self._entered])
        yield from leaks(self._map, places, self._nodes["at_brink"][self._entered].astype(bool))

    @cached_property
    def _obstacles(self) -> Obstacles:
        is_firm = self._entered & self._leads_back & (self._nodes["mover"] == NOBODY)
        return Obstacles(
            self._map, floats(self._nodes["position"][is_firm if is_firm.any() else self._entered])
        )

    def _unreachable(
        self, kind: ProblemKind, entity: Entity, position: Vec, item: ItemType, name: str
    ) -> Problem:
        """The problem of an item or a flag without a route, with its cause."""
        origin = quake.origin_of(entity)
        if position.z < self._map.arena.void_height or origin.z - position.z > LONGEST_ITEM_FALL - 1:
            message = f"Nothing is under {name}, so it falls out of the world. Move it over a floor."
            return problem_at(kind, "warning", entity, origin, message)
        problem = problem_at(kind, "warning", entity, position, f"Bots found no route to {name} and back.")
        if node_within_reach(self._nodes, self._entered, position, item) != NOWHERE:
            return replace(problem, message=f"{problem.message} They get there, and find no way out again.")
        obstacle = self._obstacles.before(position)
        return replace(problem, message=f"{problem.message} {obstacle.sentence}", nearest=obstacle.nearest)

    def _can_take(self, position: Vec, item: ItemType) -> bool:
        usable = self._entered & self._leads_back & ~self._nodes["is_twin"].astype(bool)
        return node_within_reach(self._nodes, usable, position, item) != NOWHERE

    def _of_flags(self) -> Iterator[Problem]:
        """Flags without a route. They are checked in every mode, so that a designer need not ask twice."""
        for team in quake.TEAMS:
            flags = [one for one in self._map.entities if one.classname == f"team_ctf_{team}flag"]
            for flag in flags[:1]:
                place = quake.origin_of(flag)
                if not quake.has_flag(flag, quake.SUSPENDED):
                    place = resting_place(self._map.empty_scene(), place)[0]
                if not self._can_take(place, reach := self._map.rulebook.flag_at_home):
                    yield self._unreachable("unreachable-flag", flag, place, reach, f"the {team} flag")

    def _of_spawns(self) -> Iterator[Problem]:
        yield from deadly_spawns(self._map, self._navigation.spawn_nodes.tolist())
        spawns, entities = self._map.arena.spawns, self._map.sources["spawns"]
        if len(spawns) == 1:
            message = "There is only one spawn point, so players wait for it and are killed on it. Add more."
            yield problem_at("one-spawn", "warning", entities[0], spawns[0].position, message)
        for index, node in enumerate(self._navigation.spawn_nodes.tolist()):
            if node != NOWHERE and not self._leads_back[node]:
                message = "Bots found no route from this spawn point to the rest of the map."
                yield problem_at("cut-off-spawn", "warning", entities[index], spawns[index].position, message)

    def _of_items(self) -> Iterator[Problem]:
        for index, entity in enumerate(self._map.sources["items"]):
            landmark = self._navigation.graph.landmarks[index]
            item = self._map.rulebook.item_types[landmark.type]
            if landmark.node == NOWHERE and not self._can_take(landmark.position, item):
                name = f"this {entity.keys.get(WRITTEN_AS, entity.classname)[:60]}"
                yield self._unreachable("unreachable-item", entity, landmark.position, item, name)

    def _of_pads(self) -> Iterator[Problem]:
        for index, flight in enumerate(self._navigation.flights.tolist()):
            if flight != Flight.FINE:
                model, entity = self._map.arena.triggers[index].model, self._map.sources["triggers"][index]
                middle = (model.low + model.high) * 0.5
                yield problem_at("pad-misses", "warning", entity, middle, _FLIGHTS[flight])

    def _traps(self) -> Iterator[Problem]:
        """A problem for each stretch of floor with no way out, unless a spawn point in it has one already."""
        is_trap, spawns = self._entered & ~self._leads_back, self._navigation.spawn_nodes
        inside = is_trap[self._links["source"]] & is_trap[self._links["target"]]
        parts = parts_of(len(is_trap), {end: nodes[inside] for end, nodes in self._links.items()}, "weak")
        for part in np.setdiff1d(parts[is_trap], parts[spawns[spawns != NOWHERE]]):
            places = floats(self._nodes["position"][parts == part])
            if self._is_rim(places, self._nodes["at_brink"][parts == part]):
                continue
            middle = places[np.square(places - places.mean(axis=0)).sum(axis=1).argmin()]
            message = "Bots got here and found no way back. Add one, or close the way in."
            severity: Severity = "warning" if len(places) > _NICHE else "note"
            yield Problem("no-way-out", severity, message, tuple(middle.tolist()))

    def _is_rim(self, places: Floats, at_brink: NDArray[np.bool_]) -> bool:
        """Whether these are only the very edge of a sound floor, where no link is safe but a person is."""
        floor, spacing = floats(self._nodes["position"][self._leads_back]), self._navigation.graph.spacing
        gaps = KDTree(floor * _LEVEL).query(places * _LEVEL)[0]
        return bool(at_brink.all() and (gaps < _NEXT_NODE * spacing).all())


def deadly_spawns(compiled_map: CompiledMap, nodes: Sequence[int]) -> Iterator[Problem]:
    for index, entity in enumerate(compiled_map.sources["spawns"]):
        if nodes[index] == NOWHERE:
            message = "A player who spawns here falls to harm. Move the spawn point onto a safe floor."
            position = compiled_map.arena.spawns[index].position
            yield problem_at("deadly-spawn", "error", entity, position, message)


def no_route_to_flag(team: str) -> str:
    return f"Bots found no route to the {team} flag and back. Join it to the rest of the map."
