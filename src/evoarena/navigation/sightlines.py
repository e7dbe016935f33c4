"""Which items can be seen from each node, worked out once so that a match needs no rays for them."""

from typing import Annotated

import numpy as np

from evoarena.compiled.kernels import kernel
from evoarena.compiled.native import native
from evoarena.compiled.records import Array, Int32, Record, dtype_of
from evoarena.compiled.vectors import distance, raised
from evoarena.engine.arena import Scene
from evoarena.engine.collision import is_clear
from evoarena.navigation.graph import MOST_IN_SIGHT, Graph

ITEM_SIGHT = 1500.0  # u; beyond this an item is a few pixels


class InSight(Record):
    count: Int32
    items: Annotated[Array[Int32], MOST_IN_SIGHT]


class Sightlines(Record):
    nodes: Array[InSight]


def find_sightlines(scene: Scene, graph: Graph) -> Sightlines:
    sightlines = Sightlines(nodes=np.zeros(len(graph.nodes), dtype_of(InSight)))
    native(_look_around)(scene, graph, sightlines)
    return sightlines


@kernel
def _look_around(scene: Scene, graph: Graph, sightlines: Sightlines) -> None:
    for node in range(len(graph.nodes)):
        eye, seen = raised(graph.nodes[node].position, scene.physics.eye_height), sightlines.nodes[node]
        for item in range(len(graph.landmarks)):
            place = graph.landmarks[item].position
            if (
                seen.count < MOST_IN_SIGHT
                and distance(eye, place) < ITEM_SIGHT
                and is_clear(scene, eye, place)
            ):
                seen.items[seen.count] = item
                seen.count += 1
