"""The sketch format: a map typed as a grid of characters. docs/maps.md is its manual."""

import numpy as np

from evoarena.sim.maps.level import TRIANGLE, Level
from evoarena.sim.maps.sketch.shapes import pack, world_brushes
from evoarena.sim.maps.sketch.syntax import read_sketch
from evoarena.sim.maps.sketch.terrain import survey
from evoarena.sim.maps.sketch.things import place_things


def parse_sketch(text: str, name: str, source: str = "") -> Level:
    """The level that `text` draws. Errors name `source`, or else `name`."""
    sketch = read_sketch(text, source or name)
    terrain = survey(sketch)
    entities, models = place_things(sketch, terrain)
    sides, brushes = pack([world_brushes(sketch, terrain), *models])
    return Level(
        name, sides, brushes, np.zeros(0, TRIANGLE), entities, sketch.settings.rules, source=sketch.source
    )
