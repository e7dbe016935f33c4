"""Fewer triangles for a detailed mesh, by collapsing edges where no corner is left far off the surface."""

import numpy as np

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.native import native
from evoarena.compiled.records import Array, Byte, Record, Value, as_numpy, dtype_of, fill
from evoarena.compiled.vectors import Vec, cross, distance, dot, unit
from evoarena.sim.maps.geometry import Records

DETAILED = 50_000  # triangles, from which a mesh is decimated
TOLERANCE = 1.0  # u that an original corner may lie off the new surface

_LONGEST_EDGE = 64.0  # u; longer triangles would be listed in too many cells
_LEAST_COSINE = 0.8  # between a triangle's normals before and after a collapse
_LEAST_GAIN = 0.01  # the share of the triangles that a pass must remove for another to follow
_LARGEST_FAN = 16  # triangles round a vertex that may go, which bounds the work
_NONE = -1


class _Corner(Value):
    """A triangle as one of its vertices sees it."""

    face: int
    following: int  # the other two vertices, in winding order
    preceding: int


class _Mesh(Record):
    vertices: Array[Vec]
    fan_starts: Array[int]  # vertex v has corners[fan_starts[v] : fan_starts[v + 1]]
    corners: Array[_Corner]
    first_witness: Array[int]  # of each face: the removed vertices that it must stay close to
    next_witness: Array[int]  # of each vertex
    is_locked: Array[Byte]  # for this pass, as its fan has changed
    merged_into: Array[int]  # of each vertex; itself if it stays


def decimated(triangles: Records) -> Records:
    """The triangles of a detailed mesh, thinned out. Open borders stay as they are, so no gap appears."""
    if len(triangles) < DETAILED:
        return triangles
    positions, faces = _welded(triangles)
    mesh = _Mesh(vertices=positions.view(dtype_of(Vec)).ravel(), next_witness=np.full(len(positions), _NONE))
    fill(mesh, first_witness=np.full(len(faces), _NONE))
    kept = np.arange(len(faces))
    while True:
        _list_fans(mesh, faces, kept)
        native(_collapse_edges)(mesh)
        faces = as_numpy(mesh.merged_into)[faces]
        has_area = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
        faces, kept = faces[has_area], kept[has_area]
        if has_area.mean() > 1 - _LEAST_GAIN:
            break
    result: Records = triangles[kept]
    result["corners"] = positions[faces]
    return result


def _welded(triangles: Records) -> tuple[np.ndarray, np.ndarray]:
    """The distinct vertices, and each triangle's three. Triangles of different kinds share none."""
    kinds = [np.repeat(triangles[name], 3) for name in ("contents", "surface", "model")]
    keys = np.column_stack([triangles["corners"].reshape(-1, 3) + 0.0, *kinds])
    _, first, numbers = np.unique(keys.view(f"V{keys[0].nbytes}"), return_index=True, return_inverse=True)
    return keys[first, :3].copy(), numbers.reshape(-1, 3)


def _list_fans(mesh: _Mesh, faces: np.ndarray, numbers: np.ndarray) -> None:
    count, order = len(mesh.vertices), np.argsort(faces.ravel(), kind="stable")
    columns = np.repeat(numbers, 3), np.roll(faces, -1, axis=1).ravel(), np.roll(faces, 1, axis=1).ravel()
    fill(mesh, corners=np.column_stack(columns)[order].view(dtype_of(_Corner)).ravel())
    fill(mesh, fan_starts=np.searchsorted(faces.ravel()[order], np.arange(count + 1)))
    fill(mesh, is_locked=np.zeros(count, np.uint8), merged_into=np.arange(count))


@kernel
def _is_inner(mesh: _Mesh, vertex: int) -> bool:
    """Whether short edges close round the vertex, each shared by two triangles."""
    first, end = mesh.fan_starts[vertex], mesh.fan_starts[vertex + 1]
    if not 3 <= end - first <= _LARGEST_FAN:
        return False
    for index in range(first, end):
        neighbour, uses = mesh.corners[index].following, 0
        for other in range(first, end):
            uses += int(mesh.corners[other].preceding == neighbour) - int(
                mesh.corners[other].following == neighbour
            )
        if uses != 0 or distance(mesh.vertices[vertex], mesh.vertices[neighbour]) > _LONGEST_EDGE:
            return False
    return True


