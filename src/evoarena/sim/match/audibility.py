"""Whether a sound can get from one player to another, by the map's table of clusters and its doors."""

from typing import Annotated

import numpy as np

from evoarena.compiled.kernels import SHORTCUTS, kernel, usual_program
from evoarena.compiled.native import native
from evoarena.compiled.records import SHARED, Array, Byte, Int32, Record, Value, dtype_of, fill
from evoarena.compiled.vectors import ZERO, Vec, absolute, dot
from evoarena.sim.engine.arena import Grid, Scene
from evoarena.sim.engine.body import centre, eye, half_size, half_size_of, has_bit
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.grids import cell_middle, cell_of
from evoarena.sim.engine.movers import is_idle
from evoarena.sim.engine.rulebook import MAX_PLAYERS, NOBODY
from evoarena.sim.maps.limits import MAX_AREAS, MAX_TREE_DEPTH
from evoarena.sim.maps.visibility import Visibility
from evoarena.sim.match.derived_hearing import DerivedTable
from evoarena.sim.match.sound_lattice import Lattice, cluster_at

_MOST_LEAVES = 128  # of one box that are looked at, as in the game
_AREAS_KEPT = 2  # of one box, likewise
_ROUNDING = 0.01  # u, far more than any error of arithmetic
_BOX_GROWTH = Vec(1.0, 1.0, 1.0)  # u by which the game widens a box, each way
_MODEL_GROWTH = Vec(2.0, 2.0, 2.0)  # u, likewise for a mover, which it measures 1 u larger to begin with


class Split(Value):
    """A node of the tree, laid out as the level has it."""

    normal: Vec
    distance: float
    front: Int32
    back: Int32


class Leaf(Value):
    cluster: Int32
    area: Int32


class Doorway(Value):
    """Two areas that are joined unless a mover is fully shut."""

    mover: int
    area: int
    other_area: int


class SoundTable(Record):
    """Which parts of a map hear which. In an empty table, all do.

    The clusters of a compiled map are found by its tree, and those of a derived table by its lattice.
    """

    splits: Array[Split]
    leaves: Array[Leaf]
    # For each cell of the arena's grid for boxes, the node below which an ear in it lies, and a body there.
    # They start as the root, and are noted on first use. Threads that race write the same.
    ear_subtrees: Array[Int32]
    body_subtrees: Array[Int32]
    lattice: Annotated[Lattice, SHARED]
    is_derived: bool
    rows: Array[Byte]
    row_bytes: int  # 0 if all clusters hear each other
    area_count: int
    doorways: Array[Doorway]


class Touched(Record):
    """The clusters and areas that a box touches. The game keeps two areas at the most."""

    count: int
    clusters: Annotated[Array[Int32], _MOST_LEAVES]
    area: int
    other_area: int


class Acoustics(Record):
    """A match's table, with what has been looked up in it since the players last moved."""

    table: Annotated[SoundTable, SHARED]
    known_ears: int  # a bit for each player
    ears: Annotated[Array[Leaf], MAX_PLAYERS]
    known_boxes: int  # a bit for each player
    boxes: Annotated[Array[Touched], MAX_PLAYERS]
    knows_groups: bool
    groups: Annotated[Array[Int32], MAX_AREAS]  # areas that open doors join have the same number
    waiting: Annotated[Array[Int32], MAX_TREE_DEPTH + 1]  # the nodes that a walk of the tree has yet to visit


def sound_table(compiled_map: CompiledMap, derived: DerivedTable | None = None) -> SoundTable:
    """The table by which players hear on that map, under its rules."""
    visibility = compiled_map.level.visibility
    if derived:
        rows, row_bytes = derived.rows.ravel(), derived.rows.shape[1]
        return SoundTable(lattice=derived.lattice, is_derived=True, rows=rows, row_bytes=row_bytes)
    if compiled_map.rules.combat.hearing_kind == "distance" or visibility is None:
        return SoundTable()
    return _compiled_table(compiled_map, visibility)


