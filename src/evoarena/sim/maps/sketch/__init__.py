"""The sketch format: a map typed as a grid of characters. docs/maps.md is its manual."""

import numpy as np

from evoarena.sim.maps.level import TRIANGLE, Level
from evoarena.sim.maps.sketch.entities import place_entities
from evoarena.sim.maps.sketch.shapes import pack, world_brushes
from evoarena.sim.maps.sketch.syntax import read_sketch
from evoarena.sim.maps.sketch.terrain import terrain_of


def parse_sketch(text: str, name: str, source: str = "") -> Level:
    """The level that `text` draws. Errors name `source`, or else `name`."""
    sketch = read_sketch(text, source or name)
    terrain = terrain_of(sketch)
    entities, models = place_entities(sketch, terrain)
    sides, brushes = pack([world_brushes(sketch, terrain), *models])
    no_triangles = np.zeros(0, TRIANGLE)
    return Level(name, sides, brushes, no_triangles, entities, sketch.settings.rules, source=sketch.source)
