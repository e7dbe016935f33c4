"""A `Graph` from plain lists of nodes, links and items, wherever those came from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.kernels import kernel, usual_program
from evoarena.compiled.native import native
from evoarena.compiled.records import as_numpy, dtype_of, fill
from evoarena.compiled.vectors import Vec, distance
from evoarena.sim.engine.rulebook import NOBODY, Rulebook
from evoarena.sim.engine.shapes import floats
from evoarena.sim.navigation.beacons import place_beacons
from evoarena.sim.navigation.graph import (
    KIND_COUNT,
    NEAREST_KEPT,
    NOWHERE,
    Arrival,
    Bearings,
    Graph,
    LinkKind,
    Nearest,
)
from evoarena.sim.navigation.search import UNREACHED, Search, begin_search, offer, settle_next, size_search

_MOST_COLUMNS = 1024  # along each side, which bounds the index's memory
_DISTRICT_MS = 1000  # of travel from the centre of a district, beyond which another begins
_LONGEST_STEP = 1.6  # spacings, which takes in a diagonal


def assemble(nodes: NDArray[Any], links: NDArray[Any], landmarks: NDArray[Any], spacing: float) -> Graph:
    """A graph of these nodes, links and items, with its indexes.

    Hubs, bearings and nearest items are left to `index_goals` or a cache, and switches to the caller.
    """
    if (np.diff(links["source"]) < 0).any():
        links = links[np.argsort(links["source"], kind="stable")]
    nodes = nodes.copy()
    starts = _starts(links["source"], len(nodes))
    nodes["first_link"], nodes["end_link"] = starts[:-1], starts[1:]
    arrivals = np.zeros(len(links), dtype_of(Arrival))
    arrivals["source"], arrivals["cost"] = links["source"], links["cost"]
    arrivals["rank"] = np.arange(len(links)) - starts[links["source"]]
    nearest = np.zeros(len(nodes) * KIND_COUNT, dtype_of(Nearest))
    nearest["items"], nearest["costs"] = NOWHERE, UNREACHED
    graph = Graph(
        nodes=nodes,
        links=links,
        arrival_starts=_starts(links["target"], len(nodes)),
        arrivals=arrivals[np.argsort(links["target"], kind="stable")],
        landmarks=landmarks,
        nearest=nearest,
        bearings=np.zeros(len(nodes), dtype_of(Bearings)),
        spacing=spacing,
    )
    _index_columns(graph)
    return graph


def _starts(keys: NDArray[Any], count: int) -> NDArray[np.int32]:
    """Where each key's run starts once the keys are sorted, and where the last ends."""
    return np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=count))]).astype(np.int32)


def _index_columns(graph: Graph) -> None:
    positions = floats(as_numpy(graph.nodes)["position"])
    size = max(graph.spacing, float(np.ptp(positions, axis=0).max()) / _MOST_COLUMNS)
    origin = np.floor(positions.min(axis=0) / size) * size
    x, y, _ = ((positions - origin) / size).astype(np.int64).T
    columns, rows = int(x.max()) + 1, int(y.max()) + 1
    fill(graph, origin=Vec(*origin), column_size=size, columns=columns, rows=rows)
    listed = np.flatnonzero(~as_numpy(graph.nodes)["is_twin"].astype(bool))
    cells = (y * columns + x)[listed]
    fill(graph, column_starts=_starts(cells, columns * rows))
    fill(graph, column_nodes=listed[np.argsort(cells, kind="stable")].astype(np.int32))


def index_goals(graph: Graph, rules: Rulebook) -> None:
    """Choose each node's hub and district, and list its bearings and the items that are nearest to it."""
    search = Search()
    size_search(search, len(graph.nodes), len(graph.links))
    native(_index_goals)(graph, rules, search)


@kernel
def _insert(nearest: Nearest, item: int, cost: int) -> bool:
    items, costs, place = nearest.items, nearest.costs, NEAREST_KEPT - 1
    if cost >= costs[place]:
        return False
    while place > 0 and costs[place - 1] > cost:
        items[place], costs[place] = items[place - 1], costs[place - 1]
        place -= 1
    items[place], costs[place] = item, cost
    return True


@kernel
def _rank_items(graph: Graph, rules: Rulebook, search: Search) -> None:
    """Fill each node's lists of nearest items.

    An item that misses a node's list misses those of all nodes behind it, so each search stays local.
    """
    for item in range(len(graph.landmarks)):
        landmark = graph.landmarks[item]
        if landmark.node == NOWHERE:
            continue
        begin_search(search, landmark.node)
        node = settle_next(search)
        while node != NOWHERE:
            row = node * KIND_COUNT + rules.item_types[landmark.type].kind
            if _insert(graph.nearest[row], item, search.costs[node]):
                for index in range(graph.arrival_starts[node], graph.arrival_starts[node + 1]):
                    arrival = graph.arrivals[index]
                    offer(search, arrival.source, search.costs[node] + arrival.cost)
            node = settle_next(search)


@kernel
def _choose_hubs(graph: Graph) -> None:
    """Give each node an earlier hub that is one step away, or make it a hub itself."""
    for index in range(len(graph.nodes)):
        node = graph.nodes[index]
        node.hub = index
        for number in range(node.first_link, node.end_link):
            link = graph.links[number]
            other = graph.nodes[link.target]
            is_step = (
                link.kind <= LinkKind.SWIM
                and link.stop == NOBODY
                and distance(node.position, other.position) < _LONGEST_STEP * graph.spacing
            )
            if is_step and link.target < index and other.hub == link.target and not other.stranded:
                node.hub = link.target


@kernel
def _claim_district(graph: Graph, search: Search, centre: int) -> None:
    """Give a centre the nodes that it reaches sooner than any earlier centre does."""
    begin_search(search, centre)
    index = settle_next(search)
    while index != NOWHERE:
        node = graph.nodes[index]
        node.district, node.district_ms = centre, search.costs[index]
        for number in range(node.first_link, node.end_link):
            link = graph.links[number]
            if node.district_ms + link.duration_ms < graph.nodes[link.target].district_ms:
                offer(search, link.target, node.district_ms + link.duration_ms)
        index = settle_next(search)


@kernel
def _choose_districts(graph: Graph, search: Search) -> None:
    """Make a centre of each firm node that is far from all others. A node that none reaches gets its hub."""
    for index in range(len(graph.nodes)):
        graph.nodes[index].district, graph.nodes[index].district_ms = graph.nodes[index].hub, UNREACHED
    for index in range(len(graph.nodes)):
        node = graph.nodes[index]
        is_firm = node.mover == NOBODY and not (node.stranded or node.is_twin or node.at_brink)
        if is_firm and node.district_ms > _DISTRICT_MS:
            _claim_district(graph, search, index)


@usual_program
def _index_goals(graph: Graph, rules: Rulebook, search: Search) -> None:
    _choose_hubs(graph)
    _choose_districts(graph, search)
    _rank_items(graph, rules, search)
    place_beacons(graph, search)
