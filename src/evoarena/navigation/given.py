"""Navigation from places and ways that a game gives, which are taken on trust."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np

from evoarena.compiled.records import zeros
from evoarena.compiled.vectors import Vec
from evoarena.engine.building import Venue
from evoarena.engine.rulebook import NOBODY, TICK_MS
from evoarena.engine.shapes import set_floats
from evoarena.navigation.assembling import assemble, signpost
from evoarena.navigation.baking import Navigation, fitted, landmarks_of, spacing_for
from evoarena.navigation.graph import NOWHERE, Link, LinkKind, Node
from evoarena.navigation.parts import mark_parts
from evoarena.navigation.sightlines import InSight, Sightlines


def navigation_from(
    venue: Venue, positions: Sequence[Vec], ways: Mapping[tuple[int, int], LinkKind], starts: Sequence[int]
) -> Navigation:
    """`ways` go by their source and target. No node has any item in sight."""
    points, nodes, links = (
        np.array(list(map(astuple, positions))),
        zeros(Node, len(positions)),
        zeros(Link, len(ways)),
    )
    set_floats(nodes["position"], points)
    sources, targets = np.array(list(ways), np.int32).reshape(-1, 2).T
    lines = points[targets] - points[sources]
    lengths = np.maximum(np.linalg.norm(lines, axis=1), 1)
    set_floats(links["via"], points[sources] + lines / lengths[:, None])
    links["source"], links["target"], links["kind"], links["pace"] = sources, targets, list(ways.values()), 1
    links["cost"] = np.ceil(1000 * lengths / venue.rules.movement.speed)
    links["duration_ms"] = links["cost"] + TICK_MS
    nodes["mover"], links["mover"], links["stop"], links["switch"] = NOBODY, NOBODY, NOBODY, NOWHERE
    spawn_nodes = np.array(starts, np.int32)
    mark_parts(nodes, links, spawn_nodes)
    graph = assemble(nodes, links, landmarks_of(venue, nodes, ~nodes["is_trap"]), spacing_for(venue))
    signpost(graph, venue.rulebook)
    sightlines = Sightlines(nodes=zeros(InSight, len(nodes)))
    return fitted(
        venue, Navigation(graph, sightlines, spawn_nodes, np.zeros(0, np.int32), np.zeros(0, np.int64))
    )