@kernel
def _gap(point: Vec, a: Vec, b: Vec, c: Vec) -> float:
    """How far a point lies off a triangle's plane or beyond one of its edges, whichever is more."""
    normal = unit(cross(b - a, c - a))
    return max(
        abs(dot(point - a, normal)),
        dot(point - a, unit(cross(b - a, normal))),
        dot(point - b, unit(cross(c - b, normal))),
        dot(point - c, unit(cross(a - c, normal))),
    )


@kernel
def _nearest_face(mesh: _Mesh, vertex: int, into: int, witness: int) -> tuple[int, float]:
    """The face of a vertex's fan that is nearest to the witness after a collapse, and how near."""
    nearest, least, at = _NONE, INFINITY, mesh.vertices
    for index in range(mesh.fan_starts[vertex], mesh.fan_starts[vertex + 1]):
        corner = mesh.corners[index]
        if into not in (corner.following, corner.preceding):
            gap = _gap(at[witness], at[into], at[corner.following], at[corner.preceding])
            if gap < least:
                nearest, least = corner.face, gap
    return nearest, least


@kernel
def _error(mesh: _Mesh, vertex: int, into: int) -> float:
    """How far a collapse leaves any corner off the surface. It is infinite if a triangle would fold."""
    worst, at = _nearest_face(mesh, vertex, into, vertex)[1], mesh.vertices
    for index in range(mesh.fan_starts[vertex], mesh.fan_starts[vertex + 1]):
        corner = mesh.corners[index]
        b, c = at[corner.following], at[corner.preceding]
        if worst > TOLERANCE or distance(at[into], b) > _LONGEST_EDGE:
            return INFINITY
        turn = dot(unit(cross(b - at[vertex], c - at[vertex])), unit(cross(b - at[into], c - at[into])))
        if turn < _LEAST_COSINE and into not in (corner.following, corner.preceding):
            return INFINITY
        witness = mesh.first_witness[corner.face]
        while witness != _NONE:
            worst = max(worst, _nearest_face(mesh, vertex, into, witness)[1])
            witness = mesh.next_witness[witness]
    return worst


@kernel
def _collapse(mesh: _Mesh, vertex: int, into: int) -> None:
    """Merge a vertex into a neighbour. It and the witnesses of its fan pass to the faces that remain."""
    mesh.merged_into[vertex], mesh.next_witness[vertex], loose = into, _NONE, vertex
    for index in range(mesh.fan_starts[vertex], mesh.fan_starts[vertex + 1]):
        corner = mesh.corners[index]
        mesh.is_locked[corner.following] = 1
        while mesh.first_witness[corner.face] != _NONE:
            witness = mesh.first_witness[corner.face]
            mesh.first_witness[corner.face] = mesh.next_witness[witness]
            mesh.next_witness[witness], loose = loose, witness
    while loose != _NONE:
        witness, loose = loose, mesh.next_witness[loose]
        face = _nearest_face(mesh, vertex, into, witness)[0]
        mesh.next_witness[witness], mesh.first_witness[face] = mesh.first_witness[face], witness


@kernel
def _collapse_edges(mesh: _Mesh) -> None:
    """Collapse as many edges as have no triangle in common."""
    for vertex in range(len(mesh.vertices)):
        if mesh.is_locked[vertex] or not _is_inner(mesh, vertex):
            continue
        best, least = _NONE, TOLERANCE
        for index in range(mesh.fan_starts[vertex], mesh.fan_starts[vertex + 1]):
            error = _error(mesh, vertex, mesh.corners[index].following)
            if error < least:
                best, least = mesh.corners[index].following, error
        if best != _NONE:
            _collapse(mesh, vertex, best)
