"""Which nodes of a graph can reach which."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evoarena.sim.navigation.graph import NOWHERE
from evoarena.sim.navigation.places import nearest_among

Ends = Any  # anything that gives arrays for "source" and "target"
_SPAWN_WEIGHT = 3  # a factor on the size of a part that has a spawn point


def link_matrix(count: int, sources: NDArray[Any], targets: NDArray[Any], weights: ArrayLike = 1.0) -> Any:
    """Links between `count` nodes as a sparse matrix, as SciPy's searches take them."""
    from scipy.sparse import csr_array  # slow to import, and a cached map does without

    return csr_array((np.full(len(sources), weights, float), (sources, targets)), shape=(count, count))


def parts_of(count: int, links: Ends, connection: str) -> NDArray[np.int32]:
    """A number for each node. Nodes share one if they are joined both ways ("strong") or any way ("weak")."""
    from scipy.sparse.csgraph import connected_components

    matrix = link_matrix(count, links["source"], links["target"])
    return np.asarray(connected_components(matrix, connection=connection)[1])


def main_part(count: int, links: Ends, spawns: NDArray[Any]) -> NDArray[np.bool_]:
    """The largest part within which every node can reach every other.

    One with a spawn point counts as larger than it is, so that the floor of a wide pit does not win.
    """
    parts = parts_of(count, links, "strong")
    sizes = np.bincount(parts)
    sizes[np.unique(parts[spawns[spawns != NOWHERE]])] *= _SPAWN_WEIGHT
    return np.asarray(parts == sizes.argmax())


def reached_from(count: int, links: Ends, starts: NDArray[Any]) -> NDArray[np.bool_]:
    """Which nodes can be reached from any of `starts`."""
    from scipy.sparse.csgraph import breadth_first_order

    starts = starts[starts != NOWHERE]
    sources = np.append(links["source"], np.full(len(starts), count))  # one more node leads to all starts
    targets = np.append(links["target"], starts)
    order = breadth_first_order(link_matrix(count + 1, sources, targets), count, return_predecessors=False)
    return np.bincount(order, minlength=count + 1)[:count] > 0


def leading_to(count: int, links: Ends, ends: NDArray[Any]) -> NDArray[np.bool_]:
    return reached_from(count, {"source": links["target"], "target": links["source"]}, ends)


def mark_parts(nodes: NDArray[Any], links: NDArray[Any], spawn_nodes: NDArray[Any]) -> None:
    """Mark which nodes are stranded, which are traps, and what stands in for them."""
    nodes["stranded"] = ~main_part(len(nodes), links, spawn_nodes)
    main = np.flatnonzero(~nodes["stranded"])
    nodes["is_trap"] = ~leading_to(len(nodes), links, main)
    nodes["stand_in"] = nearest_among(nodes, main[~nodes["is_twin"][main]])
