"""The edges of a map's floor beyond which a player dies: pits, lava, slime and volumes that hurt."""

from dataclasses import dataclass

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.playtesting.playtest_map import Mask, PlaytestMap, groups_of
from evoarena.sim.engine.arena import TriggerKind
from evoarena.sim.engine.clipping import STOPS_PLAYERS
from evoarena.sim.engine.probes import cast_rays
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.level import Contents

CELL = 48.0  # u between the points of a hazard's rim

_WAYS = np.array([(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]) * CELL
_KNEE = np.array([0, 0, 24.0])  # u
_FOOTING = 32.0  # u from the nearest node, within which a player can stand
_LEAST_PIT = 96.0  # u of fall; a volume that hurts and lies less deep is not in a pit


@dataclass(frozen=True)
class Hazard:
    kind: str  # pit, lava, slime or hazard
    rim: Floats  # points over it, one step beyond the floor's edge and level with that


def _steps_off(playtest_map: PlaytestMap) -> tuple[Floats, Floats, Mask]:
    """The points one step beyond the brinks, where a fall from each ends, and whether it has no end."""
    baked_map = playtest_map.baked_map
    scene, nodes = baked_map.compiled_map.empty_scene(), as_numpy(baked_map.navigation.graph.nodes)
    brinks = playtest_map.floor[nodes["at_brink"][playtest_map.floor_nodes].astype(bool), None] + _KNEE
    points = (brinks + _WAYS)[cast_rays(scene, brinks, brinks + _WAYS, STOPS_PLAYERS).is_clear]
    points = points[np.unique(points // CELL, axis=0, return_index=True)[1]]
    drops = np.outer(points[:, 2] - baked_map.arena.void_height, (0, 0, 1))
    fall = cast_rays(scene, points, points - drops, STOPS_PLAYERS)
    return points, points - fall.fraction[:, None] * drops, fall.is_clear


def slopes_off(playtest_map: PlaytestMap) -> Floats:
    """Points like those of a rim, from which a fall ends where no bot can stand, such as on a steep hull."""
    points, ends, _ = _steps_off(playtest_map)
    gaps = np.linalg.norm(playtest_map.floor[playtest_map.floor_under(ends)] - ends, axis=1)
    return np.asarray(points[gaps > _FOOTING] - _KNEE)


def hazards_of(playtest_map: PlaytestMap) -> list[Hazard]:
    """Each hazard that a step off the floor leads into, the longest rim first."""
    points, ends, is_bottomless = _steps_off(playtest_map)
    kinds = _first_met(playtest_map, points, ends[:, 2])
    kinds[(kinds == "") & is_bottomless] = "pit"
    found = [
        Hazard(kind, rim[group] - _KNEE)
        for kind in sorted(set(kinds) - {""})
        for rim in [points[kinds == kind]]
        for group in groups_of(rim, 2.2 * CELL)
    ]
    return sorted(found, key=lambda one: -len(one.rim))


def _first_met(playtest_map: PlaytestMap, points: Floats, bottoms: Floats) -> np.ndarray:
    """The kind of hazard that a fall from each point down to its bottom meets, or ""."""
    arena = playtest_map.baked_map.arena
    shapes, triggers = as_numpy(arena.shapes), as_numpy(arena.triggers)
    hurting = triggers[(triggers["kind"] == TriggerKind.HURT) & (triggers["is_harmless"] == 0)]
    chosen = {
        "hazard": np.isin(shapes["model"], hurting["model"]["index"]),
        "slime": shapes["contents"] & Contents.SLIME != 0,
        "lava": shapes["contents"] & Contents.LAVA != 0,
    }
    kinds = np.full(len(points), "", object)
    for kind, is_chosen in chosen.items():
        for low, high in zip(*(floats(shapes[end][is_chosen]) for end in ("low", "high")), strict=True):
            is_over = ((points[:, :2] >= low[:2]) & (points[:, :2] <= high[:2])).all(axis=1)
            is_met = is_over & (bottoms < high[2]) & (points[:, 2] > low[2])
            kinds[is_met] = kind
            if kind == "hazard":
                kinds[is_met & (points[:, 2] - high[2] > _LEAST_PIT)] = "pit"
    return kinds
