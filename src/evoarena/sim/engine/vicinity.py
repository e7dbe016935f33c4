"""Shortcuts for the sweeps of one move: most meet nothing, and the others meet the same few shapes."""

from evoarena.compiled.kernels import SHORTCUTS, inlined_kernel, kernel
from evoarena.compiled.vectors import Vec, absolute, highest, largest_part, lowest, overlap
from evoarena.sim.engine.arena import MOST_NEARBY, Scene
from evoarena.sim.engine.body import Feature, centre, half_size_of
from evoarena.sim.engine.clipping import (
    GAP,
    MARGIN,
    UNTOUCHED,
    Trace,
    as_trace,
    clip_to_listed,
    point_at,
    shapes_of_entry,
    stays_outside,
)
from evoarena.sim.engine.collision import (
    body_sweep,
    clip_to_bodies,
    clip_to_movers,
    is_near_a_body,
    is_short,
    trace,
)
from evoarena.sim.engine.grids import cell_of
from evoarena.sim.engine.rulebook import NOBODY

_SPARE = Vec(1.0, 1.0, 1.0) * (2 * GAP)  # u, more than a sweep's margin


@inlined_kernel
def is_unobstructed(scene: Scene, who: int, end: Vec) -> bool:
    """Whether it is plain, without a trace, that a body's soles can go straight to `end`."""
    arena, grid, body = scene.arena, scene.arena.for_boxes, scene.bodies[who]
    sweep = body_sweep(scene, body, body.position, end)
    middle, reach = point_at(sweep, 0.5), sweep.half + MARGIN
    cell = cell_of(grid, middle)
    if cell == NOBODY or not is_short(grid, sweep):
        return False
    low, high = lowest(sweep.start, sweep.end) - reach, highest(sweep.start, sweep.end) + reach
    for entry in range(grid.starts[cell], grid.starts[cell + 1]):
        if grid.listed[entry] < 0:
            return False
        shape = arena.shapes[grid.listed[entry]]
        if overlap(low, high, shape.low, shape.high) and not stays_outside(arena, shape, sweep):
            return False
    for index in range(0 if arena.far_from[cell] & Feature.MOVER else len(arena.movers)):
        if overlap(low, high, arena.movers[index].low, arena.movers[index].high):
            return False
    return not is_near_a_body(scene, middle, sweep.half.x + grid.slack, 1 << who)


@kernel
def gather_vicinity(scene: Scene, who: int, move: Vec) -> None:
    """Gather what a body can touch in this move, with a step up or down."""
    arena, grid, body, vicinity = scene.arena, scene.arena.for_boxes, scene.bodies[who], scene.vicinity
    middle, leeway = centre(scene.physics, body) + move * 0.5, Vec(grid.slack, grid.slack, 2.0 * grid.slack)
    cell, count = cell_of(grid, middle), 0
    if not SHORTCUTS or cell == NOBODY or largest_part(absolute(move)) > 2.0 * grid.slack:
        return
    reach = leeway + half_size_of(scene.physics, body) + _SPARE
    low, high = middle - reach, middle + reach
    for entry in range(grid.starts[cell], grid.starts[cell + 1]):
        first, end = shapes_of_entry(arena, grid.listed[entry], low, high)
        if count + end - first > MOST_NEARBY:
            return
        for index in range(first, end):
            vicinity.shapes[count] = index
            count += int(overlap(low, high, arena.shapes[index].low, arena.shapes[index].high))
    vicinity.is_gathered, vicinity.count = True, count
    vicinity.low, vicinity.high = middle - leeway, middle + leeway
    vicinity.has_movers = not arena.far_from[cell] & Feature.MOVER
    vicinity.has_company = is_near_a_body(scene, middle, reach.x, 1 << who)


@kernel
def trace_body(scene: Scene, who: int, start: Vec, end: Vec) -> Trace:
    """The first hit of a body whose soles go from `start` to `end`."""
    arena, vicinity, sweep = scene.arena, scene.vicinity, body_sweep(scene, scene.bodies[who], start, end)
    a, b = sweep.start, sweep.end
    is_within = largest_part(highest(vicinity.low - lowest(a, b), highest(a, b) - vicinity.high)) <= 0.0
    if not (vicinity.is_gathered and is_within and is_short(arena.for_boxes, sweep)):
        return trace(scene, sweep, 1 << who)
    hit = as_trace(arena, clip_to_listed(arena, vicinity.shapes, 0, vicinity.count, sweep, a, b, UNTOUCHED))
    hit = clip_to_movers(scene, sweep, hit) if vicinity.has_movers else hit
    return clip_to_bodies(scene, sweep, 1 << who, hit) if vicinity.has_company else hit
