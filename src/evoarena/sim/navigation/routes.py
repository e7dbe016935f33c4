"""The next link toward a goal, from a cache of searches outward from recent goals.

An answer depends only on the graph, never on what the cache holds, so any match may use any cache of its
graph. Each thread needs its own.
"""

from typing import Annotated

import numpy as np

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import SHARED, Array, Byte, Int32, Record
from evoarena.sim.navigation.graph import NOWHERE, Graph
from evoarena.sim.navigation.search import UNREACHED, Search, begin_search, offer, settle_next, size_search

CACHE_BYTES = 32_000_000  # of one cache; each goal that it holds takes a byte a node
_UNKNOWN = 0  # an entry that no search has reached yet
_NO_WAY = 255  # any other entry is one more than the rank of the link to take
_SEARCH_ON_MS = 1000  # beyond twice the asker's distance, so that one search answers many questions


class Routes(Record):
    graph: Annotated[Graph, SHARED]
    goals: Array[Int32]  # of each slot
    slots: Array[Int32]  # where each goal was last put
    oldest: int
    steps: Array[Byte]  # for each slot, an entry for each node
    ranks: Array[Byte]
    search: Search


def new_routes(graph: Graph, cache_bytes: int = CACHE_BYTES) -> Routes:
    nodes = len(graph.nodes)
    slots = max(min(nodes, cache_bytes // nodes), 1)
    routes = Routes(
        graph=graph,
        goals=np.full(slots, NOWHERE, np.int32),
        slots=np.zeros(nodes, np.int32),
        steps=np.zeros(slots * nodes, np.uint8),
        ranks=np.zeros(nodes, np.uint8),
    )
    size_search(routes.search, nodes, len(graph.links))
    return routes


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
            if offer(search, arrival.source, search.costs[node] + arrival.cost):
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
