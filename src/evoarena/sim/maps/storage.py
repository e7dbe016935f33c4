"""A level as compact bytes, which is how a run keeps its map.

After the magic and the version comes one zlib stream: the sizes of its parts, then the sides, the
brushes and the triangles as little-endian records, and JSON for the rest. Version 2 is for a level with a
visibility table, whose three parts follow.
"""

import json
import struct
import zlib
from itertools import pairwise

import numpy as np

from evoarena.common.errors import InputError
from evoarena.sim.maps.checks import damaged
from evoarena.sim.maps.level import BRUSH, SIDE, TRIANGLE, Entity, Level
from evoarena.sim.maps.visibility import Visibility

_MAGIC = b"evoarena level"
_SIZES = {1: struct.Struct("<4I"), 2: struct.Struct("<7I")}  # by version
_MAX_UNPACKED_BYTES = 128 << 20  # more than a level at every limit takes


def level_to_bytes(level: Level) -> bytes:
    entities = [dict(entity.keys) for entity in level.entities]
    text = json.dumps({"name": level.name, "rules": level.rules, "entities": entities}).encode()
    parts = [level.sides.tobytes(), level.brushes.tobytes(), level.triangles.tobytes(), text]
    version, parts = (2, parts + level.visibility.parts()) if level.visibility else (1, parts)
    return _MAGIC + bytes([version]) + zlib.compress(_SIZES[version].pack(*map(len, parts)) + b"".join(parts))


def level_from_bytes(data: bytes, source: str) -> Level:
    """The level that `level_to_bytes` stored, checked afresh. Errors name `source`."""
    if not data.startswith(_MAGIC) or data == _MAGIC:
        raise damaged(source, "does not hold a stored level")
    if (version := data[len(_MAGIC)]) not in _SIZES:
        raise InputError(
            f"{source}: its map has format version {version}, and this evoarena reads up to {max(_SIZES)}. "
            "Upgrade evoarena."
        )
    try:
        parts = _unpack(data[len(_MAGIC) + 1 :], _SIZES[version])
        sides, brushes, triangles = map(np.frombuffer, parts, (SIDE, BRUSH, TRIANGLE))
        name, rules, entities = _read_json(parts[3])
        visibility = Visibility.from_parts(parts[4:], source) if parts[4:] else None
    except (ValueError, RecursionError, struct.error, zlib.error) as error:
        raise damaged(source, f"its stored level cannot be read ({error})") from error
    return Level(name, sides, brushes, triangles, entities, rules, visibility=visibility, source=source)


def _unpack(packed: bytes, sizes: struct.Struct) -> list[bytes]:
    stream = zlib.decompressobj()
    data = stream.decompress(packed, _MAX_UNPACKED_BYTES)
    ends = np.cumsum([sizes.size, *sizes.unpack_from(data)])
    if not stream.eof or ends[-1] != len(data):
        raise ValueError("it has the wrong length")
    return [data[start:end] for start, end in pairwise(ends)]


def _read_json(text: bytes) -> tuple[str, str, tuple[Entity, ...]]:
    match json.loads(text):
        case {"name": str(name), "rules": str(rules), "entities": list(tables)} if all(map(_is_keys, tables)):
            return name, rules, tuple(map(Entity, tables))
    raise ValueError("its name, rules or entities are not text")


def _is_keys(table: object) -> bool:
    return isinstance(table, dict) and all(isinstance(value, str) for value in table.values())
