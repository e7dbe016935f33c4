"""Guessing where spawn points and items go in a level that has none."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.compiled.records import as_numpy
from evoarena.sim.engine.building import CompiledMap, compile_map
from evoarena.sim.engine.probes import cast_rays
from evoarena.sim.engine.rulebook import NOBODY, Mode
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.additions import count_of
from evoarena.sim.maps.classnames import PICKUPS
from evoarena.sim.maps.companion import Addition
from evoarena.sim.maps.geometry import as_text, face_normals, spread_out
from evoarena.sim.maps.level import ORIGIN_HEIGHT, Contents, Entity, Level
from evoarena.sim.navigation.baking import NoFloorError, bake
from evoarena.sim.navigation.connectivity import parts_of
from evoarena.sim.navigation.graph import Graph, LinkKind
from evoarena.sim.rules import Rules

_TRIED = 200  # points on the level's floors from which it is explored
_LEAST_NODES = 12  # of an area that is worth playing in
_NODES_PER_SPAWN = 120
_SPAWNS = 4, 12  # the fewest and the most
_NEAR_A_WALL = 384.0  # u; an open plain beyond that is taken to be the level's surroundings
_SKY = 4096.0  # u over a floor within which a ceiling is sought
_AROUND = np.array([(0, 0, 1), (1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)], float)  # up comes first
_UP = np.array([0, 0, 16.0])  # u about a node within which its floor lies
_PARTS_TRIED = 8  # of the largest areas
_NODES_PER_ITEM = 6  # at least
# The most needed first. The first goes in the middle.
_ITEMS = (
    *("weapon_rocketlauncher", "item_armor_combat", "weapon_shotgun", "item_health", "weapon_railgun"),
    *("item_health", "weapon_lightning", "item_armor_body", "item_health_mega", "ammo_rockets"),
    *("item_health", "ammo_shells", "item_health", "ammo_bullets"),
)


def guess_markers(level: Level, rules: Rules) -> list[Addition]:
    """Spawn points, and items if it has none, spread over its largest walkable area."""
    from scipy.spatial import KDTree  # slow to import

    compiled_map, graph, area = _largest_area(level, rules)
    nodes, links = as_numpy(graph.nodes), as_numpy(graph.links)
    places = floats(nodes["position"])
    is_open = np.bincount(links["source"][links["kind"] == LinkKind.WALK], minlength=len(nodes)) >= 8
    is_firm = area & ~(nodes["at_brink"] | nodes["swimming"]) & (nodes["mover"] == NOBODY)
    is_firm &= ~cast_rays(compiled_map.empty_scene(), places + _UP, places - _UP).is_clear  # no overhang
    to_wall = KDTree(places[is_firm & ~is_open]).query(places)[0]
    choices = (is_firm & is_open & (to_wall < _NEAR_A_WALL), is_firm & is_open, is_firm, area)
    floor = places[next((one for one in choices if one.sum() >= 4 * _LEAST_NODES), area)]
    middle = floor[np.linalg.norm(floor - floor.mean(axis=0), axis=1).argmin()]
    spawns = spread_out(floor, int(np.clip(len(floor) // _NODES_PER_SPAWN, *_SPAWNS)), middle[None])
    classes = [] if count_of(level, PICKUPS) else _item_classes(rules)[: len(floor) // _NODES_PER_ITEM]
    spots = [middle, *spread_out(floor, len(classes), np.vstack([spawns, middle]))]
    facing = [np.append((middle - spawn)[:2], 0) for spawn in spawns]
    return [
        *(_guess(level, "spawn", spawn, way) for spawn, way in zip(spawns, facing, strict=True)),
        *(_guess(level, name, spot) for name, spot in zip(classes, spots, strict=False)),
    ]


def _guess(level: Level, classname: str, position: Floats, facing: Floats | None = None) -> Addition:
    way = (
        None
        if facing is None or not facing.any()
        else level.in_file(facing / np.linalg.norm(facing) * level.unit)
    )
    return Addition(classname=classname, position=level.in_file(position), facing=way, guessed=True)


def _item_classes(rules: Rules) -> list[str]:
    known = [name for name in _ITEMS if name in rules.items or name in rules.classes]
    return known or list(rules.items)[: len(_ITEMS)]


def _largest_area(level: Level, rules: Rules) -> tuple[CompiledMap, Graph, NDArray[np.bool_]]:
    """A graph of all floors, and the nodes of the best area: that with most of the items, or the largest."""
    points = _points_on_floors(level, rules) + np.array([0, 0, ORIGIN_HEIGHT])
    starts = (Entity({"classname": "info_player_deathmatch", "origin": as_text(one)}) for one in points)
    nowhere = InputError(
        f"{level.name}: has no spawn point, and no floor with room for players to put one on. Check the "
        "map's scale, or add spawn points."
    )
    if not len(points):
        raise nowhere
    compiled_map = compile_map(replace(level, entities=(*level.entities, *starts)), rules, Mode.DEATHMATCH)
    try:
        graph = bake(compiled_map).graph
    except NoFloorError:
        raise nowhere from None
    parts = parts_of(len(graph.nodes), as_numpy(graph.links), "strong")
    sizes, places = np.bincount(parts), floats(as_numpy(graph.nodes)["position"])
    large = [part for part in np.argsort(-sizes, kind="stable")[:_PARTS_TRIED] if sizes[part] >= _LEAST_NODES]
    if not large:
        raise nowhere
    items = floats(as_numpy(compiled_map.arena.items)["position"])
    near = [parts[np.linalg.norm(places - item, axis=1).argmin()] for item in items]

    roomy = np.bincount(parts, ~as_numpy(graph.nodes)["at_brink"])  # the top of a wall is all brink

    def merit(part: int) -> tuple[int, bool, float, int]:
        others = places[np.isin(parts, large) & (parts != part)]
        is_roof = _is_roof(compiled_map, places[parts == part], others)
        return near.count(part), not is_roof, roomy[part], sizes[part]

    return compiled_map, graph, parts == max(large, key=merit)


def _is_roof(compiled_map: CompiledMap, places: Floats, others: Floats) -> bool:
    """Whether an area lies in the open, over rooms that are shut in on all sides."""
    low, high = places.min(axis=0), places.max(axis=0)
    is_under = ((others[:, :2] >= low[:2]) & (others[:, :2] <= high[:2])).all(axis=1) & (
        others[:, 2] < high[2]
    )
    is_open_above = _share_shut(compiled_map, places, _AROUND[:1]) < 0.5
    return is_open_above and _share_shut(compiled_map, others[is_under], _AROUND) > 0.5


def _share_shut(compiled_map: CompiledMap, places: Floats, ways: Floats) -> float:
    """The share of these places from which something is met in each of the ways."""
    eyes = places[:, None] + np.array([0, 0, compiled_map.rules.movement.eye_height])
    is_clear = cast_rays(compiled_map.empty_scene(), eyes, eyes + ways * _SKY).is_clear
    return float((~is_clear.any(axis=1)).sum() / max(len(places), 1))


def _points_on_floors(level: Level, rules: Rules) -> Floats:
    """Random points on the tops of brushes and on triangles that face up, by the square root of their areas.

    The root keeps a wide plain from taking them all.
    """
    rng, brushes = np.random.default_rng(0), level.brushes[level.brushes["contents"] & Contents.SOLID != 0]
    boxes = level.sides["distance"][brushes[brushes["model"] == 0]["first_side"][:, None] + np.arange(6)]
    west, east, south, north, _, top = (boxes * (-1, 1, -1, 1, -1, 1)).T
    halves = [(west, south), (east, south), (east, north)], [(west, south), (east, north), (west, north)]
    tops = [np.stack([np.stack([x, y, top], axis=1) for x, y in half], axis=1) for half in halves]
    corners = np.concatenate([*tops, level.triangles["corners"][level.triangles["model"] == 0]])
    normals = face_normals(corners)
    is_floor = normals[:, 2] > rules.movement.steepest_floor * np.linalg.norm(normals, axis=1)
    if not is_floor.any():  # a mesh may face the wrong way
        is_floor = -normals[:, 2] > rules.movement.steepest_floor * np.linalg.norm(normals, axis=1)
    weights = np.sqrt(np.abs(normals[:, 2])) * is_floor
    if not weights.any():
        return np.zeros((0, 3))
    chosen = corners[rng.choice(len(corners), _TRIED, p=weights / weights.sum())]
    return np.asarray((chosen * rng.dirichlet((2, 2, 2), _TRIED)[..., None]).sum(axis=1).round(1))
