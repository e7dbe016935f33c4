"""Baking a compiled map's navigation, or fetching it from the cache."""

import io
import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common import cache
from evoarena.common.errors import InputError
from evoarena.compiled import records
from evoarena.compiled.records import Array, as_numpy, dtype_of, fill
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine import building
from evoarena.sim.engine.arena import TriggerKind
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.rulebook import NOBODY, TICK, Mode, Physics
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.navigation.assembling import assemble, index_goals
from evoarena.sim.navigation.connectivity import mark_parts, reached_from
from evoarena.sim.navigation.doors import fit_switches
from evoarena.sim.navigation.graph import MAX_LINKS_PER_NODE, NOWHERE, Graph, Landmark, Link, NavNode
from evoarena.sim.navigation.jobs import Job, run
from evoarena.sim.navigation.link_costs import adjust_costs
from evoarena.sim.navigation.pads import Flight
from evoarena.sim.navigation.places import mark_places, node_within_reach
from evoarena.sim.navigation.search import size_search
from evoarena.sim.navigation.sightlines import Sightlines, find_sightlines
from evoarena.sim.navigation.survey import Survey
from evoarena.sim.navigation.variants import PLAIN, Variant

MAX_NODES = 400_000  # places to stand, which bounds a bake's time and memory
LOADING = threading.Lock()  # NumPy reads headers with `ast`, which in Python 3.11 is not safe in threads

_SPARE_NODES = 5000  # of room beyond twice those that were counted; a map that needs more starts again
_NODES_AT_ONCE = 2000  # nodes between chances to notice Ctrl-C

log = logging.getLogger(__name__)


class NoFloorError(InputError):
    """No spawn point has a floor that a player fits on."""


@dataclass(frozen=True)
class Navigation:
    """All that a bake finds: the graph, what is seen from it, and how spawn points and pads fare."""

    graph: Graph
    sightlines: Sightlines
    spawn_nodes: NDArray[np.int32]  # NOWHERE for a spawn point that ends in a fall or a hazard
    seed_nodes: NDArray[np.int32]  # likewise
    flights: NDArray[np.int64]  # a `Flight` for each trigger


def bake(compiled_map: CompiledMap, seeds: Sequence[Vec] = (), variant: Variant = PLAIN) -> Navigation:
    """A map's navigation, explored from its spawn points and from `seeds`.

    It is cached, and modes with the same entities share a graph.
    """
    folders = [Path(file).parent for file in (__file__, building.__file__, records.__file__)]
    sources = sorted(path for folder in folders for path in folder.glob("*.py"))  # edited code bakes afresh
    rules = compiled_map.rules.model_dump_json(exclude={"name"})
    entities = [entity.index for entity in compiled_map.entities]
    setup = repr((compiled_map.mode is Mode.CTF, entities, list(seeds), variant))
    key = cache.content_key(compiled_map.level.digest, rules, setup, *(path.read_bytes() for path in sources))
    if stored := cache.fetch("graphs", key):
        navigation = unpack(stored, compiled_map)
    else:
        if variant.number <= 1:  # the others come with the first
            ways = "other ways" if variant.number else "the ways"
            log.info("Finding %s through %s. This happens only once.", ways, compiled_map.level.name)
        navigation = _bake(compiled_map, seeds, variant)
        cache.keep("graphs", {key: pack(navigation)})
    return fitted(compiled_map, navigation)


def bake_afresh(compiled_map: CompiledMap) -> Navigation:
    """As `bake`, for a map that is only tried out, and so is not cached."""
    return fitted(compiled_map, _bake(compiled_map, (), PLAIN))


def fitted(compiled_map: CompiledMap, navigation: Navigation) -> Navigation:
    """`navigation` with this mode's places and respawn times, which differ between modes that share it."""
    mark_places(compiled_map, navigation.graph)
    as_numpy(navigation.graph.landmarks)["respawn_ms"] = as_numpy(compiled_map.arena.items)["respawn_ms"]
    return navigation


