"""The variants of a map's graph on which a playtest's matches take turns.

Where the graph's grid happens to lie, and which of two equal ways it prefers, can move a side's share of the
wins by ten points on a small open map. No single graph is right, so a playtest averages over many.
"""

import contextlib
from dataclasses import replace

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.playtesting.playtest_map import Mask
from evoarena.search.workers import Threads
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.navigation.baking import Navigation, NoFloorError, bake
from evoarena.sim.navigation.graph import NOWHERE
from evoarena.sim.navigation.variants import Variant

_NODES_IN_ALL = 96_000  # of all variants together, which bounds the time to bake them and their memory
_FEWEST = 4  # however large the map
_FEWEST_IF_BRIEF = 8  # however small the budget; beyond that there is one for each game-hour
_MOST = 16  # without flags
_MOST_WITH_FLAGS = 64  # the limit for a side's advantage lies only five points from fairness
_LEAST_REACHED = 0.9  # of the spawn points and items that the plain graph joins up


def add_graph_variants(baked_map: BakedMap, seed: int, game_hours: float) -> None:
    """Give the map its variants. Their number is a power of two, so that two maps can be paired."""
    most = _MOST_WITH_FLAGS if baked_map.mode is Mode.CTF else _MOST
    affordable = max(_NODES_IN_ALL // len(baked_map.navigation.graph.nodes), _FEWEST)
    count = 1 << min(most, affordable, max(int(game_hours), _FEWEST_IF_BRIEF)).bit_length() - 1
    with Threads() as threads:
        baked_map.add_variants(
            threads.map(lambda number: _baked(baked_map, Variant(number, seed)), range(1, count))
        )


def _baked(baked_map: BakedMap, variant: Variant) -> Navigation:
    """The graph of a variant. Its grid is not shifted if that would miss a tight passage."""
    flags, things = _reached(baked_map, baked_map.navigation)
    with contextlib.suppress(NoFloorError):
        shifted = bake(baked_map.compiled_map, variant=variant)
        own_flags, own_things = _reached(baked_map, shifted)
        if own_flags[flags].all() and own_things[things].sum() >= _LEAST_REACHED * things.sum():
            return shifted
    return bake(baked_map.compiled_map, variant=replace(variant, shifts_grid=False))


def _reached(baked_map: BakedMap, navigation: Navigation) -> tuple[Mask, Mask]:
    """Which flags bots can get to and back from, and likewise which spawn points and items."""
    graph, starts = navigation.graph, navigation.spawn_nodes
    flags = as_numpy(graph.places)["node"][: len(baked_map.arena.bases)] != NOWHERE
    spawns = (starts != NOWHERE) & ~as_numpy(graph.nodes)["is_trap"][starts].astype(bool)
    return flags, np.concatenate([spawns, as_numpy(graph.landmarks)["node"] != NOWHERE])
