"""A Quake III .bsp file as a level."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from evoarena.sim.maps import limits
from evoarena.sim.maps.bsp_lumps import Lumps, read_lumps
from evoarena.sim.maps.checks import check_shapes, damaged, require, within
from evoarena.sim.maps.entity_text import parse_entities
from evoarena.sim.maps.geometry import Floats, Integers, Records
from evoarena.sim.maps.level import (
    TRIANGLE,
    Contents,
    Entity,
    Level,
    Surface,
    new_brushes,
    new_sides,
)
from evoarena.sim.maps.limits import check_count
from evoarena.sim.maps.patches import BLOCKING, triangulate
from evoarena.sim.maps.shaders import Shaders, texture_name
from evoarena.sim.maps.transparency import Look, look_of, patch_contents, see_through_brushes
from evoarena.sim.maps.visibility import LEAF, SPLIT, Visibility, read_rows

_KNOWN_CONTENTS = BLOCKING | Contents.WATER | Contents.SLIME | Contents.LAVA
_KNOWN_SURFACES = sum(Surface)
_TRANSLUCENT = 0x20000000  # the bit of contents that "surfaceparm trans" sets
_NOT_DRAWN = 0x80  # the bit of a surface that "surfaceparm nodraw" sets
_NO_SHADER = "noshader"  # the name on the bevels that a compiler adds to a brush
_PATCH = 2  # the only type of surface that collides
_NO_MODEL = -1


def parse_bsp(data: bytes, name: str, source: str, scripts: Shaders | None = None) -> Level:
    """The level in a file. `scripts` tell which of its textures can be seen through."""
    lumps = read_lumps(data, source)
    if len(lumps.models) == 0:
        raise damaged(source, "has no world model")
    check_count(len(lumps.models), limits.MAX_MODELS, "models", source)
    check_count(len(lumps.shaders), limits.MAX_SHADERS, "shaders", source)
    looks = np.array([_look(shader, scripts or {}) for shader in lumps.shaders.tolist()], np.int64)
    with np.errstate(invalid="ignore"):  # widening a signalling NaN warns; the checks refuse it
        sides, brushes = _read_brushes(lumps, looks, source)
        triangles = triangulate(_read_patches(lumps, looks, source), source)
        visibility = _read_visibility(lumps, source) if len(lumps.nodes) else None
    entities = _read_entities(lumps, source)
    return Level(name, sides, brushes, triangles, entities, visibility=visibility, source=source)


def _look(shader: tuple[bytes, int, int], scripts: Shaders) -> Look:
    """How a shader is drawn: by its script, or else by the flags that the compiler took from that."""
    written, surface, contents = shader
    if (name := texture_name(written.partition(b"\0")[0].decode("latin-1"))) in scripts:
        return look_of(scripts[name])
    if name == _NO_SHADER:
        return Look.BEVEL
    if surface & _NOT_DRAWN:
        return Look.INVISIBLE if contents & _TRANSLUCENT else Look.HIDDEN
    return Look.CLEAR if contents & _TRANSLUCENT else Look.OPAQUE


def _read_visibility(lumps: Lumps, source: str) -> Visibility:
    planes = _look_up(lumps.planes, lumps.nodes["plane"], source, "node", "plane")
    splits, leaves = np.zeros(len(planes), SPLIT), np.zeros(len(lumps.leaves), LEAF)
    splits["normal"], splits["distance"] = planes["normal"], planes["distance"]
    splits["children"] = lumps.nodes["children"]
    leaves["cluster"], leaves["area"] = lumps.leaves["cluster"], lumps.leaves["area"]
    return Visibility(splits, leaves, read_rows(lumps.visibility, source))


def _read_entities(lumps: Lumps, source: str) -> tuple[Entity, ...]:
    check_count(len(lumps.entities), limits.MAX_ENTITY_BYTES, "bytes of entities", source)
    entities = parse_entities(lumps.entities.decode("latin-1"), source)
    model_exists = np.array([(entity.model or 0) < len(lumps.models) for entity in entities], dtype=bool)
    require(model_exists, source, "entity", "names a model that does not exist")
    return entities


def _read_brushes(lumps: Lumps, looks: Integers, source: str) -> tuple[Records, Records]:
    check_count(len(lumps.brushes), limits.MAX_BRUSHES, "brushes", source)
    first, count = lumps.brushes["sides"].astype(np.int64).T
    require(within(first, count, len(lumps.sides)), source, "brush", "names sides that do not exist")
    check_count(int(count.sum()), limits.MAX_SIDES, "brush sides", source)
    shaders = _look_up(lumps.shaders, lumps.brushes["shader"], source, "brush", "shader")
    contents = shaders["contents"] & _KNOWN_CONTENTS
    model = _owners(lumps.models["brushes"], len(lumps.brushes), "brushes", source)

    kept = (model > 0) | ((model == 0) & (contents != 0))  # a trigger needs its brushes, whatever they hold
    first, count = first[kept], count[kept]
    brushes = new_brushes(count, contents[kept], model[kept])
    side_numbers = np.arange(count.sum()) + np.repeat(first - brushes["first_side"], count)
    sides = _read_sides(lumps, lumps.sides[side_numbers], source)
    check_shapes(sides, brushes, np.zeros(0, TRIANGLE), source)
    _mark_see_through(sides, brushes, looks[lumps.sides["shader"][side_numbers]])
    return sides, brushes


def _mark_see_through(sides: Records, brushes: Records, looks: Integers) -> None:
    box = sides["distance"][brushes["first_side"][:, None] + np.arange(6)]
    owners = np.repeat(np.arange(len(brushes)), brushes["side_count"])
    used = (looks != Look.BEVEL) & (brushes["contents"][owners] & Contents.SOLID != 0)
    faces = owners[used], sides["normal"][used], sides["distance"][used], looks[used]
    brushes["contents"][see_through_brushes(*faces, -box[:, ::2], box[:, 1::2])] |= Contents.SEE_THROUGH


def _read_sides(lumps: Lumps, stored: Records, source: str) -> Records:
    planes = _look_up(lumps.planes, stored["plane"], source, "brush side", "plane")
    shaders = _look_up(lumps.shaders, stored["shader"], source, "brush side", "shader")
    return new_sides(planes["normal"], planes["distance"], shaders["surface"] & _KNOWN_SURFACES)


def _read_patches(lumps: Lumps, looks: Integers, source: str) -> Iterator[tuple[Floats, int, int, int]]:
    """The patches that block, as `triangulate` takes them."""
    is_patch = lumps.surfaces["type"] == _PATCH
    check_count(int(is_patch.sum()), limits.MAX_PATCHES, "patches", source)
    patches = lumps.surfaces[is_patch]
    _check_patches(patches, len(lumps.vertices), source)
    shaders = _look_up(lumps.shaders, patches["shader"], source, "patch", "shader")
    models = _owners(lumps.models["surfaces"], len(lumps.surfaces), "surfaces", source)[is_patch]
    for index in np.flatnonzero((shaders["contents"] & BLOCKING != 0) & (models != _NO_MODEL)):
        first, count = patches["vertices"][index]
        control = lumps.vertices["position"][first : first + count].astype(np.float64)
        if not (np.abs(control) <= limits.MAX_COORDINATE).all():
            raise damaged(source, f"patch {index} lies over {limits.MAX_COORDINATE:,} units from the origin")
        contents, surface = shaders["contents"][index] & BLOCKING, shaders["surface"][index] & _KNOWN_SURFACES
        contents = patch_contents(contents, looks[patches["shader"][index]])
        yield control.reshape(patches["height"][index], -1, 3), contents, surface, models[index]


def _check_patches(patches: Records, vertex_count: int, source: str) -> None:
    first, count = patches["vertices"].astype(np.int64).T
    width, height = patches["width"].astype(np.int64), patches["height"].astype(np.int64)
    require(within(first, count, vertex_count), source, "patch", "names vertices that do not exist")
    is_grid = (width >= 3) & (height >= 3) & (width % 2 == 1) & (height % 2 == 1) & (width * height == count)
    require(is_grid, source, "patch", "is not a grid of control points with an odd width and height")
    check_count(int(count.sum()), limits.MAX_CONTROL_POINTS, "control points of patches", source)


def _look_up(records: Records, numbers: NDArray[np.int32], source: str, user: str, used: str) -> Records:
    require((numbers >= 0) & (numbers < len(records)), source, user, f"names a {used} that does not exist")
    return records[numbers]


def _owners(runs: NDArray[np.int32], total: int, things: str, source: str) -> Integers:
    """The model of each of `total` records, given each model's first record and count."""
    first, count = runs.astype(np.int64).T
    require(within(first, count, total) | (count == 0), source, "model", f"names {things} that do not exist")
    owners = np.full(total, _NO_MODEL)
    for model in np.flatnonzero(count):
        owned = owners[first[model] : first[model] + count[model]]
        if (owned != _NO_MODEL).any():
            raise damaged(source, f"model {model} shares {things} with another")
        owned[:] = model
    return owners