def spacing_for(compiled_map: CompiledMap) -> float:
    """The distance between nodes: wider than a player, and at least two ticks of running."""
    return max(2 * compiled_map.rules.movement.radius + 2, 2 * compiled_map.rules.movement.speed * TICK)


def _bake(compiled_map: CompiledMap, seeds: Sequence[Vec], variant: Variant) -> Navigation:
    survey = _survey(compiled_map, seeds, variant)
    if (as_numpy(survey.spawn_nodes) == NOWHERE).all():
        scale = [problem.message for problem in compiled_map.problems if problem.kind == "wrong-scale"]
        remedy = scale[0] if scale else "Move the spawn points into the open, or choose other rules."
        raise NoFloorError(
            f"{compiled_map.level.name}: no spawn point has a floor that a player fits on under the "
            f"{compiled_map.rules.name} rules. {remedy}"
        )
    nodes, links, switches = _finished_graph(survey)
    spawned = reached_from(len(nodes), links, as_numpy(survey.spawn_nodes))
    landmarks = landmarks_of(compiled_map, nodes, spawned & ~nodes["is_trap"])
    is_fixed = as_numpy(compiled_map.arena.items)["mover"] == NOBODY
    for item in np.flatnonzero((landmarks["node"] == NOWHERE) & is_fixed):
        landmarks["node"][item] = run(survey, Job.LINK_THROUGH_ITEM, int(item))
    if survey.node_count > len(nodes):
        nodes, links, switches = _finished_graph(survey)
    links["cost"] += variant.tie_breaks(len(links))
    graph = assemble(nodes, links, landmarks, survey.spacing)
    fill(graph, switches=switches, is_left_handed=variant.is_left_handed)
    index_goals(graph, compiled_map.rulebook)
    kinds = enumerate(as_numpy(compiled_map.arena.triggers)["kind"].tolist())
    flights = [
        run(survey, Job.FLY_FROM_PAD, at) if kind == TriggerKind.PAD else Flight.FINE for at, kind in kinds
    ]
    starts = as_numpy(survey.spawn_nodes).copy(), as_numpy(survey.seed_nodes).copy()
    sightlines = find_sightlines(compiled_map.empty_scene(), graph)
    return Navigation(graph, sightlines, *starts, np.array(flights, np.int64))