def _compiled_table(compiled_map: CompiledMap, visibility: Visibility) -> SoundTable:
    cells = len(compiled_map.arena.far_from)
    table = SoundTable(
        ear_subtrees=np.zeros(cells, np.int32),
        body_subtrees=np.zeros(cells, np.int32),
        splits=np.frombuffer(visibility.splits.tobytes(), dtype_of(Split)),
        leaves=np.frombuffer(visibility.leaves.tobytes(), dtype_of(Leaf)),
        rows=visibility.rows.ravel(),
        row_bytes=visibility.rows.shape[1] if len(visibility.rows) else 0,
        area_count=max(int(visibility.leaves["area"].max()) + 1, 0),
    )
    if table.area_count > 1:
        acoustics, scene, doorways = Acoustics(table=table), compiled_map.empty_scene(), []
        for index in range(len(scene.arena.movers)):
            if scene.arena.movers[index].leader == index:
                native(_touch_with_mover)(acoustics, scene, index, touched := Touched())
                if touched.other_area != NOBODY:
                    doorways.append(Doorway(index, touched.area, touched.other_area))
        fill(table, doorways=doorways)
    return table


@kernel
def _subtree_holding(table: SoundTable, middle: Vec, half: Vec) -> int:
    node = 0
    while node >= 0:
        split = table.splits[node]
        ahead = dot(split.normal, middle) - split.distance
        if abs(ahead) <= dot(absolute(split.normal), half):
            break
        node = split.front if ahead > 0.0 else split.back
    return node


@kernel
def _subtree(table: SoundTable, known: Array[Int32], grid: Grid, point: Vec, half: Vec) -> int:
    """A node of the tree below which a box about that point lies, so that a walk can begin there."""
    cell = cell_of(grid, point)
    if not SHORTCUTS or cell == NOBODY:
        return 0
    if known[cell] == 0:
        spare = grid.cell_size / 2 + _ROUNDING
        known[cell] = _subtree_holding(table, cell_middle(grid, point), half + Vec(spare, spare, spare))
    return known[cell]


@kernel
def _leaf_at(table: SoundTable, node: int, point: Vec) -> Leaf:
    while node >= 0:
        split = table.splits[node]
        node = split.front if dot(split.normal, point) >= split.distance else split.back
    return table.leaves[-1 - node]


@kernel
def _note_leaf(touched: Touched, leaf: Leaf) -> None:
    if leaf.cluster >= 0:
        touched.clusters[touched.count] = leaf.cluster
        touched.count += 1
    if leaf.area >= 0 and touched.area == NOBODY:
        touched.area = leaf.area
    elif leaf.area >= 0 and leaf.area != touched.area:
        touched.other_area = leaf.area


@kernel
def _touch(acoustics: Acoustics, root: int, middle: Vec, half: Vec, touched: Touched) -> None:
    """Fill `touched` for a box that lies below the node `root`."""
    table, waiting = acoustics.table, acoustics.waiting
    touched.count, touched.area, touched.other_area = 0, NOBODY, NOBODY
    waiting[0], waiting_count, leaf_count = root, 1, 0
    while waiting_count > 0 and leaf_count < _MOST_LEAVES:
        waiting_count -= 1
        node = waiting[waiting_count]
        if node < 0:
            _note_leaf(touched, table.leaves[-1 - node])
            leaf_count += 1
            continue
        split = table.splits[node]
        ahead, reach = dot(split.normal, middle) - split.distance, dot(absolute(split.normal), half)
        if ahead < reach:
            waiting[waiting_count] = split.back
            waiting_count += 1
        if ahead >= -reach:
            waiting[waiting_count] = split.front
            waiting_count += 1


@usual_program
def _touch_with_mover(acoustics: Acoustics, scene: Scene, index: int, touched: Touched) -> None:
    model = scene.arena.movers[index].model
    half = (model.high - model.low) * 0.5 + _MODEL_GROWTH
    _touch(acoustics, 0, (model.low + model.high) * 0.5, half, touched)


@kernel
def _group_areas(acoustics: Acoustics, scene: Scene) -> None:
    table, groups = acoustics.table, acoustics.groups
    for area in range(table.area_count):
        groups[area] = area
    for index in range(len(table.doorways)):
        doorway = table.doorways[index]
        if not is_idle(scene.arena.movers[doorway.mover], scene.movers[doorway.mover]):
            kept, merged = groups[doorway.area], groups[doorway.other_area]
            for area in range(table.area_count):
                groups[area] = kept if groups[area] == merged else groups[area]
    acoustics.knows_groups = True


