"""What the graph shows to be wrong with a map."""

from collections.abc import Iterator
from dataclasses import astuple

from evoarena.engine.building import Venue
from evoarena.engine.entities import TEAMS
from evoarena.maps.level import Problem
from evoarena.navigation.baking import Navigation
from evoarena.navigation.graph import NOWHERE


def route_problems(venue: Venue, navigation: Navigation) -> Iterator[Problem]:
    """That bots find no route is only a warning, since people know tricks that bots do not."""
    graph, class_names = navigation.graph, list(venue.rules.items)
    yield from flag_problems(venue, navigation)
    if len(venue.arena.spawns) == 1:
        message = "There is only one spawn point, so players wait for it and are killed on it. Add more."
        yield Problem("one-spawn", "warning", message, astuple(venue.arena.spawns[0].position))
    for index, node in enumerate(navigation.spawn_nodes.tolist()):
        position = astuple(venue.arena.spawns[index].position)
        if node == NOWHERE:
            message = "A player who spawns here falls to harm. Move the spawn point onto a safe floor."
            yield Problem("deadly-spawn", "error", message, position)
        elif graph.nodes[node].stranded:
            message = "Bots found no route both ways between this spawn point and the rest of the map."
            yield Problem("cut-off-spawn", "warning", message, position)
    for index in range(len(graph.landmarks)):
        landmark = graph.landmarks[index]
        if landmark.node == NOWHERE:
            message = f"Bots found no route to this {class_names[landmark.type]} and back."
            yield Problem("unreachable-item", "warning", message, astuple(landmark.position))


def flag_problems(venue: Venue, navigation: Navigation) -> Iterator[Problem]:
    for team in range(len(venue.arena.bases)):
        if navigation.graph.places[team].node == NOWHERE:
            message = (
                f"Bots found no route to the {TEAMS[team]} flag and back. Join it to the rest of the map."
            )
            yield Problem("unreachable-flag", "error", message, astuple(venue.arena.bases[team]))
