"""Changes to a whole level's shapes, each of which gives a new level."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from evoarena.sim.maps.geometry import AXIAL_NORMALS, ORIGIN_DIGITS, Floats, as_text, dot
from evoarena.sim.maps.level import Contents, Entity, Level, new_brushes, new_sides
from evoarena.sim.maps.limits import MAX_MODELS, check_count

_LENGTH_KEYS = ("height", "lip")


def with_boxes(level: Level, boxes: Mapping[int, Floats]) -> Level:
    """The level in which entities, by their indexes, fill boxes. Each is two corners, from its origin."""
    if not boxes:
        return level
    first = max([0, *level.model_bounds, *(entity.model or 0 for entity in level.entities)]) + 1
    check_count(first + len(boxes), MAX_MODELS, "models", level.name)
    corners, models = np.array(list(boxes.values())), first + np.arange(len(boxes))
    distances = np.stack([-corners[:, 0], corners[:, 1]], axis=2).ravel() + 0.0
    sides = new_sides(np.tile(AXIAL_NORMALS, (len(boxes), 1)), distances)
    brushes = new_brushes(np.full(len(boxes), 6), Contents.SOLID, models)
    brushes["first_side"] += len(level.sides)
    entities = list(level.entities)
    for index, model in zip(boxes, models, strict=True):
        entities[index] = entities[index].with_keys(model=f"*{model}")
    sides, brushes = np.concatenate([level.sides, sides]), np.concatenate([level.brushes, brushes])
    return replace(level, sides=sides, brushes=brushes, entities=tuple(entities))


def moved_models(level: Level, shifts: Mapping[int, Floats]) -> Level:
    if not shifts:
        return level
    sides, triangles = level.sides.copy(), level.triangles.copy()
    for model, shift in shifts.items():
        triangles["corners"][triangles["model"] == model] += shift
        for first, count in level.brushes[level.brushes["model"] == model][
            ["first_side", "side_count"]
        ].tolist():
            own = sides[first : first + count]
            own["distance"] = own["distance"] + dot(own["normal"], shift) + 0.0  # no -0
    return replace(level, sides=sides, triangles=triangles)


def scaled(level: Level, factor: float) -> Level:
    if factor == 1:
        return level
    sides, triangles = level.sides.copy(), level.triangles.copy()
    sides["distance"] *= factor
    triangles["corners"] *= factor
    x, y, z = (tuple(axis) for axis in np.multiply(level.axes, factor).tolist())
    return replace(
        level,
        sides=sides,
        triangles=triangles,
        entities=tuple(_scaled_entity(entity, factor) for entity in level.entities),
        remarks=tuple(
            replace(one, position=tuple(np.multiply(one.position, factor).tolist())) for one in level.remarks
        ),
        axes=(x, y, z),
        visibility=None,  # its planes would need scaling too, and a table is derived in its place
    )


def _scaled_entity(entity: Entity, factor: float) -> Entity:
    keys = {key: as_text([entity.number(key) * factor]) for key in _LENGTH_KEYS if key in entity.keys}
    origin = (
        {"origin": as_text(np.multiply(entity.origin, factor), ORIGIN_DIGITS)} if any(entity.origin) else {}
    )
    return entity.with_keys(**keys, **origin)
