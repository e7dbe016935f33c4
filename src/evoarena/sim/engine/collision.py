"""Sweeping a box or a ray through the scene."""

from evoarena.compiled.kernels import SHORTCUTS, inlined_kernel, kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.records import Array, Int32, Value
from evoarena.compiled.vectors import ZERO, Vec, absolute, dot, highest, largest_part, lowest, overlap
from evoarena.sim.engine.arena import Arena, Grid, Model, Scene, Shape, Side
from evoarena.sim.engine.body import Body, Feature, centre, half_size, half_size_of
from evoarena.sim.engine.grids import cell_at, cell_number, entries_at, far_from
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.maps.level import ONE_SIDED, Contents

GAP = 0.125  # u by which a sweep stops short of what it hits
MARGIN = Vec(0.99, 0.99, 0.99) * GAP  # so that the floor under a runner is not even looked at
STOPS_SHOTS = int(Contents.SOLID)
STOPS_PLAYERS = Contents.SOLID | Contents.PLAYER_CLIP
_OPPOSITE = -0.9999  # the cosine between the normals of a triangle's front and back


class BoxSweep(Value):
    start: Vec  # of the box's centre
    end: Vec
    half: Vec  # zero for a ray; at most the size that the arena's grid was grown by
    mask: int  # the contents that stop it


class Trace(Value):
    fraction: float  # of the sweep that was free
    normal: Vec
    surface: int
    model: int
    shape: int
    body: int
    stuck: bool  # the whole sweep lies inside something


class Touch(Value):
    """The earliest hit so far, in less room than a `Trace`."""

    fraction: float
    shape: int  # NOBODY if there is none
    side: int  # NOBODY if the whole sweep lies inside it


class _Passage(Value):
    """Where a sweep enters and leaves the space behind some of a shape's sides."""

    enter: float
    leave: float
    side: int  # that it enters by; NOBODY if it starts behind them all
    ends_outside: bool


CLEAR = Trace(1.0, ZERO, 0, NOBODY, NOBODY, NOBODY, False)
UNTOUCHED = Touch(1.0, NOBODY, NOBODY)
_WITHIN = _Passage(-INFINITY, 1.0, NOBODY, False)
_MISS = _Passage(INFINITY, 0.0, NOBODY, True)


@kernel
def point_at(sweep: BoxSweep, fraction: float) -> Vec:
    return sweep.start + (sweep.end - sweep.start) * fraction


@inlined_kernel
def _past_side(passage: _Passage, side: int, before: float, after: float) -> _Passage:
    """The passage cut by one more side. The sweep starts `before` and ends `after` outside of it."""
    if before > 0.0:
        if after >= GAP or after >= before:
            return _MISS
        fraction = (before - GAP) / (before - after)
        if fraction > passage.enter:
            return _Passage(fraction, passage.leave, side, passage.ends_outside)
    elif after > 0.0:
        leave = min(passage.leave, (before + GAP) / (before - after))
        return _Passage(passage.enter, leave, passage.side, True)
    return passage


@inlined_kernel
def _past_slab(passage: _Passage, side: int, start: float, end: float, low: float, high: float) -> _Passage:
    """The passage cut by two sides that are square to one axis, and so need no normal."""
    passage = _past_side(passage, side, low - start, low - end)
    return _past_side(passage, side + 1, start - high, end - high)


@kernel
def _is_from_behind(front: Vec, entered: Vec, sweep: BoxSweep) -> bool:
    """Whether a sweep meets a triangle's back. A box that meets its rim is stopped, whichever way it goes."""
    if sweep.half.x > 0.0:
        return dot(front, entered) < _OPPOSITE
    return sweep.mask & STOPS_SHOTS != 0 and dot(front, sweep.end - sweep.start) >= 0.0  # sight never passes


@kernel
def _is_box_at_rest(sweep: BoxSweep) -> bool:
    change = sweep.end - sweep.start
    return sweep.half.x > 0.0 and dot(change, change) == 0.0


@kernel
def _heights_over(side: Side, sweep: BoxSweep) -> tuple[float, float]:
    """How far outside of a side the sweep starts and ends."""
    moved = side.distance + dot(absolute(side.normal), sweep.half)
    return dot(side.normal, sweep.start) - moved, dot(side.normal, sweep.end) - moved


