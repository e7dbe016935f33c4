"""Each parser as a function of bytes, with sound inputs for the fuzzer to start from."""

import json
import re
import struct
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from maps.editor_support import varied_map
from maps.map_support import ENTITIES, varied_bsp, write_pk3

from evoarena.common.errors import InputError
from evoarena.sim.bots.bot import parse_bot
from evoarena.sim.bots.tree.definition import bot_language
from evoarena.sim.maps import Level, level_from_bytes, level_to_bytes, parse_sketch
from evoarena.sim.maps.archive import load_from_archive
from evoarena.sim.maps.bsp import parse_bsp
from evoarena.sim.maps.editor import parse_map
from evoarena.sim.maps.entity_text import parse_entities
from evoarena.sim.maps.shaders import parse_shaders
from evoarena.trees import parse, to_text

SHADERS = """// pools
textures/a/pool
{
    surfaceparm water /* and so */ surfaceparm "nonsolid"
    { map a.tga }
}
"""
SKETCH = """version = 1
cell = 64
step = 32
Z = item_quad floor=2 wait=60
K = trigger_teleport to=z tall=64
z = mark floor=0 angle=90
###########
#44j44t444#
#^^....E..#
#^^..Z..!.#
#^^.......#
#^^J.K.z..#
#.........#
#S.~~._..T#
###########
"""
TREE = "highestActivation(pickArmor(ARMOR_BODY_1, 1 - 0.5 * (2 + -1e3)), wanderAround(1)) # a remark"

_LANGUAGE = bot_language(["railgun"], ["ARMOR_BODY_1"])
_BETWEEN_PARTS = b"<part>"
FOLDER = Path(tempfile.gettempdir()) / "evoarena-fuzz"
_ARCHIVE = FOLDER / "archive" / "current.pk3"


class Target(NamedTuple):
    read: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]


def text_target(read: Callable[[str], object], *seeds: str) -> Target:
    return Target(lambda data: read(data.decode(errors="replace")), lambda: [s.encode() for s in seeds])


def keep(level: Level) -> None:
    """Whatever is accepted must also survive being stored in a run."""
    try:
        stored = level_from_bytes(level_to_bytes(level), "stored")
    except InputError as error:
        raise AssertionError("A level that was accepted cannot be stored.") from error
    assert stored.digest == level.digest


def read_archive(data: bytes) -> None:
    _ARCHIVE.write_bytes(data)
    keep(load_from_archive(_ARCHIVE))


def documented_bots() -> list[str]:
    pages = "".join(page.read_text("utf-8") for page in sorted(Path(__file__).parents[1].glob("docs/*.md")))
    return re.findall(r"^```bot\n(.*?)^```", pages, re.MULTILINE | re.DOTALL)


def stored_seeds() -> list[bytes]:
    level = parse_bsp(varied_bsp(), "seed", "seed")
    text = json.dumps({"name": "a", "rules": "b", "entities": [dict(one.keys) for one in level.entities]})
    parts = level.sides.tobytes(), level.brushes.tobytes(), level.triangles.tobytes(), text.encode()
    table = level.visibility.parts() if level.visibility else []
    return [_BETWEEN_PARTS.join(parts), _BETWEEN_PARTS.join([*parts, *table])]


def read_stored(data: bytes) -> None:
    """Loose parts are packed first, as hardly any change gets past the sizes and zlib's checksum."""
    if version := {4: b"\1", 7: b"\2"}.get(len(parts := data.split(_BETWEEN_PARTS))):
        sizes = struct.pack(f"<{len(parts)}I", *map(len, parts))
        data = b"evoarena level" + version + zlib.compress(sizes + b"".join(parts), 1)
    keep(level_from_bytes(data, "fuzz"))


def read_tree(text: str) -> None:
    """What is printed must be read back."""
    printed = to_text(parse(text, _LANGUAGE, "fuzz"), _LANGUAGE)
    try:
        assert to_text(parse(printed, _LANGUAGE, "printed"), _LANGUAGE) == printed
    except InputError as error:
        raise AssertionError("A printed tree cannot be read.") from error


def read_entities(text: str) -> None:
    for entity in parse_entities(text, "fuzz"):
        _ = entity.origin, entity.model, int(entity.number("spawnflags"))


TARGETS = {
    "map": text_target(
        lambda text: keep(parse_map(text, "fuzz")), *map(varied_map, ("Quake", "Quake 2", "Quake 3"))
    ),
    "shaders": text_target(lambda text: parse_shaders(text, "fuzz"), SHADERS),
    "bsp": Target(lambda data: keep(parse_bsp(data, "fuzz", "fuzz")), lambda: [varied_bsp()]),
    "archive": Target(read_archive, lambda: [write_pk3(_ARCHIVE, {"maps/a.bsp": varied_bsp()}).read_bytes()]),
    "entities": text_target(read_entities, ENTITIES + '{ "model" "*1" "spawnflags" "4" }'),
    "sketch": text_target(lambda text: keep(parse_sketch(text, "fuzz")), SKETCH, "S.>>3\n..1~!"),
    "stored": Target(read_stored, stored_seeds),
    "tree": text_target(read_tree, TREE, documented_bots()[0]),
    "bot": text_target(lambda text: parse_bot(text, "fuzz", "fuzz"), *documented_bots()),
}
