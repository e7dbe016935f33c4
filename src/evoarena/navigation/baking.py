"""Baking a venue's navigation, or fetching it from the cache."""

import io
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common import cache
from evoarena.common.errors import InputError
from evoarena.compiled import records
from evoarena.compiled.native import native
from evoarena.compiled.records import Array, as_numpy, dtype_of, fill
from evoarena.engine import building
from evoarena.engine.building import Venue
from evoarena.engine.rulebook import TICK
from evoarena.navigation.assembling import assemble, signpost
from evoarena.navigation.exploring import explore
from evoarena.navigation.graph import MAX_LINKS_PER_NODE, NOWHERE, Graph, Landmark, Link, LinkKind, Node
from evoarena.navigation.places import mark_places, node_within_reach
from evoarena.navigation.search import size_search
from evoarena.navigation.sightlines import Sightlines, find_sightlines
from evoarena.navigation.survey import Survey

MAX_NODES = 400_000

_FIRST_CAPACITY = 25_000  # nodes; a larger map starts again with more room
_EFFORT = 2000  # nodes between chances to notice Ctrl-C
_BRINK_PRICE, _WALL_PRICE = 2.0, 1.2  # factors on the cost of walking to such a node

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Navigation:
    graph: Graph
    sightlines: Sightlines
    spawn_nodes: NDArray[np.int32]  # NOWHERE for a spawn point that ends in a fall or a hazard


def bake(venue: Venue) -> Navigation:
    sources = sorted(
        path
        for file in (__file__, building.__file__, records.__file__)
        for path in Path(file).parent.glob("*.py")
    )
    rules = venue.rules.model_dump_json(exclude={"name"})
    key = cache.content_key(venue.level.digest, rules, venue.mode, *(path.read_bytes() for path in sources))
    if stored := cache.fetch("graphs", key):
        navigation = _unpack(stored, _spacing(venue))
    else:
        log.info("Finding the ways through %s. This happens only once.", venue.level.name)
        navigation = _bake(venue)
        cache.keep("graphs", {key: _pack(navigation)})
    mark_places(venue, navigation.graph)
    return navigation


def _spacing(venue: Venue) -> float:
    """Wider than a player, and at least two ticks of running."""
    return max(2 * venue.rules.movement.radius + 2, 2 * venue.rules.movement.speed * TICK)


def _bake(venue: Venue) -> Navigation:
    survey = _survey(venue, _FIRST_CAPACITY)
    nodes, spawn_nodes = as_numpy(survey.nodes)[: survey.node_count], as_numpy(survey.spawn_nodes).copy()
    if not len(nodes):
        raise InputError(
            f"{venue.level.name}: no spawn point has a floor that a player fits on under the "
            f"{venue.rules.name} rules. Move the spawn points into the open, or choose other rules."
        )
    used = np.arange(MAX_LINKS_PER_NODE) < (nodes["end_link"] - nodes["first_link"])[:, None]
    links = as_numpy(survey.links)[np.flatnonzero(used)]
    _price_risk(nodes, links)
    nodes["stranded"] = ~_main_part(len(nodes), links)
    graph = assemble(nodes, links, _landmarks(venue, nodes), survey.spacing)
    signpost(graph, venue.rulebook)
    return Navigation(graph, find_sightlines(venue.empty_scene(), graph), spawn_nodes)


def _survey(venue: Venue, capacity: int) -> Survey:
    survey = Survey(
        scene=venue.empty_scene(bodies=1),
        rules=venue.rulebook,
        spacing=_spacing(venue),
        nodes=np.zeros(capacity, dtype_of(Node)),
        links=np.zeros(capacity * MAX_LINKS_PER_NODE, dtype_of(Link)),
        buckets=np.full(2 * capacity + 1, NOWHERE, np.int32),
        chained=np.zeros(capacity, np.int32),
        spawn_nodes=np.zeros(len(venue.arena.spawns), np.int32),
    )
    size_search(survey.search, capacity, capacity * MAX_LINKS_PER_NODE)
    while native(explore)(survey, _EFFORT):
        pass
    if survey.is_full and capacity >= MAX_NODES:
        raise InputError(
            f"{venue.level.name}: has more floor than the limit of {MAX_NODES:,} places to stand. "
            "Check its scale, or wall off the parts that are not for play."
        )
    return _survey(venue, 4 * capacity) if survey.is_full else survey


def _price_risk(nodes: NDArray[Any], links: NDArray[Any]) -> None:
    walks = links["kind"] == LinkKind.WALK
    by_wall = np.bincount(links["source"][walks], minlength=len(nodes)) < 8
    prices = np.where(nodes["at_brink"], _BRINK_PRICE, np.where(by_wall, _WALL_PRICE, 1.0))
    links["cost"][walks] = links["cost"][walks] * prices[links["target"][walks]]


def _main_part(count: int, links: NDArray[Any]) -> NDArray[np.bool_]:
    """The nodes of the largest part within which every node can reach every other."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = coo_array((np.ones(len(links)), (links["source"], links["target"])), shape=(count, count))
    _, parts = connected_components(edges, connection="strong")
    main: NDArray[np.bool_] = parts == np.bincount(parts).argmax()
    return main


def _landmarks(venue: Venue, nodes: NDArray[Any]) -> NDArray[Any]:
    spots = venue.arena.items
    landmarks = np.zeros(len(spots), dtype_of(Landmark))
    for field in ("position", "type", "respawn_ms"):
        landmarks[field] = as_numpy(spots)[field]
    for index in range(len(spots)):
        item = venue.rulebook.item_types[spots[index].type]
        landmarks["node"][index] = node_within_reach(nodes, spots[index].position, item)
    return landmarks


def _pack(navigation: Navigation) -> bytes:
    graph, buffer = navigation.graph, io.BytesIO()
    views: tuple[Array[Any], ...] = (
        graph.nodes,
        graph.links,
        graph.landmarks,
        graph.nearest,
        navigation.sightlines.nodes,
    )
    np.savez_compressed(buffer, *map(as_numpy, views), navigation.spawn_nodes)
    return buffer.getvalue()


def _unpack(stored: bytes, spacing: float) -> Navigation:
    with np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
        nodes, links, landmarks, nearest, in_sight, spawn_nodes = arrays.values()
    graph = assemble(nodes, links, landmarks, spacing)
    fill(graph, nearest=nearest)
    return Navigation(graph, Sightlines(nodes=in_sight), spawn_nodes)