def _finished_graph(survey: Survey) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The nodes, links and switches so far."""
    nodes = as_numpy(survey.nodes)[: survey.node_count]
    used = np.arange(MAX_LINKS_PER_NODE) < (nodes["end_link"] - nodes["first_link"])[:, None]
    links = as_numpy(survey.links)[np.flatnonzero(used)]
    adjust_costs(nodes, links, as_numpy(survey.scene.arena.movers))
    links, switches = fit_switches(survey, nodes, links)
    mark_parts(nodes, links, as_numpy(survey.spawn_nodes))
    return nodes, links, switches


def _survey(compiled_map: CompiledMap, seeds: Sequence[Vec], variant: Variant) -> Survey:
    """Explore the whole map. Its nodes are counted first, so that one with too many is refused quickly."""
    count = run(_new_survey(compiled_map, seeds, variant, MAX_NODES + 1), Job.COUNT, 0)
    while count <= MAX_NODES:
        capacity = min(2 * count + _SPARE_NODES, MAX_NODES + 1)
        survey = _new_survey(compiled_map, seeds, variant, capacity)
        fill(survey, links=np.zeros(capacity * MAX_LINKS_PER_NODE, dtype_of(Link)))
        size_search(survey.search, capacity, len(survey.links))
        while run(survey, Job.EXPLORE, _NODES_AT_ONCE):
            pass
        if (count := survey.node_count) < capacity:
            return survey
    raise InputError(
        f"{compiled_map.level.name}: has more floor than the limit of {MAX_NODES:,} places to stand. "
        "Check its scale, or wall off the parts that are not for play."
    )


def flood(compiled_map: CompiledMap, start: Vec, most: int, height: float | None = None) -> Floats:
    """The first places that a player, perhaps of another height, gets to from `start`. No move is proven."""
    survey = _new_survey(compiled_map, [start], PLAIN, most)
    fill(survey, spawn_order=np.zeros(0, np.int32))
    if height:
        physics = Physics(**{name: getattr(survey.scene.physics, name) for name in Physics._fields})
        fill(physics, height=height, eye_height=height - 1, crouch_height=0.0)
        fill(survey.scene, physics=physics)
    return floats(as_numpy(survey.nodes)["position"][: run(survey, Job.COUNT, 0)])


def _new_survey(compiled_map: CompiledMap, seeds: Sequence[Vec], variant: Variant, capacity: int) -> Survey:
    """An empty survey with room for `capacity` nodes, and none yet for their links."""
    return Survey(
        scene=compiled_map.empty_scene(bodies=1),
        rules=compiled_map.rulebook,
        spacing=spacing_for(compiled_map),
        origin=variant.grid_shift * spacing_for(compiled_map),
        first_bearing=variant.first_bearing,
        is_left_handed=variant.is_left_handed,
        spawn_order=variant.spawn_order(len(compiled_map.arena.spawns)),
        nodes=np.zeros(capacity, dtype_of(NavNode)),
        buckets=np.full(2 * capacity + 1, NOWHERE, np.int32),
        chained=np.zeros(capacity, np.int32),
        spawn_nodes=np.zeros(len(compiled_map.arena.spawns), np.int32),
        seeds=list(seeds),
        seed_nodes=np.zeros(len(seeds), np.int32),
        wanted_item=NOBODY,
        is_walked_into=np.zeros(len(compiled_map.arena.triggers), np.uint8),
    )


def landmarks_of(
    compiled_map: CompiledMap, nodes: NDArray[Any], on_the_way: NDArray[np.bool_]
) -> NDArray[Any]:
    """Each item's `Landmark`. One in a room that players only spawn in and leave is taken from there."""
    spots = compiled_map.arena.items
    landmarks = np.zeros(len(spots), dtype_of(Landmark))
    for field in ("position", "type"):
        landmarks[field] = as_numpy(spots)[field]
    for index in range(len(spots)):
        spot, item = spots[index], compiled_map.rulebook.item_types[spots[index].type]
        is_alongside = nodes["mover"] == spot.mover
        choices = (part & is_alongside for part in (~nodes["stranded"], on_the_way))
        found = (node_within_reach(nodes, usable, spot.position, item) for usable in choices)
        landmarks["node"][index] = next((node for node in found if node != NOWHERE), NOWHERE)
    return landmarks


def pack(navigation: Navigation) -> bytes:
    """A navigation as bytes, which `unpack` reads."""
    graph, buffer = navigation.graph, io.BytesIO()
    views: list[Array[Any]] = [graph.nodes, graph.links, graph.switches, graph.landmarks, graph.nearest]
    views += [graph.bearings, navigation.sightlines.nodes, navigation.sightlines.items]
    starts = navigation.spawn_nodes, navigation.seed_nodes
    np.savez_compressed(buffer, *map(as_numpy, views), graph.is_left_handed, *starts, navigation.flights)
    return buffer.getvalue()


def unpack(stored: bytes, compiled_map: CompiledMap) -> Navigation:
    with LOADING, np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
        nodes, links, switches, landmarks, nearest, bearings, *rest = arrays.values()
    in_sight, seen, is_left_handed, *rest = rest
    graph = assemble(nodes, links, landmarks, spacing_for(compiled_map))
    fill(graph, nearest=nearest, bearings=bearings, switches=switches, is_left_handed=bool(is_left_handed))
    return Navigation(graph, Sightlines(nodes=in_sight, items=seen), *rest)
