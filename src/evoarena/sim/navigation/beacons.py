"""Lower bounds on the cost of a way, from the costs to and from a few far-flung nodes.

They guide an A* search. Unlike the distance as the crow flies, they allow for walls, water and teleporters.
"""

from evoarena.compiled.kernels import kernel
from evoarena.sim.navigation.graph import BEACONS, NOWHERE, Graph
from evoarena.sim.navigation.search import Search, begin_search, cost_of, offer, settle_next

_FAR = 1 << 24  # ms, in place of any greater cost


@kernel
def _note_costs(graph: Graph, search: Search, beacon: int, column: int, sign: int) -> None:
    """Note the costs from a beacon; or with a `sign` of -1, those to it, negated."""
    begin_search(search, beacon)
    node = settle_next(search)
    while node != NOWHERE:
        if sign > 0:
            for index in range(graph.nodes[node].first_link, graph.nodes[node].end_link):
                offer(search, graph.links[index].target, search.costs[node] + graph.links[index].cost)
        else:
            for index in range(graph.arrival_starts[node], graph.arrival_starts[node + 1]):
                offer(search, graph.arrivals[index].source, search.costs[node] + graph.arrivals[index].cost)
        node = settle_next(search)
    for node in range(len(graph.nodes)):
        graph.bearings[node].costs[column] = sign * min(cost_of(search, node), _FAR)


@kernel
def _remotest(graph: Graph, placed: int) -> int:
    """The node that takes longest to get to from the nearest of the beacons so far."""
    best, most = 0, -1
    for node in range(len(graph.nodes)):
        least = _FAR
        for beacon in range(placed):
            least = min(least, graph.bearings[node].costs[beacon])
        if least > most and not graph.nodes[node].stranded:
            best, most = node, least
    return best


@kernel
def place_beacons(graph: Graph, search: Search) -> None:
    _note_costs(graph, search, _remotest(graph, 0), 0, 1)  # only to find the map's rim
    for number in range(BEACONS):
        beacon = _remotest(graph, max(number, 1))
        _note_costs(graph, search, beacon, number, 1)
        _note_costs(graph, search, beacon, BEACONS + number, -1)


@kernel
def least_cost(graph: Graph, source: int, target: int) -> int:
    """A cost that no way between two nodes is below, by the triangle inequality."""
    at_source, at_target, bound = graph.bearings[source].costs, graph.bearings[target].costs, 0
    for column in range(2 * BEACONS):
        bound = max(bound, at_target[column] - at_source[column])
    return bound
