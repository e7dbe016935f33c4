"""Lifts, doors, buttons and platforms, which carry their riders and push whoever is in the way."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY, TURN, clamp, cos
from evoarena.compiled.vectors import ZERO, Vec, distance, dot, length, overlap, with_z
from evoarena.sim.engine.arena import Mover, MoverKind, MoverState, Scene
from evoarena.sim.engine.body import UNSEEN_MOVER, Body, Feature, MoverView
from evoarena.sim.engine.clipping import CLEAR, BoxSweep, clip_to_model, point_at
from evoarena.sim.engine.collision import body_sweep, trace_fixed, trace_map
from evoarena.sim.engine.effects import fire, start_mover
from evoarena.sim.engine.rulebook import NOBODY, TICK, TICK_MS

STOP_LEAD_MS = 300  # a platform that never rests counts as at a stop from this long before it is
SHORTEST_STOP_MS = 150  # and for at least this long
_SAME_PLACE = 1.0  # u from its end within which a real game's mover has arrived
_BERTH = Vec(16.0, 16.0, 1.0)  # u that a player should keep from a door's way


@kernel
def deck_centre(mover: Mover) -> Vec:
    """The middle of the mover's top, when it is at rest."""
    return with_z((mover.model.low + mover.model.high) * 0.5, mover.model.high.z)


@kernel
def never_rests(mover: Mover) -> bool:
    return mover.period_ms > 0


@kernel
def is_idle(mover: Mover, state: MoverState) -> bool:
    return not never_rests(mover) and state.gone == 0.0 and state.direction == 0


@kernel
def _rides(mover: Mover, body: Body) -> bool:
    return body.on_ground and body.ground_model == mover.model.index


@kernel
def _offset_at(scene: Scene, mover: Mover, clock_ms: int) -> Vec:
    """Where a mover that never rests is at that time of its round."""
    if mover.kind == MoverKind.BOBBING:
        return mover.travel * ((1.0 - cos(TURN * clock_ms / mover.period_ms)) / 2)
    stops, last = scene.arena.stops, mover.first_stop
    while last + 1 < mover.end_stop and stops[last + 1].arrives_ms <= clock_ms:
        last += 1
    here, is_last = stops[last], last + 1 == mover.end_stop
    there = stops[mover.first_stop if is_last else last + 1]
    span = max((mover.period_ms if is_last else there.arrives_ms) - here.leaves_ms, 1)
    return here.offset + (there.offset - here.offset) * max((clock_ms - here.leaves_ms) / span, 0.0)


@kernel
def _set_time(scene: Scene, index: int, clock_ms: int) -> None:
    mover, state = scene.arena.movers[index], scene.movers[index]
    state.clock_ms, state.stops = clock_ms, 0
    for number in range(mover.end_stop - mover.first_stop):
        stop = scene.arena.stops[mover.first_stop + number]
        since = (clock_ms + STOP_LEAD_MS - stop.arrives_ms) % mover.period_ms
        state.stops |= (1 << number) if since <= stop.leaves_ms - stop.arrives_ms + SHORTEST_STOP_MS else 0


@kernel
def set_clock(scene: Scene, index: int, clock_ms: int) -> None:
    """Put a mover at rest, or if it never rests, at that time of its round."""
    mover, state = scene.arena.movers[index], scene.movers[index]
    state.offset, state.gone, state.direction, state.wait_ms, state.stops = ZERO, 0.0, 0, 0, 1
    if never_rests(mover):
        _set_time(scene, index, clock_ms % mover.period_ms)
        state.offset = _offset_at(scene, mover, state.clock_ms)


@kernel
def reset_movers(scene: Scene) -> None:
    for index in range(len(scene.arena.movers)):
        set_clock(scene, index, scene.arena.movers[index].phase_ms)


@kernel
def _note_ends(scene: Scene, leader: int) -> None:
    movers, reached = scene.arena.movers, 3
    for leaf in range(leader, len(movers)):
        if movers[leaf].leader == leader:
            gone, whole = scene.movers[leaf].gone, length(movers[leaf].travel)
            reached &= (1 if gone < scene.physics.step_height / 2 else 0) | (2 if gone == whole else 0)
    for leaf in range(leader, len(movers)):
        scene.movers[leaf].stops = reached if movers[leaf].leader == leader else scene.movers[leaf].stops


@kernel
def put_mover(scene: Scene, index: int, offset: Vec, velocity: Vec) -> None:
    """Put a mover where a real game shows it, at the time of its round that best explains that."""
    mover, state = scene.arena.movers[index], scene.movers[index]
    best, least = 0, INFINITY
    for clock_ms in range(0, mover.period_ms, TICK_MS):
        now = _offset_at(scene, mover, clock_ms)
        soon = _offset_at(scene, mover, (clock_ms + TICK_MS) % mover.period_ms)
        lateness = abs(clock_ms - state.clock_ms - TICK_MS) / mover.period_ms  # decides while it waits
        error = distance(now, offset) + distance(soon, offset + velocity * TICK) + lateness
        best, least = (clock_ms, error) if error < least else (best, least)
    state.offset = offset
    if never_rests(mover):
        _set_time(scene, index, best)
    else:
        whole, outward = length(mover.travel), dot(velocity, mover.travel)
        state.gone = whole if length(offset) > whole - _SAME_PLACE else length(offset)
        state.direction = 1 if outward > 0.0 else -1 if outward < 0.0 else 0
        _note_ends(scene, mover.leader)