@kernel
def _are_joined(acoustics: Acoustics, scene: Scene, area: int, other: int) -> bool:
    if area == other or other == NOBODY:
        return area == other
    if not acoustics.knows_groups:
        _group_areas(acoustics, scene)
    return acoustics.groups[area] == acoustics.groups[other]


@kernel
def _is_marked(table: SoundTable, row: int, cluster: int) -> bool:
    return table.row_bytes == 0 or has_bit(table.rows[row * table.row_bytes + (cluster >> 3)], cluster & 7)


@kernel
def _find_ear(acoustics: Acoustics, scene: Scene, who: int) -> None:
    table, ear = acoustics.table, eye(scene.physics, scene.bodies[who])
    root = _subtree(table, table.ear_subtrees, scene.arena.for_boxes, ear, ZERO)
    acoustics.ears[who] = _leaf_at(table, root, ear)
    acoustics.known_ears |= 1 << who


@kernel
def _touched_by(acoustics: Acoustics, scene: Scene, who: int) -> Touched:
    if not has_bit(acoustics.known_boxes, who):
        table, physics, body = acoustics.table, scene.physics, scene.bodies[who]
        middle, upright = centre(physics, body), half_size(physics) + _BOX_GROWTH
        root = _subtree(table, table.body_subtrees, scene.arena.for_boxes, middle, upright)
        _touch(acoustics, root, middle, half_size_of(physics, body) + _BOX_GROWTH, acoustics.boxes[who])
        acoustics.known_boxes |= 1 << who
    return acoustics.boxes[who]


@kernel
def _hears_head(table: SoundTable, ear: Leaf, head: Leaf) -> bool:
    """Whether an ear hears the place of another's. That is part of its box, and mostly settles it."""
    is_alongside = table.area_count <= _AREAS_KEPT and head.area == ear.area and head.cluster >= 0
    return is_alongside and _is_marked(table, ear.cluster, head.cluster)


@kernel
def _reaches_by_tree(acoustics: Acoustics, scene: Scene, source: int, listener: int) -> bool:
    """The game's rule: the cluster of the listener's eye against all that the source's box touches."""
    if not has_bit(acoustics.known_ears, listener):
        _find_ear(acoustics, scene, listener)
    if not has_bit(acoustics.known_ears, source):
        _find_ear(acoustics, scene, source)
    ear = acoustics.ears[listener]
    if ear.cluster < 0 or ear.area < 0:
        return True  # the table knows nothing of a place that it takes for a wall
    if SHORTCUTS and _hears_head(acoustics.table, ear, acoustics.ears[source]):
        return True
    touched = _touched_by(acoustics, scene, source)
    for index in range(touched.count):
        if _is_marked(acoustics.table, ear.cluster, touched.clusters[index]):
            is_joined = _are_joined(acoustics, scene, ear.area, touched.area)
            return is_joined or _are_joined(acoustics, scene, ear.area, touched.other_area)
    return False


@kernel
def _reaches_by_lattice(table: SoundTable, scene: Scene, source: int, listener: int) -> bool:
    own = cluster_at(table.lattice, centre(scene.physics, scene.bodies[listener]))
    other = cluster_at(table.lattice, centre(scene.physics, scene.bodies[source]))
    return own < 0 or other < 0 or _is_marked(table, own, other)


@kernel
def forget_places(acoustics: Acoustics) -> None:
    """Drop what was looked up. Call it whenever players or doors may have moved."""
    acoustics.known_ears, acoustics.known_boxes, acoustics.knows_groups = 0, 0, False


@kernel
def sound_reaches(acoustics: Acoustics, scene: Scene, source: int, listener: int) -> bool:
    """Whether the table lets one player's sounds through to another, however far off."""
    if acoustics.table.is_derived:
        return _reaches_by_lattice(acoustics.table, scene, source, listener)
    return len(acoustics.table.splits) == 0 or _reaches_by_tree(acoustics, scene, source, listener)
