"""Brushes that are marked as ladders, as the volumes in which players climb."""

from dataclasses import replace

import numpy as np

from evoarena.sim.maps.classnames import LADDER
from evoarena.sim.maps.geometry import Floats, Integers
from evoarena.sim.maps.level import Entity, Level
from evoarena.sim.maps.reshaping import with_boxes

_REACH = np.array([8.0, 8.0, 0.0])  # u around a brush within which a player can take hold of it
_RUNG_GAP = np.array([0.0, 0.0, 48.0])  # u between two brushes of one ladder, which a player's body spans


def with_ladders(level: Level, low: Floats, high: Floats, lines: Integers) -> Level:
    """The level with a ladder for each column of the brushes that have these bounds."""
    if not len(low):
        return level
    ladders: list[tuple[Floats, int]] = []
    for index in np.argsort(low[:, 2], kind="stable"):
        box = np.array([low[index] - _REACH, high[index] + _REACH])
        below = (
            one for one, _ in ladders if (box[0] <= one[1] + _RUNG_GAP).all() and (one[0] <= box[1]).all()
        )
        if (joined := next(below, None)) is None:
            ladders.append((box, int(lines[index])))
        else:
            joined[:] = np.minimum(joined[0], box[0]), np.maximum(joined[1], box[1])
    entities = (*level.entities, *(Entity({"classname": LADDER}, line) for _, line in ladders))
    boxes = {index: box for index, (box, _) in enumerate(ladders, start=len(level.entities))}
    return with_boxes(replace(level, entities=entities), boxes)
