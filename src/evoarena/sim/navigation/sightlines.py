"""Which items can be seen from each node, worked out once so that a match needs no rays for them."""

from typing import Annotated

import numpy as np

from evoarena.compiled.kernels import kernel
from evoarena.compiled.native import native
from evoarena.compiled.records import Array, Int32, Record, dtype_of
from evoarena.compiled.vectors import Vec, distance, raised
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.sight import is_visible
from evoarena.sim.navigation.graph import MOST_IN_SIGHT, Graph

ITEM_SIGHT = 1500.0  # u; beyond this an item is a few pixels


class InSight(Record):
    count: Int32
    items: Annotated[Array[Int32], MOST_IN_SIGHT]


class Sightlines(Record):
    nodes: Array[InSight]


def find_sightlines(scene: Scene, graph: Graph) -> Sightlines:
    sightlines = Sightlines(nodes=np.zeros(len(graph.nodes), dtype_of(InSight)))
    native(_find_items_in_sight)(scene, graph, sightlines)
    return sightlines


@kernel
def _note(graph: Graph, seen: InSight, eye: Vec, item: int) -> None:
    """Add an item to those seen. In a full list, it takes the place of the farthest."""
    place = seen.count
    if place < MOST_IN_SIGHT:
        seen.count += 1
    else:
        farthest = distance(eye, graph.landmarks[item].position)
        for index in range(MOST_IN_SIGHT):
            gap = distance(eye, graph.landmarks[seen.items[index]].position)
            if gap > farthest:
                place, farthest = index, gap
    if place < MOST_IN_SIGHT:
        seen.items[place] = item


@kernel
def _find_items_in_sight(scene: Scene, graph: Graph, sightlines: Sightlines) -> None:
    """List what each node sees. An item that is taken from a node counts, even through a thin wall."""
    for node in range(len(graph.nodes)):
        eye = raised(graph.nodes[node].position, scene.physics.eye_height)
        for item in range(len(graph.landmarks)):
            landmark = graph.landmarks[item]
            is_near = distance(eye, landmark.position) < ITEM_SIGHT
            if landmark.node == node or (is_near and is_visible(scene, eye, landmark.position)):
                _note(graph, sightlines.nodes[node], eye, item)
