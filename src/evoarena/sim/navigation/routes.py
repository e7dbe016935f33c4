"""The next link toward a goal, from a cache of searches outward from recent goals.

An answer depends only on the graph, never on what the cache holds, so any match may use any cache of its
graph. Each thread needs its own.
"""

from typing import Annotated

import numpy as np

from evoarena.compiled.kernels import SHORTCUTS, kernel
from evoarena.compiled.records import SHARED, Array, Byte, Int32, Record
from evoarena.sim.navigation.beacons import least_cost
from evoarena.sim.navigation.graph import NOWHERE, Graph
from evoarena.sim.navigation.search import (
    UNREACHED,
    Search,
    begin_search,
    cost_of,
    enqueue,
    settle_next,
    size_search,
)

CACHE_BYTES = 32_000_000  # of one cache; each goal that it holds takes a byte a node
_UNKNOWN = 0  # an entry that no search has reached yet
_NO_WAY = 255  # any other entry is one more than the rank of the link to take
_SEARCH_ON_MS = 300  # of a detour, so that one search also answers it a few steps aside
_GUIDED_SHARE = 3  # searches for one goal are guided until they have settled a third of the nodes


class Routes(Record):
    graph: Annotated[Graph, SHARED]
    goals: Array[Int32]  # of each slot
    slots: Array[Int32]  # where each goal was last put
    is_used: Array[Byte]  # for each slot, since the hand last passed it
    hand: int  # the slot to consider next for a new goal
    steps: Array[Byte]  # for each slot, an entry for each node
    settled: Array[Int32]  # for each slot, by all its searches
    found: Array[Int32]  # the nodes that a search has settled
    ranks: Array[Byte]  # of its best link so far from each node,
    targets: Array[Int32]  # and where it leads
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
        settled=np.zeros(slots, np.int32),
        found=np.zeros(nodes, np.int32),
        ranks=np.zeros(nodes, np.uint8),
        targets=np.zeros(nodes, np.int32),
    )
    size_search(routes.search, nodes, len(graph.links))
    return routes


@kernel
def _wins_a_tie(search: Search, node: int, other: int) -> bool:
    """Of two equally good links, that to the node nearer the goal wins, whichever a search finds first."""
    return (search.costs[node], node) < (search.costs[other], other)


@kernel
def _search_from_goal(routes: Routes, slot: int, asker: int) -> None:
    """Search toward the asker, by A*. For a goal that is much asked for, search the whole graph instead."""
    graph, search, limit, base = routes.graph, routes.search, UNREACHED, slot * len(routes.graph.nodes)
    is_guided = SHORTCUTS and _GUIDED_SHARE * routes.settled[slot] < len(graph.nodes)
    begin_search(search, routes.goals[slot])
    node, count = settle_next(search), 0
    while node != NOWHERE and search.key <= limit:
        routes.found[count], count = node, count + 1
        limit = search.key + _SEARCH_ON_MS if node == asker and is_guided else limit
        for index in range(graph.arrival_starts[node], graph.arrival_starts[node + 1]):
            arrival = graph.arrivals[index]
            source, cost = arrival.source, search.costs[node] + arrival.cost
            known = cost_of(search, source)
            if cost < known:
                enqueue(search, source, cost, least_cost(graph, asker, source) if is_guided else 0)
            if cost < known or (cost == known and _wins_a_tie(search, node, routes.targets[source])):
                routes.ranks[source], routes.targets[source] = arrival.rank, node
        node = settle_next(search)
    routes.settled[slot] += count
    for index in range(count):  # only now are all ties decided
        routes.steps[base + routes.found[index]] = routes.ranks[routes.found[index]] + 1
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
    routes.settled[slot] = 0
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
        _search_from_goal(routes, slot, node)
    step = steps[base + node]
    return NOWHERE if step == _NO_WAY else routes.graph.nodes[node].first_link + step - 1
