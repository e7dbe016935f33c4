"""Holes through which a map is open to the void."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from evoarena.compiled.records import as_numpy
from evoarena.sim.engine.arena import TriggerKind
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.probes import escapes, sweep_players
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.level import Problem
from evoarena.sim.navigation.baking import spacing_for

_RAYS = 150_000  # from places that bots reach, in search of a way out
_FOLLOWED = 150  # of the rays that get out, for finding where they do
_STEPS = 48  # points along each of those that are tried
_LOOKS = 24  # rays from each such point
_OUTSIDE = 0.25  # the share of those that get out, from which a point counts as at the hole
_SAME_HOLE = 256.0  # u between two points of one hole
_MOST_TOLD = 5
_SIDEWAYS = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)], float)
_UP = np.array([0.0, 0.0, 1.0])


def leaks(compiled_map: CompiledMap, places: Floats, at_brink: NDArray[np.bool_]) -> Iterator[Problem]:
    """The edges over which players leave the world or, if the map must be sealed, its other holes."""
    is_sealed, edges = compiled_map.level.is_sealed, _open_edges(compiled_map, places[at_brink])
    if is_sealed:
        message = "A wall or a floor is missing, and players walk out of the world here. Close the leak."
    else:
        message = (
            "Players can fall out of the world here, which kills them. Add a wall, or a volume that kills."
        )
    for edge in _groups(edges):
        yield Problem("leak", "warning" if is_sealed else "note", message, tuple(edge.tolist()))
    if len(edges) or not is_sealed:  # beside so wide a hole, no other could be told apart
        return
    holes, starts = _holes(compiled_map, places)
    for hole in _groups(holes):
        start = starts[(holes == hole).all(axis=1).argmax()]
        message = "The map leaks: a hole here is open to the void, and a compiler will stop at it. Close it."
        yield Problem("leak", "warning", message, tuple(hole.tolist()), nearest=tuple(start.tolist()))


def _open_edges(compiled_map: CompiledMap, brinks: Floats) -> Floats:
    """The places from which a step leads to a fall that nothing ends."""
    scene, arena = compiled_map.empty_scene(), compiled_map.arena
    starts = brinks[:, None] + _UP
    ends = starts + _SIDEWAYS * 2 * spacing_for(compiled_map)
    falls = sweep_players(scene, starts, ends).is_clear
    falls &= sweep_players(scene, ends, ends * (1, 1, 0) + arena.void_height * _UP).is_clear
    triggers = as_numpy(arena.triggers)
    for box in triggers["model"][~np.isin(triggers["kind"], (TriggerKind.SWITCH, TriggerKind.LADDER))]:
        low, high = (
            floats(box[end]) + sign * scene.physics.radius for end, sign in (("low", -1), ("high", 1))
        )
        falls &= ~(((ends >= low) & (ends <= high))[..., :2].all(axis=2) & (low[2] < ends[..., 2]))
    return brinks[falls.any(axis=1)]


def _holes(compiled_map: CompiledMap, places: Floats) -> tuple[Floats, Floats]:
    """Points at which rays leave the map, and the places that those came from."""
    scene, rng, shapes = (
        compiled_map.empty_scene(),
        np.random.default_rng(0),
        as_numpy(compiled_map.arena.shapes),
    )
    world = shapes[shapes["model"] == 0]
    low, high = floats(world["low"]).min(axis=0), floats(world["high"]).max(axis=0)
    far = float(np.linalg.norm(high - low))
    starts = places[rng.integers(len(places), size=_RAYS)] + scene.physics.eye_height / 2 * _UP
    ways = _directions(rng, _RAYS)
    out = np.flatnonzero(escapes(scene, starts, starts + ways * far))[:_FOLLOWED]
    starts, ways = starts[out], ways[out]
    lengths = ((np.where(ways > 0, high + 1, low - 1) - starts) / ways).min(axis=1)  # to the map's bounds
    points = starts[:, None] + ways[:, None] * (lengths[:, None] * np.linspace(0, 1, _STEPS))[..., None]
    looks = points[:, :, None] + _directions(rng, _LOOKS) * far
    is_outside = escapes(scene, points[:, :, None], looks).mean(axis=2) >= _OUTSIDE
    is_outside[:, -1] = True
    return points[np.arange(len(points)), is_outside.argmax(axis=1)], starts


def _directions(rng: np.random.Generator, count: int) -> Floats:
    ways = rng.normal(size=(count, 3))
    return np.asarray(ways / np.linalg.norm(ways, axis=1, keepdims=True))


def _groups(points: Floats) -> Iterator[Floats]:
    """The point nearest to the middle of each of the largest groups."""
    if len(points):
        tree = KDTree(points)
        labels = connected_components(tree.sparse_distance_matrix(tree, _SAME_HOLE))[1]
        for label in np.argsort(-np.bincount(labels), kind="stable")[:_MOST_TOLD]:
            own = points[labels == label]
            yield own[np.linalg.norm(own - own.mean(axis=0), axis=1).argmin()]
