"""Maps: compiled and editor files, meshes and text sketches, each read into a checked `Level`."""

from evoarena.sim.maps.installed import find_openarena, installed_maps
from evoarena.sim.maps.level import Level, Point
from evoarena.sim.maps.loading import bundled_maps, load_level
from evoarena.sim.maps.sketch import parse_sketch
from evoarena.sim.maps.storage import level_from_bytes, level_to_bytes

__all__ = [
    "Level",
    "Point",
    "bundled_maps",
    "find_openarena",
    "installed_maps",
    "level_from_bytes",
    "level_to_bytes",
    "load_level",
    "parse_sketch",
]
