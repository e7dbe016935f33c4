"""Lifts, which rise for whoever stands on them."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp
from evoarena.compiled.vectors import ZERO, Vec, overlap, raised, with_z
from evoarena.engine.arena import Lift, Scene
from evoarena.engine.body import NO_LIFT, Body, LiftView
from evoarena.engine.collision import CLEAR, clip_to_model, in_wall, player_sweep
from evoarena.engine.rulebook import NOBODY, TICK, TICK_MS

_CALL_INSET = 33.0  # u from the rim within which a player does not start the lift
_CALL_HEIGHT = 8.0  # u above the lowered deck
_WAIT_MS = 1000  # at the top, once vacated


@kernel
def deck_centre(lift: Lift) -> Vec:
    """Of the lowered lift."""
    return with_z((lift.model.low + lift.model.high) * 0.5, lift.model.high.z)


@kernel
def _rides(lift: Lift, body: Body) -> bool:
    return body.on_ground and body.ground_model == lift.model.index


@kernel
def view_lift(scene: Scene, index: int, body: Body) -> LiftView:
    if index == NOBODY:
        return NO_LIFT
    lift, height = scene.arena.lifts[index], scene.lifts[index].offset.z
    return LiftView(height < scene.physics.step_height / 2, height == lift.travel, _rides(lift, body))


@kernel
def _calls(scene: Scene, lift: Lift, body: Body) -> bool:
    middle = deck_centre(lift)
    inner = lift.model.high - middle - Vec(_CALL_INSET, _CALL_INSET, 0.0)
    inner = Vec(max(inner.x, 1.0), max(inner.y, 1.0), _CALL_HEIGHT)
    box = player_sweep(scene, body.position, body.position)
    return overlap(box.start - box.half, box.start + box.half, middle - inner, middle + inner)


@kernel
def _is_hit(scene: Scene, index: int, body: Body) -> bool:
    box = player_sweep(scene, body.position, body.position)
    return clip_to_model(
        scene.arena, scene.arena.lifts[index].model, scene.lifts[index].offset, box, CLEAR
    ).stuck


@kernel
def _shift(scene: Scene, index: int, rise: float) -> int:
    """Move the lift with those on it and in its way. If one cannot be moved, nothing is; return who."""
    lift, state = scene.arena.lifts[index], scene.lifts[index]
    before, carried = state.offset, 0
    state.offset = raised(before, rise)
    for who in range(scene.body_count):
        body = scene.bodies[who]
        hit = body.solid and _is_hit(scene, index, body)
        if hit or (body.solid and _rides(lift, body)):
            body.displaced = True
            if not in_wall(scene, raised(body.position, rise)):
                carried |= 1 << who
            elif hit:
                state.offset = before
                return who
    for who in range(scene.body_count):
        if (carried >> who) & 1:
            scene.bodies[who].position = raised(scene.bodies[who].position, rise)
    return NOBODY


@kernel
def run_lift(scene: Scene, index: int) -> int:
    """One tick of a lift. Returns who blocked it and so turned it round, or NOBODY."""
    lift, state = scene.arena.lifts[index], scene.lifts[index]
    if state.direction == 0:
        lowered = state.offset.z == 0.0
        state.wait_ms -= TICK_MS
        for who in range(scene.body_count):
            body = scene.bodies[who]
            if body.solid and lowered and _calls(scene, lift, body):
                state.direction = 1
            elif body.solid and _rides(lift, body):
                state.wait_ms = _WAIT_MS
        if not lowered and state.wait_ms <= 0:
            state.direction = -1
        return NOBODY
    height = clamp(state.offset.z + state.direction * lift.speed * TICK, 0.0, lift.travel)
    blocker = _shift(scene, index, height - state.offset.z)
    if blocker != NOBODY:
        state.direction = -state.direction
    elif height == 0.0 or height == lift.travel:
        state.offset, state.direction, state.wait_ms = with_z(ZERO, height), 0, _WAIT_MS
    return blocker
