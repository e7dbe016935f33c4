"""Fitting a graph to a map whose items and spawn points have changed, and nothing else. It needs no bake."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from evoarena.compiled.records import as_numpy, fill
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.shapes import floats
from evoarena.sim.navigation.assembling import assemble, index_goals
from evoarena.sim.navigation.baking import Navigation, fitted, landmarks_of
from evoarena.sim.navigation.connectivity import reached_from
from evoarena.sim.navigation.sightlines import find_sightlines


def refitted(compiled_map: CompiledMap, before: CompiledMap, navigation: Navigation) -> Navigation:
    """The navigation of `before`, with the spawn points and items of the other. New ones stand on a floor."""
    old, nodes, links = navigation.graph, as_numpy(navigation.graph.nodes), as_numpy(navigation.graph.links)
    spawns, usable = (
        floats(as_numpy(compiled_map.arena.spawns)["position"]),
        np.flatnonzero(~nodes["is_twin"]),
    )
    starts = usable[KDTree(floats(nodes["position"])[usable]).query(spawns)[1]].astype(np.int32)
    known = dict(zip(as_numpy(before.arena.spawns)["position"].tolist(), navigation.spawn_nodes, strict=True))
    starts[:] = [known.get(tuple(at), node) for at, node in zip(spawns.tolist(), starts, strict=True)]
    landmarks = landmarks_of(compiled_map, nodes, reached_from(len(nodes), links, starts) & ~nodes["is_trap"])
    in_flight = {
        one.position: one.node
        for one in (old.landmarks[at] for at in range(len(old.landmarks)))
        if one.node >= 0 and nodes["is_twin"][one.node]
    }
    for item in range(len(landmarks)):
        landmarks["node"][item] = in_flight.get(
            compiled_map.arena.items[item].position, landmarks["node"][item]
        )
    graph = assemble(nodes, links, landmarks, old.spacing)
    fill(graph, switches=as_numpy(old.switches), is_left_handed=old.is_left_handed)
    index_goals(graph, compiled_map.rulebook)
    sightlines = find_sightlines(compiled_map.empty_scene(), graph)
    return fitted(compiled_map, replace(navigation, graph=graph, sightlines=sightlines, spawn_nodes=starts))
