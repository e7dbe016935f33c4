"""Sweeping a box or a ray through the scene."""

from evoarena.compiled.kernels import SHORTCUTS, inlined_kernel, kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import ZERO, Vec, absolute, dot, highest, largest_part, lowest, overlap
from evoarena.sim.engine.arena import Arena, Grid, Scene
from evoarena.sim.engine.body import Body, Feature, centre, half_size, half_size_of
from evoarena.sim.engine.clipping import (
    GAP,
    MARGIN,
    STOPS_PLAYERS,
    STOPS_SHOTS,
    UNTOUCHED,
    BoxSweep,
    Touch,
    Trace,
    as_trace,
    clip_to_listed,
    clip_to_model,
    point_at,
)
from evoarena.sim.engine.grids import cell_at, cell_number, entries_at, far_from
from evoarena.sim.engine.rulebook import NOBODY


@kernel
def _span_between(start: float, change: float, low: float, high: float) -> tuple[float, float]:
    """The fractions of a move along one axis between which it lies from `low` to `high`."""
    if change == 0.0:
        return (-INFINITY, INFINITY) if low <= start <= high else (INFINITY, -INFINITY)
    a, b = (low - start) / change, (high - start) / change
    return (a, b) if a < b else (b, a)


@kernel
def _span_inside(start: Vec, change: Vec, low: Vec, high: Vec) -> tuple[Vec, float]:
    """The fraction at which a move enters a box along each axis, and that at which it leaves the box."""
    enter_x, leave_x = _span_between(start.x, change.x, low.x, high.x)
    enter_y, leave_y = _span_between(start.y, change.y, low.y, high.y)
    enter_z, leave_z = _span_between(start.z, change.z, low.z, high.z)
    return Vec(enter_x, enter_y, enter_z), min(leave_x, leave_y, leave_z)


@kernel
def _crossings(start: float, change: float, cell_start: float, size: float) -> tuple[float, float]:
    """The fraction at which a move first leaves its cell along one axis, and that between crossings."""
    if change == 0.0:
        return INFINITY, 0.0
    border = cell_start + size if change > 0.0 else cell_start
    return (border - start) / change, size / abs(change)


@kernel
def _walk_grid(arena: Arena, grid: Grid, sweep: BoxSweep) -> Touch:
    """Visit the cells along the sweep in order, until one holds a hit."""
    start, change, size = sweep.start, sweep.end - sweep.start, grid.cell_size
    x, y, z = cell_at(grid, start)
    next_x, each_x = _crossings(start.x, change.x, grid.origin.x + x * size, size)
    next_y, each_y = _crossings(start.y, change.y, grid.origin.y + y * size, size)
    next_z, each_z = _crossings(start.z, change.z, grid.origin.z + z * size, size)
    best, entry = UNTOUCHED, start
    while 0 <= x < grid.columns and 0 <= y < grid.rows and 0 <= z < grid.layers:
        reached = min(next_x, next_y, next_z, 1.0)
        way_out = start + change * reached
        cell = cell_number(grid, x, y, z)
        first, end = grid.starts[cell], grid.starts[cell + 1]
        if first < end:
            best = clip_to_listed(arena, grid.listed, first, end, sweep, entry, way_out, best)
        if best.fraction <= reached:
            break
        entry = way_out
        if reached == next_x:
            x, next_x = x + (1 if change.x > 0.0 else -1), next_x + each_x
        elif reached == next_y:
            y, next_y = y + (1 if change.y > 0.0 else -1), next_y + each_y
        else:
            z, next_z = z + (1 if change.z > 0.0 else -1), next_z + each_z
    return best


@kernel
def is_short(grid: Grid, sweep: BoxSweep) -> bool:
    """Whether the cell of the sweep's middle lists all that it can touch."""
    return largest_part(absolute(sweep.end - sweep.start)) <= 2.0 * grid.slack


@inlined_kernel
def trace_fixed(arena: Arena, sweep: BoxSweep) -> Trace:
    """The first hit on the parts of the map that never move."""
    grid = arena.for_boxes
    if sweep.half.x == 0.0 or not is_short(grid, sweep):
        return as_trace(arena, _walk_grid(arena, grid if sweep.half.x > 0.0 else arena.for_rays, sweep))
    first, end = entries_at(grid, point_at(sweep, 0.5))
    touch = clip_to_listed(arena, grid.listed, first, end, sweep, sweep.start, sweep.end, UNTOUCHED)
    return as_trace(arena, touch)


@kernel
def clip_to_movers(scene: Scene, sweep: BoxSweep, best: Trace) -> Trace:
    arena = scene.arena
    end, reach = point_at(sweep, best.fraction), sweep.half + MARGIN
    low, high = lowest(sweep.start, end) - reach, highest(sweep.start, end) + reach
    for index in range(len(arena.movers)):
        mover = arena.movers[index]
        if overlap(low, high, mover.low, mover.high):
            best = clip_to_model(arena, mover.model, scene.movers[index].offset, sweep, best)
    return best


