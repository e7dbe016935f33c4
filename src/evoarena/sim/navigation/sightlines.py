"""Which items can be seen from each node, worked out once so that a match needs no rays for them."""

import numpy as np

from evoarena.compiled.kernels import kernel, usual_program
from evoarena.compiled.native import native
from evoarena.compiled.records import Array, Int16, Int32, Record, Value, as_numpy, zeros
from evoarena.compiled.vectors import Vec, distance, raised
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.sight import is_visible
from evoarena.sim.navigation.graph import MOST_IN_SIGHT, Graph

ITEM_SIGHT = 1500.0  # u; beyond this an item is a few pixels


class InSight(Value):
    """A node's range of `Sightlines.items`."""

    first: Int32
    end: Int32


class Sightlines(Record):
    nodes: Array[InSight]
    items: Array[Int16]


def unlisted_sightlines(nodes: int, room: int) -> Sightlines:
    """Sightlines in which no node sees anything yet."""
    return Sightlines(nodes=zeros(InSight, nodes), items=np.zeros(room, np.int16))


def find_sightlines(scene: Scene, graph: Graph) -> Sightlines:
    sightlines = unlisted_sightlines(len(graph.nodes), len(graph.nodes) * MOST_IN_SIGHT)
    used = native(_find_items_in_sight)(scene, graph, sightlines)
    return Sightlines(nodes=sightlines.nodes, items=as_numpy(sightlines.items)[:used].copy())


@kernel
def _note(graph: Graph, items: Array[Int16], seen: InSight, eye: Vec, item: int) -> InSight:
    """Add an item to those seen. In a full list, it takes the place of the farthest."""
    if seen.end - seen.first < MOST_IN_SIGHT:
        items[seen.end] = item
        return InSight(seen.first, seen.end + 1)
    place, farthest = seen.end, distance(eye, graph.landmarks[item].position)
    for index in range(seen.first, seen.end):
        gap = distance(eye, graph.landmarks[items[index]].position)
        if gap > farthest:
            place, farthest = index, gap
    if place < seen.end:
        items[place] = item
    return seen


@usual_program
def _find_items_in_sight(scene: Scene, graph: Graph, sightlines: Sightlines) -> int:
    """List what each node sees, and count it. A node sees what is taken from it, even through a wall."""
    seen = InSight(0, 0)
    for node in range(len(graph.nodes)):
        seen, eye = InSight(seen.end, seen.end), raised(graph.nodes[node].position, scene.physics.eye_height)
        for item in range(len(graph.landmarks)):
            landmark = graph.landmarks[item]
            is_near = distance(eye, landmark.position) < ITEM_SIGHT
            if landmark.node == node or (is_near and is_visible(scene, eye, landmark.position)):
                seen = _note(graph, sightlines.items, seen, eye, item)
        sightlines.nodes[node] = seen
    return seen.end
