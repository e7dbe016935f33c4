"""The routes that bots meant to take, which a replay shows and no match keeps."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.kernels import kernel
from evoarena.compiled.native import native
from evoarena.compiled.records import SHARED, Array, Int32, Record
from evoarena.sim.match.playing import MatchSpec
from evoarena.sim.navigation.graph import NOWHERE
from evoarena.sim.navigation.routes import Routes, next_link


class _Ways(Record):
    routes: Annotated[Routes, SHARED]
    goal: int
    starts: Array[Int32]
    onward: Array[Int32]  # for each node on a way, the next one; else NOWHERE


@kernel
def _follow(ways: _Ways) -> None:
    for index in range(len(ways.starts)):
        node = ways.starts[index]
        while ways.onward[node] == NOWHERE:
            link = next_link(ways.routes, node, ways.goal)
            if link == NOWHERE:
                break
            ways.onward[node] = ways.routes.graph.links[link].target
            node = ways.onward[node]


def routes_between(
    spec: MatchSpec, starts: NDArray[Any], goals: NDArray[Any]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first hop of each route, and the hops as rows of a node and the next hop. Routes to one goal merge.

    NOWHERE stands for no hop.
    """
    count, first = len(spec.navigation.graph.nodes), np.full(starts.shape, NOWHERE)
    hops, total = [np.zeros((0, 2), np.int64)], 0
    with spec.baked_map.borrow_routes(spec.variant) as routes:
        for goal in np.unique(goals[(goals != NOWHERE) & (starts != NOWHERE)]).tolist():
            asked, onward = (goals == goal) & (starts != NOWHERE), np.full(count, NOWHERE, np.int32)
            own = starts[asked].astype(np.int32)
            native(_follow)(_Ways(routes=routes, goal=goal, starts=own, onward=onward))
            nodes = np.union1d(np.flatnonzero(onward != NOWHERE), np.append(own, goal))
            following = total + np.searchsorted(nodes, onward[nodes])
            hops.append(np.stack([nodes, np.where(onward[nodes] == NOWHERE, NOWHERE, following)], axis=1))
            first[asked], total = total + np.searchsorted(nodes, own), total + len(nodes)
    return first, np.concatenate(hops)
