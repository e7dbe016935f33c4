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
_SEARCH_ON_MS = 300  # beyond the asker, so that one search also answers it a few steps aside
_SEARCH_AGAIN = 3  # times as far as the asker, for a goal whose first search did not suffice


class Routes(Record):
    graph: Annotated[Graph, SHARED]
    goals: Array[Int32]  # of each slot
    slots: Array[Int32]  # where each goal was last put
    is_used: Array[Byte]  # for each slot, since the hand last passed it
    hand: int  # the slot to consider next for a new goal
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
        is_used=np.zeros(slots, np.uint8),
        steps=np.zeros(slots * nodes, np.uint8),
        ranks=np.zeros(nodes, np.uint8),
    )
    size_search(routes.search, nodes, len(graph.links))
    return routes


@kernel
def _search_from_goal(routes: Routes, goal: int, asker: int, base: int) -> None:
    graph, search, limit = routes.graph, routes.search, UNREACHED
    reach = 1 if routes.steps[base + goal] == _UNKNOWN else _SEARCH_AGAIN
    begin_search(search, goal)
    node = settle_next(search)
    while node != NOWHERE and search.costs[node] <= limit:
        routes.steps[base + node] = routes.ranks[node] + 1
        if node == asker:
            limit = reach * search.costs[node] + _SEARCH_ON_MS
        for index in range(graph.arrival_starts[node], graph.arrival_starts[node + 1]):
            arrival = graph.arrivals[index]
            if offer(search, arrival.source, search.costs[node] + arrival.cost):
                routes.ranks[arrival.source] = arrival.rank
        node = settle_next(search)
    for other in range(len(graph.nodes) if node == NOWHERE else 0):
        if routes.steps[base + other] == _UNKNOWN:
            routes.steps[base + other] = _NO_WAY


@kernel
def _new_slot(routes: Routes, goal: int) -> int:
    """Empty a slot for the goal. Those that were used since the hand last came round are spared."""
    count, steps, slot = len(routes.graph.nodes), routes.steps, routes.hand
    while routes.is_used[slot]:
        routes.is_used[slot], slot = 0, (slot + 1) % len(routes.goals)
    routes.goals[slot], routes.slots[goal], routes.hand = goal, slot, (slot + 1) % len(routes.goals)
    for node in range(count):
        steps[slot * count + node] = _UNKNOWN
    return slot


@kernel
def next_link(routes: Routes, node: int, goal: int) -> int:
    """The first link of the cheapest way; NOWHERE at the goal, or if there is no way."""
    if node == goal:
        return NOWHERE
    count, steps, slot = len(routes.graph.nodes), routes.steps, routes.slots[goal]
    if routes.goals[slot] != goal:
        slot = _new_slot(routes, goal)
    routes.is_used[slot] = 1
    base = slot * count
    if steps[base + node] == _UNKNOWN:
        _search_from_goal(routes, goal, node, base)
    step = steps[base + node]
    return NOWHERE if step == _NO_WAY else routes.graph.nodes[node].first_link + step - 1
