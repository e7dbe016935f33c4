"""Which solids a player sees through, given how each of their faces is drawn."""

import enum

import numpy as np

from evoarena.sim.maps.geometry import Floats, Integers, Mask, dot
from evoarena.sim.maps.level import Contents
from evoarena.sim.maps.shaders import DECAL, SEE_THROUGH

_EDGE = 2.0  # a face is an edge of a pane if it has this many times the pane's thickness behind it
_SHEET = 4.0  # times wider than thick; a stouter invisible brush stands in for a model, such as a tree
_DIGITS = 3  # to which the normals of two opposite faces agree


class Look(enum.IntEnum):
    """How a face is drawn."""

    OPAQUE = 0
    CLEAR = 1  # as glass or a grate
    HIDDEN = 2  # it tells nothing of its brush: caulk, or a decal on something else
    INVISIBLE = 3  # it is not drawn and hides nothing, as on a clip for weapons
    BEVEL = 4  # no face, but a plane that a compiler has added


def look_of(parameters: frozenset[str]) -> Look:
    """How a shader with those parameters is drawn."""
    if "nodraw" in parameters:
        return Look.INVISIBLE if "trans" in parameters else Look.HIDDEN
    if DECAL in parameters:
        return Look.HIDDEN
    return Look.CLEAR if SEE_THROUGH in parameters else Look.OPAQUE


def patch_contents(contents: int, look: int) -> int:
    """The contents of a curved patch that is drawn so. To a map compiler, every patch is detail."""
    if not contents & Contents.SOLID:
        return contents
    return contents | Contents.DETAIL | (Contents.SEE_THROUGH if look == Look.CLEAR else 0)


def see_through_brushes(
    brush: Integers, normals: Floats, distances: Floats, looks: Integers, low: Floats, high: Floats
) -> Mask:
    """Which brushes are clear panes or invisible sheets.

    `brush` is that of each face, in rising order. `low` and `high` are the bounds of each brush.
    """
    counts, found = np.bincount(brush, minlength=len(low)), np.zeros(len(low), bool)
    is_invisible = (counts > 0) & (np.bincount(brush, looks == Look.INVISIBLE, len(low)) == counts)
    ends = np.cumsum(counts)
    for index in np.union1d(brush[looks == Look.CLEAR], np.flatnonzero(is_invisible)):
        own = slice(ends[index] - counts[index], ends[index])
        depths = _depths(normals[own], distances[own], low[index], high[index])
        is_sheet = _SHEET * depths.min() <= np.median(high[index] - low[index])
        found[index] = is_sheet if is_invisible[index] else _is_pane(looks[own], depths)
    return found


def _is_pane(looks: Integers, depths: Floats) -> bool:
    """Whether a broad face is clear, and only edges are opaque."""
    thickness = depths[looks == Look.CLEAR].min()
    is_broad = thickness < _EDGE * depths.min()
    return bool(is_broad and (depths[looks == Look.OPAQUE] >= _EDGE * thickness).all())


def _depths(normals: Floats, distances: Floats, low: Floats, high: Floats) -> Floats:
    """How far a brush reaches behind each face: to the opposite face, or else to the end of its bounds."""
    to_bounds = distances - dot(normals, np.where(normals > 0, low, high))
    rounded = np.round(normals, _DIGITS)
    by_normal = dict(zip(map(tuple, rounded.tolist()), distances.tolist(), strict=True))
    opposite = [by_normal.get(tuple(normal), np.inf) for normal in (-rounded).tolist()]
    return np.asarray(np.minimum(to_bounds, distances + opposite))
