"""The checks of a level's shapes. Compiled code relies on them, and tests no index itself."""

import numpy as np

from evoarena.common.errors import InputError
from evoarena.sim.maps import limits
from evoarena.sim.maps.geometry import AXIAL_NORMALS, Integers, Mask, Records, has_area
from evoarena.sim.maps.limits import MAX_COORDINATE, MAX_MODELS, check_count

_NORMAL_TOLERANCE = 1e-4  # files hold single precision
OUT_OF_BOUNDS = f"does not lie within {MAX_COORDINATE:,} units of the origin"


def damaged(source: str, problem: str) -> InputError:
    return InputError(f"{source}: {problem}. The map is damaged: copy, download or compile it again.")


def require(sound: Mask, source: str, thing: str, problem: str) -> None:
    """Refuse the map unless `sound` holds throughout, naming the first row in which it does not."""
    if not sound.all():
        raise damaged(source, f"{thing} {np.argwhere(~sound)[0, 0]} {problem}")


def within(first: Integers, count: Integers, total: int) -> Mask:
    """Whether each run of `count` records from `first` lies among `total` records."""
    return (first >= 0) & (count >= 0) & (count <= total - first)


def check_shapes(sides: Records, brushes: Records, triangles: Records, source: str) -> None:
    """Refuse shapes that are too many, malformed or too far out."""
    check_count(len(brushes), limits.MAX_BRUSHES, "brushes", source)
    check_count(len(sides), limits.MAX_SIDES, "brush sides", source)
    check_count(len(triangles), limits.MAX_MESH_TRIANGLES, "triangles", source)
    with np.errstate(all="ignore"):  # every test is written so that NaN and infinity fail it
        _check_sides(sides, source)
        _check_brushes(brushes, sides, source)
        _check_triangles(triangles, source)


def _check_sides(sides: Records, source: str) -> None:
    is_unit = np.abs(np.linalg.norm(sides["normal"], axis=1) - 1) <= _NORMAL_TOLERANCE
    require(is_unit, source, "brush side", "has a normal whose length is not 1")
    require(np.abs(sides["distance"]) <= MAX_COORDINATE * 3**0.5, source, "brush side", OUT_OF_BOUNDS)


def _check_brushes(brushes: Records, sides: Records, source: str) -> None:
    first, count = brushes["first_side"], brushes["side_count"]
    require(within(first, count, len(sides)), source, "brush", "names sides that do not exist")
    require(count >= 6, source, "brush", "has fewer than six sides")
    check_count(int(count.sum()), limits.MAX_SIDES, "brush sides", source)
    _check_models(brushes, "brush", source)
    box = sides[first[:, None] + np.arange(6)]
    is_axial = np.abs(box["normal"] - AXIAL_NORMALS) <= _NORMAL_TOLERANCE
    require(is_axial, source, "brush", "does not start with the six sides of its bounding box")
    require(np.abs(box["distance"]) <= MAX_COORDINATE, source, "brush", OUT_OF_BOUNDS)
    require(-box["distance"][:, ::2] <= box["distance"][:, 1::2], source, "brush", "is inside out")


def _check_triangles(triangles: Records, source: str) -> None:
    require(np.abs(triangles["corners"]) <= MAX_COORDINATE, source, "triangle", OUT_OF_BOUNDS)
    require(has_area(triangles["corners"]), source, "triangle", "has no area")
    _check_models(triangles, "triangle", source)


def _check_models(shapes: Records, thing: str, source: str) -> None:
    in_range = (shapes["model"] >= 0) & (shapes["model"] < MAX_MODELS)
    require(in_range, source, thing, f"belongs to a model outside 0 to {MAX_MODELS - 1}")
