"""Tying the flags' stands and a map's named places to the graph."""

from collections.abc import Iterable
from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.records import as_numpy, fill
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.rulebook import ItemType
from evoarena.sim.engine.shapes import floats
from evoarena.sim.navigation.graph import NOWHERE, Graph, Place

_LEAST_DEPTH = 2.0  # u by which a node must lie within an item's reach, since no bot hits it exactly


def node_within_reach(nodes: NDArray[Any], usable: NDArray[np.bool_], position: Vec, item: ItemType) -> int:
    """Of the usable nodes, the one that lies deepest within an item's reach."""
    width = max(abs(item.reach_low.x), abs(item.reach_high.x))
    near = np.flatnonzero(usable & (np.abs(nodes["position"]["x"] - position.x) < width))
    offsets = floats(nodes["position"][near]) - astuple(position)
    depths = np.minimum(offsets - astuple(item.reach_low), np.subtract(astuple(item.reach_high), offsets))
    depth = np.where(depths[:, 2] < 0, -1.0, depths[:, :2].min(axis=1))
    return int(near[depth.argmax()]) if depth.max(initial=0) > _LEAST_DEPTH else NOWHERE


def nearest_among(nodes: NDArray[Any], chosen: NDArray[np.intp]) -> NDArray[np.intp]:
    """For every node, the nearest of the `chosen` ones."""
    from scipy.spatial import KDTree  # slow to import, and a cached map does without

    positions = floats(nodes["position"])
    return np.asarray(chosen[KDTree(positions[chosen]).query(positions)[1]])


def mark_places(compiled_map: CompiledMap, graph: Graph) -> None:
    """Set a graph's places: first the flags' stands, and then the map's named places."""
    nodes, bases = as_numpy(graph.nodes), compiled_map.arena.bases
    stands = [bases[team] for team in range(len(bases))]
    is_usable = ~(nodes["stranded"] | nodes["is_twin"])
    flag = compiled_map.rulebook.flag_at_home
    places = [Place(stand, node_within_reach(nodes, is_usable, stand, flag)) for stand in stands]
    fill(graph, places=places)
    add_places(graph, compiled_map.places.values())


def add_places(graph: Graph, points: Iterable[Vec]) -> None:
    """Add places to a graph, each moved to the nearest node from which there is a way back."""
    nodes = as_numpy(graph.nodes)
    usable = np.flatnonzero(~(nodes["stranded"] | nodes["is_twin"]))
    positions = floats(nodes["position"])[usable]
    places = [graph.places[index] for index in range(len(graph.places))]
    for point in points:
        node = int(usable[np.square(positions - astuple(point)).sum(axis=1).argmin()])
        places.append(Place(graph.nodes[node].position, node))
    fill(graph, places=places)
