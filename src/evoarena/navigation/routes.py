"""The next link toward a goal, from a cache of searches outward from recent goals.

An answer depends only on the graph and the habit, never on what the cache holds, so any match may use any
cache of its habit. Each thread needs its own.

Many ways on a grid are equally long, and always taking the same one can favour a side of a symmetric map.
A habit other than 0 puts a small toll on each link, which settles such ties in another way.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import SHARED, Array, Byte, Int32, Record
from evoarena.navigation.graph import NOWHERE, Graph
from evoarena.navigation.search import UNREACHED, Search, begin_search, offer, settle_next, size_search

CACHE_BYTES = 32_000_000
_UNKNOWN, _NO_WAY = 0, 255  # any other entry is one more than the rank of the link to take
_MOST_TOLL_MS = 3
_SEARCH_ON_MS = 1000  # beyond twice the asker's distance, so that one search answers many questions


class Routes(Record):
    graph: Annotated[Graph, SHARED]
    tolls: Array[Byte]  # of each arrival
    goals: Array[Int32]  # of each slot
    slots: Array[Int32]  # where each goal was last put
    oldest: int
    steps: Array[Byte]  # for each slot, an entry for each node
    ranks: Array[Byte]
    search: Search


def new_routes(graph: Graph, cache_bytes: int = CACHE_BYTES, habit: int = 0) -> Routes:
    nodes = len(graph.nodes)
    slots = max(min(nodes, cache_bytes // nodes), 1)
    routes = Routes(
        graph=graph,
        tolls=_tolls(len(graph.arrivals), habit),
        goals=np.full(slots, NOWHERE, np.int32),
        slots=np.zeros(nodes, np.int32),
        steps=np.zeros(slots * nodes, np.uint8),
        ranks=np.zeros(nodes, np.uint8),
    )
    size_search(routes.search, nodes, len(graph.links))
    return routes


def _tolls(count: int, habit: int) -> NDArray[np.uint8]:
    """An even habit is the opposite of the one before it, so that their biases cancel."""
    if habit == 0:
        return np.zeros(count, np.uint8)
    drawn = np.random.default_rng((habit + 1) // 2).integers(0, _MOST_TOLL_MS + 1, count)
    return np.asarray(drawn if habit % 2 else _MOST_TOLL_MS - drawn, np.uint8)


@kernel
def _search_from_goal(routes: Routes, goal: int, asker: int, base: int) -> None:
    graph, search, limit = routes.graph, routes.search, UNREACHED
    begin_search(search, goal)
    node = settle_next(search)
    while node != NOWHERE and search.costs[node] <= limit:
        routes.steps[base + node] = routes.ranks[node] + 1
        if node == asker:
            limit = 2 * search.costs[node] + _SEARCH_ON_MS
        for index in range(graph.arrival_starts[node], graph.arrival_starts[node + 1]):
            arrival = graph.arrivals[index]
            if offer(search, arrival.source, search.costs[node] + arrival.cost + routes.tolls[index]):
                routes.ranks[arrival.source] = arrival.rank
        node = settle_next(search)
    for other in range(len(graph.nodes) if node == NOWHERE else 0):
        if routes.steps[base + other] == _UNKNOWN:
            routes.steps[base + other] = _NO_WAY


@kernel
def next_link(routes: Routes, node: int, goal: int) -> int:
    """The first link of the cheapest way; NOWHERE at the goal, or if there is no way."""
    if node == goal:
        return NOWHERE
    count, steps, slot = len(routes.graph.nodes), routes.steps, routes.slots[goal]
    if routes.goals[slot] != goal:
        slot, routes.oldest = routes.oldest, (routes.oldest + 1) % len(routes.goals)
        routes.goals[slot], routes.slots[goal] = goal, slot
        for other in range(count):
            steps[slot * count + other] = _UNKNOWN
    base = slot * count
    if steps[base + node] == _UNKNOWN:
        _search_from_goal(routes, goal, node, base)
    step = steps[base + node]
    return NOWHERE if step == _NO_WAY else routes.graph.nodes[node].first_link + step - 1
