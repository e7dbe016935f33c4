"""A map as the viewer draws it, with the height at which each shape is cut to open the rooms to view."""

import enum
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from evoarena.compiled.records import as_numpy
from evoarena.pages.faces import faces_of
from evoarena.sim.engine import entities as quake
from evoarena.sim.engine.arena import TriggerKind
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.level import Contents, Surface
from evoarena.sim.match.baked_map import BakedMap

PLACE_STEPS = 8  # to a unit of length, in which a page keeps positions

_WALL_HEIGHT = 72.0  # u of a wall that stay, above the floor beside it
_BESIDE = 56.0  # u from a shape within which a floor counts as beside it
_STEP = 20.0  # u
_DEEPEST = 384.0  # u under a floor, down to which pits and supports are shown


class DrawnMaterial(enum.IntEnum):
    STONE = 0
    WATER = 1
    LAVA = 2
    SLIME = 3
    MOVER = 4
    PAD = 5
    TELEPORTER = 6


_LIQUIDS = {
    Contents.WATER: DrawnMaterial.WATER,
    Contents.SLIME: DrawnMaterial.SLIME,
    Contents.LAVA: DrawnMaterial.LAVA,
}
_TRIGGERS = {TriggerKind.PAD: DrawnMaterial.PAD, TriggerKind.TELEPORTER: DrawnMaterial.TELEPORTER}
_UNSEEN = -1


def floor_points(baked_map: BakedMap) -> Floats:
    """The points at which a player can be."""
    return floats(as_numpy(baked_map.navigation.graph.nodes)["position"])


def scenery_of(baked_map: BakedMap, storeys: Sequence[Floats] = ()) -> dict[str, NDArray[Any]]:
    """The tables of shapes. Their cuts have a column that opens all floors, and one for each of `storeys`."""
    arena = baked_map.arena
    shapes, sides = as_numpy(arena.shapes), as_numpy(arena.sides)
    materials, movers = _materials(baked_map, shapes), as_numpy(arena.mover_of)[shapes["model"]]
    is_sky = np.add.reduceat(sides["surface"] & Surface.NO_IMPACT, np.sort(shapes["first_side"])) > 0
    materials[np.argsort(shapes["first_side"])[is_sky]] = _UNSEEN
    faces = faces_of(shapes, sides, np.flatnonzero(materials != _UNSEEN))
    drawn, owners = np.unique(faces.shapes, return_inverse=True)
    low, high = floats(shapes["low"])[drawn], floats(shapes["high"])[drawn]
    cuts = np.column_stack([_cuts(low, high, floors) for floors in (floor_points(baked_map), *storeys)])
    is_whole = (materials[drawn] != DrawnMaterial.STONE)[:, None] & (
        (cuts > low[:, 2:]) | (np.arange(cuts.shape[1]) == 0)
    )
    cuts = np.where(is_whole, high[:, 2:] + 1, cuts)
    return {
        "corners": faces.corners,
        "corner_counts": faces.counts,
        "face_shape": owners,
        "shape_bottom": low[:, 2],
        "shape_cut": cuts,
        "shape_material": materials[drawn],
        "shape_mover": movers[drawn],
    }


def _materials(baked_map: BakedMap, shapes: NDArray[Any]) -> NDArray[np.int64]:
    compiled_map, arena = baked_map.compiled_map, baked_map.arena
    still = [entity.model or 0 for entity in compiled_map.entities if quake.is_still(entity)]
    contents = np.where(np.isin(shapes["model"], [0, *still]), shapes["contents"], 0)
    materials = np.where(contents & Contents.SOLID, DrawnMaterial.STONE, _UNSEEN)
    for liquid, material in _LIQUIDS.items():
        materials[contents & liquid != 0] = material
    is_moved = np.isin(shapes["model"], as_numpy(arena.movers)["model"]["index"])
    materials[is_moved & (shapes["contents"] & Contents.SOLID != 0)] = DrawnMaterial.MOVER
    for trigger in as_numpy(arena.triggers):
        materials[shapes["model"] == trigger["model"]["index"]] = _TRIGGERS.get(trigger["kind"], _UNSEEN)
    return materials


def _cuts(low: Floats, high: Floats, floors: Floats) -> Floats:
    """Where to cut each shape: a little above the highest floor beside it. A roof is cut away whole."""
    middle, half = (low + high)[:, :2] / 2, (high - low)[:, :2] / 2
    nearby = KDTree(floors[:, :2]).query_ball_point
    cuts = low[:, 2] - 1
    for shape in range(len(cuts)):
        points = floors[nearby(middle[shape], half[shape].max() + _BESIDE, p=np.inf)]
        gaps = (np.abs(points[:, :2] - middle[shape]) - half[shape]).max(axis=1)
        beside, within = points[gaps < _BESIDE, 2], points[gaps < 0, 2]
        bottom, top = low[shape, 2], high[shape, 2]
        is_trodden = ((within > bottom - 1) & (within < top + _STEP)).any()
        if not is_trodden and ((within < bottom) & (within > bottom - 4 * _DEEPEST)).any():
            continue
        if (level := beside[beside < top + _STEP]).size:
            cuts[shape] = level.max() + _WALL_HEIGHT
        elif (beside < top + _DEEPEST).any():
            cuts[shape] = top + 1
    return cuts
