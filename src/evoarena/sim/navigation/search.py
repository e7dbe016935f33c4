"""Dijkstra's search or A*, with the caller supplying the edges."""

import numpy as np

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Array, Int32, Record, fill
from evoarena.sim.navigation.graph import NOWHERE

UNREACHED = 1 << 30  # in place of a cost
_NODE_BITS = 32  # the low bits of a heap entry, which hold its node


class Search(Record):
    costs: Array[Int32]
    rounds: Array[int]  # a cost counts only if it was set in this round, so nothing needs clearing
    round: int  # a settled node has it negated
    key: int  # of the node last settled: its cost, and the estimate of what is still to come
    heap: Array[int]  # of key and node in one number
    heap_size: int


def size_search(search: Search, nodes: int, links: int) -> None:
    fill(search, costs=np.zeros(nodes, np.int32), rounds=np.zeros(nodes, np.int64))
    fill(search, heap=np.zeros(links + 1, np.int64))


@kernel
def cost_of(search: Search, node: int) -> int:
    return search.costs[node] if abs(search.rounds[node]) == search.round else UNREACHED


@kernel
def begin_search(search: Search, node: int) -> None:
    search.round += 1
    search.heap_size = 0
    offer(search, node, 0)


@kernel
def offer(search: Search, node: int, cost: int) -> bool:
    """Note a way to a node, if it is the cheapest so far, and say whether it was."""
    if cost >= cost_of(search, node):
        return False
    enqueue(search, node, cost, 0)
    return True


@kernel
def enqueue(search: Search, node: int, cost: int, estimate: int) -> None:
    """Note the cheapest way so far. Along a link, estimates may differ by no more than its cost."""
    search.costs[node], search.rounds[node] = cost, search.round
    heap, entry, place = search.heap, ((cost + estimate) << _NODE_BITS) | node, search.heap_size
    search.heap_size += 1
    while place > 0 and heap[(place - 1) >> 1] > entry:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = entry


@kernel
def _pop(search: Search) -> int:
    heap, size = search.heap, search.heap_size - 1
    top, last, place, child = heap[0], heap[size], 0, 1
    search.heap_size = size
    while child < size:
        child += int(heap[child + 1] < heap[child])  # at `size` is `last`, which ends the loop
        if heap[child] >= last:
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    heap[place] = last
    return top


@kernel
def settle_next(search: Search) -> int:
    """The cheapest node not yet settled, or NOWHERE."""
    while search.heap_size > 0:
        entry = _pop(search)
        node = entry & ((1 << _NODE_BITS) - 1)
        if search.rounds[node] > 0:
            search.rounds[node], search.key = -search.round, entry >> _NODE_BITS
            return node
    return NOWHERE