@kernel
def view_mover(scene: Scene, index: int, body: Body) -> MoverView:
    if index == NOBODY:
        return UNSEEN_MOVER
    mover, state = scene.arena.movers[index], scene.movers[index]
    rests, is_hindered = is_idle(mover, state), False
    if mover.kind == MoverKind.DOOR and not rests:
        box = body_sweep(scene, body, body.position, body.position)
        low, high = box.start - box.half - _BERTH, box.start + box.half + _BERTH
        is_hindered = overlap(low, high, mover.low, mover.high)
    return MoverView(state.offset, state.stops, state.direction > 0, _rides(mover, body), rests, is_hindered)


@kernel
def is_in_field(scene: Scene, mover: Mover, body: Body) -> bool:
    box = body_sweep(scene, body, body.position, body.position)
    low, high = box.start - box.half, box.start + box.half
    return mover.has_field and overlap(low, high, mover.field_low, mover.field_high)


@kernel
def strike_mover(scene: Scene, index: int, who: int) -> None:
    if index != NOBODY and scene.arena.movers[index].answers_shots:
        start_mover(scene, index, who)


@kernel
def shoot_movers(scene: Scene, line: BoxSweep, who: int) -> None:
    """Start the movers that answer shots, if a hitscan shot along the line reaches them."""
    for index in range(len(scene.arena.movers)):
        mover = scene.arena.movers[index]
        if mover.answers_shots:
            hit = clip_to_model(scene.arena, mover.model, scene.movers[index].offset, line, CLEAR)
            way = BoxSweep(line.start, point_at(line, hit.fraction), line.half, line.mask)
            if hit.fraction < 1.0 and trace_fixed(scene.arena, way).fraction == 1.0:
                start_mover(scene, index, who)


@kernel
def _is_hit(scene: Scene, index: int, body: Body) -> bool:
    box = body_sweep(scene, body, body.position, body.position)
    model = scene.arena.movers[index].model
    return clip_to_model(scene.arena, model, scene.movers[index].offset, box, CLEAR).stuck


@kernel
def _shift(scene: Scene, index: int, offset: Vec) -> int:
    """Move a mover with those on it and in its way. If one is blocked, move nothing and return who."""
    mover, state = scene.arena.movers[index], scene.movers[index]
    before, change, carried = state.offset, offset - state.offset, 0
    state.offset = offset
    for who in range(scene.body_count):
        body = scene.bodies[who]
        hit = body.solid and not body.far_from & Feature.MOVER and _is_hit(scene, index, body)
        if hit or (body.solid and _rides(mover, body)):
            body.displaced, moved = True, body.position + change
            if not (mover.vanishes or trace_map(scene, body_sweep(scene, body, moved, moved)).stuck):
                carried |= 1 << who
            elif hit:
                state.offset = before
                return who
    for who in range(scene.body_count):
        if (carried >> who) & 1:
            body = scene.bodies[who]
            body.position, body.far_from = body.position + change, 0
            body.deck_offset = offset if body.deck == index else body.deck_offset
    return NOBODY


@kernel
def _sense(scene: Scene, index: int) -> None:
    """Start a mover for a player in its field. A lift rises only from rest, and stays up while ridden."""
    mover, state = scene.arena.movers[index], scene.movers[index]
    for who in range(scene.body_count):
        body = scene.bodies[who]
        if not body.solid:
            continue
        if mover.kind == MoverKind.LIFT and state.gone > 0.0:
            state.wait_ms = mover.wait_ms if _rides(mover, body) else state.wait_ms
        elif not body.far_from & Feature.FIELD and is_in_field(scene, mover, body):
            start_mover(scene, index, who)


@kernel
def _slide(scene: Scene, index: int) -> int:
    mover, state = scene.arena.movers[index], scene.movers[index]
    whole = length(mover.travel)
    gone = clamp(state.gone + state.direction * mover.speed * TICK, 0.0, whole)
    blocker = _shift(scene, index, mover.travel * (gone / whole) if whole > 0.0 else ZERO)
    if blocker != NOBODY:
        state.direction = state.direction if mover.crushes else -state.direction
        return blocker
    state.gone = gone
    _note_ends(scene, mover.leader)
    if gone == (whole if state.direction > 0 else 0.0):
        if state.direction > 0:
            fire(scene, mover.wire, state.started_by)
        state.direction, state.wait_ms = 0, mover.wait_ms
    return NOBODY


@kernel
def run_mover(scene: Scene, index: int) -> int:
    """Run a mover for one tick, and return who blocked it, or NOBODY."""
    mover, state = scene.arena.movers[index], scene.movers[index]
    if never_rests(mover):
        clock_ms = (state.clock_ms + TICK_MS) % mover.period_ms
        blocker = _shift(scene, index, _offset_at(scene, mover, clock_ms))
        _set_time(scene, index, clock_ms if blocker == NOBODY else state.clock_ms)
        return blocker
    was_moving = state.direction != 0
    state.wait_ms -= TICK_MS
    if mover.has_field:
        _sense(scene, index)
    if was_moving:
        return _slide(scene, index)
    if state.direction == 0 and state.wait_ms <= 0 and state.gone > 0.0:
        state.direction = -1
    return NOBODY
