"""Brushes as a swept box needs them: the six sides of their bounds, their slanted faces, and bevels."""

from dataclasses import dataclass

import numpy as np

from evoarena.sim.maps.editor.document import EditorDocument
from evoarena.sim.maps.editor.outlines import UNCUT, Corners, outline_faces
from evoarena.sim.maps.geometry import AXIAL_NORMALS, Floats, Integers, Mask, Records, dot, length
from evoarena.sim.maps.level import SIDE, new_sides
from evoarena.sim.maps.limits import MAX_COORDINATE, too_far

_THINNEST = 1e-3  # units from a brush's middle to its nearest face
_DECIMALS = 6  # cutting leaves errors near 1e-9, and a bound on the grid should be exact
_FLAT = 1e-9  # a smaller part of a normal counts as 0


@dataclass(frozen=True)
class Hulls:
    """A row for each of the document's brushes, and the sides of the sound ones."""

    sound: Mask  # it was wanted, is closed and has a volume
    low: Floats
    high: Floats
    sides: Records
    side_brush: Integers  # in rising order


def build_hulls(document: EditorDocument, wanted: Mask, surfaces: Integers) -> Hulls:
    """The hulls of the `wanted` brushes. `surfaces` has the `Surface` bits of each face."""
    faces = document.faces
    usable = wanted[faces.brush] & faces.normal.any(axis=1)
    brush, normals = faces.brush[usable], faces.normal[usable]
    planes = new_sides(normals + 0.0, dot(normals, faces.point[usable]), surfaces[usable])  # no -0
    _refuse_far(document, brush[np.abs(planes["distance"]) > MAX_COORDINATE * 3**0.5])

    corners = outline_faces(normals, planes["distance"].copy(), brush)
    sound = _have_volume(corners, planes, brush, len(wanted))
    corners = corners.select(sound[brush[corners.face]])
    low, high = _bounds(corners.position, brush[corners.face], len(wanted))
    _refuse_far(document, np.flatnonzero(sound & (np.maximum(-low, high).max(axis=1) > MAX_COORDINATE)))

    touching = np.flatnonzero(np.bincount(corners.face))
    slanted = touching[~_is_axial(normals[touching])]
    boxes = _boxes(low, high, planes[touching], brush[touching])[sound].ravel()
    bevels, bevelled = _bevels(corners, planes)
    owners = np.concatenate([np.repeat(np.flatnonzero(sound), 6), brush[slanted], brush[bevelled]])
    order = np.argsort(owners, kind="stable")
    return Hulls(sound, low, high, np.concatenate([boxes, planes[slanted], bevels])[order], owners[order])


def _refuse_far(document: EditorDocument, brushes: Integers) -> None:
    if len(brushes):
        raise too_far("brush", document.source, document.brush_lines[brushes[0]])


def _have_volume(corners: Corners, planes: Records, brush: Integers, count: int) -> Mask:
    owner = brush[corners.face]
    corner_counts = np.bincount(owner, minlength=count)
    sums = np.stack([np.bincount(owner, column, count) for column in corners.position.T], axis=1)
    middles = sums / np.maximum(corner_counts, 1)[:, None]
    sound: Mask = corner_counts > 0
    sound[owner[corners.neighbour == UNCUT]] = False
    sound[brush[planes["distance"] - dot(planes["normal"], middles[brush]) < _THINNEST]] = False
    return sound


def _bounds(positions: Floats, owner: Integers, count: int) -> tuple[Floats, Floats]:
    low, high = np.full((3, count), np.inf), np.full((3, count), -np.inf)
    for axis, column in enumerate(np.round(positions.T, _DECIMALS)):
        np.minimum.at(low[axis], owner, column)
        np.maximum.at(high[axis], owner, column)
    return low.T, high.T


def _is_axial(normals: Floats) -> Mask:
    return np.asarray((np.abs(normals) > _FLAT).sum(axis=1) < 2)


def _boxes(low: Floats, high: Floats, faces: Records, brush: Integers) -> Records:
    """The six sides of each brush's bounds. One that is no face behaves as all the faces have in common."""
    boxes = np.zeros((len(low), 6), SIDE)
    boxes["normal"] = AXIAL_NORMALS
    boxes["distance"][:, ::2], boxes["distance"][:, 1::2] = -low, high
    shared = np.full(len(low), -1)
    np.bitwise_and.at(shared, brush, faces["surface"])
    boxes["surface"] = shared[:, None]
    axial = _is_axial(faces["normal"])
    slots = dot(faces["normal"][axial, None], AXIAL_NORMALS).argmax(axis=1)
    np.bitwise_or.at(boxes["surface"], (brush[axial], slots), faces["surface"][axial])
    return boxes


def _bevels(corners: Corners, planes: Records) -> tuple[Records, Integers]:
    """The planes that touch an edge and run along an axis, and for each a face at that edge.

    Seen along an axis, an edge is on the brush's silhouette if one of its faces looks toward the viewer and
    the other away. The bevel is the blend of their two planes in which that axis cancels. Being a blend, it
    cannot cut into the brush, however the corners were rounded.
    """
    pairs = np.sort(np.stack([corners.face, corners.neighbour]), axis=0)
    one, other = np.divmod(np.unique(pairs[0] * len(planes) + pairs[1]), max(len(planes), 1))
    edge, axis = np.nonzero(planes["normal"][one] * planes["normal"][other] < 0)
    a, b, rows = planes[one[edge]], planes[other[edge]], np.arange(len(edge))
    share_a, share_b = np.abs(b["normal"][rows, axis]), np.abs(a["normal"][rows, axis])
    normals = a["normal"] * share_a[:, None] + b["normal"] * share_b[:, None]
    distances = a["distance"] * share_a + b["distance"] * share_b
    lengths = length(normals)
    scale = 1 / np.maximum(lengths, _FLAT)
    bevels = new_sides(normals * scale[:, None] + 0.0, distances * scale, a["surface"] & b["surface"])
    needed = (lengths > _FLAT) & ~_is_axial(bevels["normal"])
    return bevels[needed], one[edge][needed]
