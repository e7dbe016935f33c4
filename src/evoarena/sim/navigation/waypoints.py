"""Navigation from a game's own waypoints, whose links are taken on trust."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np

from evoarena.compiled.records import zeros
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS
from evoarena.sim.engine.shapes import set_floats
from evoarena.sim.navigation.assembling import assemble, index_goals
from evoarena.sim.navigation.baking import Navigation, fitted, landmarks_of, spacing_for
from evoarena.sim.navigation.connectivity import mark_parts
from evoarena.sim.navigation.graph import MOST_IN_SIGHT, NOWHERE, Link, LinkKind, NavNode
from evoarena.sim.navigation.sightlines import unlisted_sightlines


def navigation_from(
    compiled_map: CompiledMap,
    positions: Sequence[Vec],
    ways: Mapping[tuple[int, int], LinkKind],
    starts: Sequence[int],
) -> Navigation:
    """A graph with nodes at `positions`, and `ways` by their source and target. It has no item in sight."""
    points = np.array(list(map(astuple, positions)))
    nodes, links = zeros(NavNode, len(positions)), zeros(Link, len(ways))
    set_floats(nodes["position"], points)
    sources, targets = np.array(list(ways), np.int32).reshape(-1, 2).T
    lines = points[targets] - points[sources]
    lengths = np.maximum(np.linalg.norm(lines, axis=1), 1)
    set_floats(links["via"], points[sources] + lines / lengths[:, None])
    links["source"], links["target"], links["kind"], links["pace"] = sources, targets, list(ways.values()), 1
    links["cost"] = np.ceil(1000 * lengths / compiled_map.rules.movement.speed)
    links["duration_ms"] = links["cost"] + TICK_MS
    nodes["mover"], links["mover"], links["stop"], links["switch"] = NOBODY, NOBODY, NOBODY, NOWHERE
    spawn_nodes = np.array(starts, np.int32)
    mark_parts(nodes, links, spawn_nodes)
    landmarks = landmarks_of(compiled_map, nodes, ~nodes["is_trap"])
    graph = assemble(nodes, links, landmarks, spacing_for(compiled_map))
    index_goals(graph, compiled_map.rulebook)
    sightlines = unlisted_sightlines(len(nodes), MOST_IN_SIGHT)
    navigation = Navigation(graph, sightlines, spawn_nodes, np.zeros(0, np.int32), np.zeros(0, np.int64))
    return fitted(compiled_map, navigation)