@kernel
def stays_outside(arena: Arena, shape: Shape, sweep: BoxSweep) -> bool:
    """Whether one slanting side keeps a sweep off a shape. So it mostly is, and that needs no division."""
    for number in range(shape.first_side + 6, shape.end_side):
        before, after = _heights_over(arena.sides[number], sweep)
        if (before > 0.0) & (after >= min(GAP, before)):
            return True
    return False


@inlined_kernel
def clip_to_shape(arena: Arena, index: int, sweep: BoxSweep, best: Touch) -> Touch:
    """`best`, or the hit on this shape if that is earlier. A box is a ray against sides moved outward."""
    shape, start, end = arena.shapes[index], sweep.start, sweep.end
    first, low, high = shape.first_side, shape.low - sweep.half, shape.high + sweep.half
    passage = _past_slab(_WITHIN, first, start.x, end.x, low.x, high.x)
    passage = _past_slab(passage, first + 2, start.y, end.y, low.y, high.y)
    passage = _past_slab(passage, first + 4, start.z, end.z, low.z, high.z)
    for number in range(first + 6, shape.end_side):
        if passage.enter >= best.fraction:
            return best
        before, after = _heights_over(arena.sides[number], sweep)
        passage = _past_side(passage, number, before, after)
    if passage.side == NOBODY and not passage.ends_outside:
        if arena.sides[first].surface & ONE_SIDED and not _is_box_at_rest(sweep):
            return best  # what has come in from behind goes on through
        return Touch(0.0, index, NOBODY)
    enter = max(passage.enter, 0.0)
    if passage.side == NOBODY or enter >= passage.leave or enter >= best.fraction:
        return best
    side = arena.sides[passage.side]
    if side.surface & ONE_SIDED and _is_from_behind(arena.sides[first + 6].normal, side.normal, sweep):
        return best
    return Touch(enter, index, passage.side)


@kernel
def as_trace(arena: Arena, touch: Touch) -> Trace:
    if touch.shape == NOBODY:
        return CLEAR
    model = arena.shapes[touch.shape].model
    if touch.side == NOBODY:
        return Trace(0.0, ZERO, 0, model, touch.shape, NOBODY, True)
    side = arena.sides[touch.side]
    return Trace(touch.fraction, side.normal, side.surface, model, touch.shape, NOBODY, False)


@kernel
def shapes_of_entry(arena: Arena, entry: int, low: Vec, high: Vec) -> tuple[int, int]:
    """The range of shapes that a grid's entry stands for. It is empty for a bundle outside the bounds."""
    if entry >= 0:
        return entry, entry + 1
    bundle = arena.bundles[~entry]
    is_near = not SHORTCUTS or overlap(low, high, bundle.low, bundle.high)
    return bundle.first, bundle.end if is_near else bundle.first


@inlined_kernel
def clip_to_listed(
    arena: Arena, listed: Array[Int32], first: int, end: int, sweep: BoxSweep, a: Vec, b: Vec, best: Touch
) -> Touch:
    """`best`, or an earlier hit on a range of listed shapes, by the part of the sweep from `a` to `b`."""
    low, high = lowest(a, b) - sweep.half - MARGIN, highest(a, b) + sweep.half + MARGIN
    for entry in range(first, end):
        index, end_shape = shapes_of_entry(arena, listed[entry], low, high)
        while index < end_shape:
            shape = arena.shapes[index]
            is_near = overlap(low, high, shape.low, shape.high) and shape.contents & sweep.mask != 0
            if is_near and not (SHORTCUTS and stays_outside(arena, shape, sweep)):
                best = clip_to_shape(arena, index, sweep, best)
            index += 1
    return best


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
def clip_to_model(arena: Arena, model: Model, offset: Vec, sweep: BoxSweep, best: Trace) -> Trace:
    local = BoxSweep(sweep.start - offset, sweep.end - offset, sweep.half, sweep.mask)
    reach = sweep.half + MARGIN
    low, high = lowest(local.start, local.end) - reach, highest(local.start, local.end) + reach
    touch = Touch(best.fraction, NOBODY, NOBODY)
    if overlap(low, high, model.low, model.high):
        for index in range(model.first_shape, model.end_shape):
            if arena.shapes[index].contents & sweep.mask:
                touch = clip_to_shape(arena, index, local, touch)
    return best if touch.shape == NOBODY else as_trace(arena, touch)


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
