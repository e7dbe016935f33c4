"""How large a map may be. Each is well above the largest map that OpenArena ships."""

from evoarena.common.errors import InputError

MAX_ARCHIVE_BYTES = 1 << 30
MAX_MAP_BYTES = 128 << 20  # a .bsp file, by itself or unpacked from an archive
MAX_ENTITY_BYTES = 1 << 20  # the text of all entities
MAX_BRUSHES = 32_768
MAX_SIDES = 262_144  # of all brushes together
MAX_PATCHES = 8_192
MAX_CONTROL_POINTS = 262_144  # of all patches together
MAX_TRIANGLES = 65_536  # once patches are subdivided
MAX_ENTITIES = 4_096
MAX_MODELS = 1_024  # the world included
MAX_COORDINATE = 131_072  # units from the origin, on each axis
MAX_SKETCH_CELLS = 256  # on each side of a sketch's grid


def check_count(count: int, limit: int, things: str, source: str) -> None:
    if count > limit:
        raise InputError(f"{source}: has more than the limit of {limit:,} {things}. Make the map simpler.")