@kernel
def trace_map(scene: Scene, sweep: BoxSweep) -> Trace:
    """The first hit on the map, its movers included."""
    arena, best = scene.arena, trace_fixed(scene.arena, sweep)
    is_step = SHORTCUTS and sweep.half.x > 0.0 and is_short(arena.for_boxes, sweep)
    if len(arena.movers) == 0 or (is_step and far_from(arena, point_at(sweep, 0.5)) & Feature.MOVER):
        return best
    return clip_to_movers(scene, sweep, best)


@kernel
def _clip_to_box(middle: Vec, half: Vec, body: int, sweep: BoxSweep, best: Trace) -> Trace:
    """`best`, or an earlier hit on a box. A sweep from inside passes, so that players can part."""
    change = sweep.end - sweep.start
    enters, leave = _span_inside(sweep.start, change, middle - half - sweep.half, middle + half + sweep.half)
    enter = largest_part(enters)
    if enter < 0.0 or enter >= leave or enter > 1.0:
        return best
    axis = Vec(1, 0, 0) if enter == enters.x else Vec(0, 1, 0) if enter == enters.y else Vec(0, 0, 1)
    closing = dot(change, axis)
    enter = max(enter - GAP / abs(closing), 0.0)
    if enter >= best.fraction:
        return best
    return Trace(enter, axis * (-1.0 if closing > 0.0 else 1.0), 0, NOBODY, NOBODY, body, False)


@kernel
def clip_to_bodies(scene: Scene, sweep: BoxSweep, passes: int, best: Trace) -> Trace:
    """`best`, or an earlier hit on a body. `passes` has a bit for each that does not stop the sweep."""
    reach = half_size(scene.physics) + sweep.half
    low, high = lowest(sweep.start, sweep.end) - reach, highest(sweep.start, sweep.end) + reach
    for index in range(scene.body_count):
        body = scene.bodies[index]
        middle = centre(scene.physics, body)
        if (passes >> index) & 1 == 0 and overlap(low, high, middle, middle) and body.solid:
            best = _clip_to_box(middle, half_size_of(scene.physics, body), index, sweep, best)
    return best


@kernel
def is_near_a_body(scene: Scene, point: Vec, reach: float, passes: int) -> bool:
    """Whether a body comes within reach of a point, seen from above. Most sweeps fail this quick test."""
    near, far_enough = 0, reach + scene.physics.radius + 1.0
    for index in range(scene.body_count):
        offset = absolute(scene.bodies[index].position - point)
        near |= int((offset.x < far_enough) & (offset.y < far_enough)) << index
    return near & ~passes != 0


@kernel
def trace(scene: Scene, sweep: BoxSweep, passes: int) -> Trace:
    """The first hit on the map or on a body."""
    best, reach = trace_map(scene, sweep), sweep.half.x + largest_part(absolute(sweep.end - sweep.start))
    is_near = is_near_a_body(scene, sweep.start, reach, passes)
    return clip_to_bodies(scene, sweep, passes, best) if is_near else best


@kernel
def ray(start: Vec, end: Vec) -> BoxSweep:
    return BoxSweep(start, end, ZERO, STOPS_SHOTS)


@kernel
def is_clear(scene: Scene, start: Vec, end: Vec) -> bool:
    return trace_map(scene, ray(start, end)).fraction == 1.0


@kernel
def player_sweep(scene: Scene, start: Vec, end: Vec) -> BoxSweep:
    """The sweep of a player whose soles go from `start` to `end`."""
    half = half_size(scene.physics)
    to_centre = Vec(0.0, 0.0, half.z)
    return BoxSweep(start + to_centre, end + to_centre, half, STOPS_PLAYERS)


@kernel
def body_sweep(scene: Scene, body: Body, start: Vec, end: Vec) -> BoxSweep:
    """The sweep of a body, which may be crouching, whose soles go from `start` to `end`."""
    half = half_size_of(scene.physics, body)
    to_centre = Vec(0.0, 0.0, half.z)
    return BoxSweep(start + to_centre, end + to_centre, half, STOPS_PLAYERS)


@kernel
def mover_hit(arena: Arena, hit: Trace) -> int:
    """The index of the mover that a trace hit, or NOBODY."""
    return arena.mover_of[hit.model] if hit.model > 0 else NOBODY


@kernel
def in_wall(scene: Scene, soles: Vec) -> bool:
    return trace_map(scene, player_sweep(scene, soles, soles)).stuck


@kernel
def liquid_at(arena: Arena, point: Vec) -> int:
    """The contents of the liquid at a point, or 0."""
    first, end = entries_at(arena.for_liquids, point)
    if first == end:
        return 0
    probe = BoxSweep(point, point, ZERO, -1)
    found = clip_to_listed(arena, arena.for_liquids.listed, first, end, probe, point, point, UNTOUCHED)
    return 0 if found.shape == NOBODY else arena.shapes[found.shape].contents
