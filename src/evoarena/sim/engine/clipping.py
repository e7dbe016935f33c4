"""Where a sweep of a box or a ray first meets given convex shapes."""

from evoarena.compiled.kernels import SHORTCUTS, inlined_kernel, kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.records import Array, Int32, Value
from evoarena.compiled.vectors import ZERO, Vec, absolute, dot, highest, lowest, overlap
from evoarena.sim.engine.arena import Arena, Model, Shape, Side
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
