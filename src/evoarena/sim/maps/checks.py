"""The checks that every level passes. Compiled code relies on them, and tests no index itself."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.sim.maps import limits
from evoarena.sim.maps.limits import MAX_COORDINATE, MAX_MODELS, check_count

if TYPE_CHECKING:
    from evoarena.sim.maps.level import Entity, Level

SPAWN_CLASSES = (
    "info_player_deathmatch",
    "info_player_start",
    "team_ctf_redplayer",
    "team_ctf_blueplayer",
    "team_ctf_redspawn",
    "team_ctf_bluespawn",
)

AXIAL_NORMALS = np.array([(-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)], dtype=float)

MIN_TRIANGLE_AREA = 0.01  # square units; a smaller triangle has no trustworthy normal
_NORMAL_TOLERANCE = 1e-4  # files hold single precision
_OUT_OF_BOUNDS = f"does not lie within {MAX_COORDINATE:,} units of the origin"


def damaged(source: str, problem: str) -> InputError:
    return InputError(f"{source}: {problem}. The map is damaged: copy, download or compile it again.")


def require(sound: NDArray[np.bool_], source: str, thing: str, problem: str) -> None:
    """Refuse the map unless `sound` holds throughout, naming the first row in which it does not."""
    if not sound.all():
        raise damaged(source, f"{thing} {np.argwhere(~sound)[0, 0]} {problem}")


def within(first: NDArray[np.int64], count: NDArray[np.int64], total: int) -> NDArray[np.bool_]:
    """Whether each run of `count` records from `first` lies among `total` records."""
    return (first >= 0) & (count >= 0) & (count <= total - first)


def triangle_areas(corners: NDArray[np.float64]) -> NDArray[np.float64]:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.asarray(np.linalg.norm(normals, axis=1) / 2)


def check_level(level: "Level", source: str) -> None:
    check_count(len(level.brushes), limits.MAX_BRUSHES, "brushes", source)
    check_count(len(level.sides), limits.MAX_SIDES, "brush sides", source)
    check_count(len(level.triangles), limits.MAX_MESH_TRIANGLES, "triangles", source)
    check_count(len(level.entities), limits.MAX_ENTITIES, "entities", source)
    with np.errstate(all="ignore"):  # every test is written so that NaN and infinity fail it
        _check_sides(level.sides, source)
        _check_brushes(level.brushes, level.sides, source)
        _check_triangles(level.triangles, source)
    _check_entities(level.entities, source)


def _check_sides(sides: NDArray[np.void], source: str) -> None:
    is_unit = np.abs(np.linalg.norm(sides["normal"], axis=1) - 1) <= _NORMAL_TOLERANCE
    require(is_unit, source, "brush side", "has a normal whose length is not 1")
    require(np.abs(sides["distance"]) <= MAX_COORDINATE * 3**0.5, source, "brush side", _OUT_OF_BOUNDS)


def _check_brushes(brushes: NDArray[np.void], sides: NDArray[np.void], source: str) -> None:
    first, count = brushes["first_side"], brushes["side_count"]
    require(within(first, count, len(sides)), source, "brush", "names sides that do not exist")
    require(count >= 6, source, "brush", "has fewer than six sides")
    check_count(int(count.sum()), limits.MAX_SIDES, "brush sides", source)
    _check_models(brushes, "brush", source)
    box = sides[first[:, None] + np.arange(6)]
    is_axial = np.abs(box["normal"] - AXIAL_NORMALS) <= _NORMAL_TOLERANCE
    require(is_axial, source, "brush", "does not start with the six sides of its bounding box")
    require(np.abs(box["distance"]) <= MAX_COORDINATE, source, "brush", _OUT_OF_BOUNDS)
    require(-box["distance"][:, ::2] <= box["distance"][:, 1::2], source, "brush", "is inside out")


def _check_triangles(triangles: NDArray[np.void], source: str) -> None:
    require(np.abs(triangles["corners"]) <= MAX_COORDINATE, source, "triangle", _OUT_OF_BOUNDS)
    require(triangle_areas(triangles["corners"]) >= MIN_TRIANGLE_AREA, source, "triangle", "has no area")
    _check_models(triangles, "triangle", source)


def _check_models(shapes: NDArray[np.void], thing: str, source: str) -> None:
    in_range = (shapes["model"] >= 0) & (shapes["model"] < MAX_MODELS)
    require(in_range, source, thing, f"belongs to a model outside 0 to {MAX_MODELS - 1}")


def _check_entities(entities: "tuple[Entity, ...]", source: str) -> None:
    text_length = sum(len(key) + len(value) for entity in entities for key, value in entity.keys.items())
    check_count(text_length, limits.MAX_ENTITY_BYTES, "bytes of entities", source)
    if not entities or entities[0].classname != "worldspawn":
        raise damaged(source, "its first entity is not worldspawn")
    for index, entity in enumerate(entities):
        which = f"entity {index} ({entity.classname[:40]!r})"
        model = entity.keys.get("model", "").strip()
        if model.startswith("*") and not 1 <= (entity.model or 0) < MAX_MODELS:
            raise damaged(source, f"{which} has model {model[:40]!r}, outside *1 to *{MAX_MODELS - 1}")
        if max(map(abs, entity.origin)) > MAX_COORDINATE:
            raise damaged(source, f"{which} {_OUT_OF_BOUNDS}")
