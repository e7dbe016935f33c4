"""Trying moves with the real movement code, to find where they end and to prove links."""

import enum

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Value
from evoarena.compiled.vectors import ZERO, Vec, distance, flat, left_of, length, unit
from evoarena.engine.arena import Scene
from evoarena.engine.body import Body
from evoarena.engine.collision import player_sweep, trace_map
from evoarena.engine.hazards import fall_damage
from evoarena.engine.lifts import run_lift, view_lift
from evoarena.engine.movement import feel_surroundings, move, place
from evoarena.engine.rulebook import NOBODY, TICK_MS
from evoarena.engine.triggers import touch_triggers
from evoarena.navigation.graph import Link, LinkKind, Node
from evoarena.navigation.steering import (
    ARRIVAL,
    ON_THE_SPOT,
    PRECISE,
    Phase,
    Wish,
    begin_crossing,
    has_footing,
    head_for,
    is_at,
    steer,
    to_command,
    way_to_face,
)
from evoarena.navigation.survey import BURNS, Survey, lift_over

FAILED = -1

_LONGEST_STEP_MS, _LONGEST_SWIM_MS, _LONGEST_LEAP_MS = 500, 1500, 10_000
_LONGEST_APPROACH_MS, _LONGEST_RUN_OUT_MS = 800, 400


class Outcome(enum.IntEnum):
    FOOTING = 0
    FELL = 1
    LAUNCHED = 2
    TELEPORTED = 3
    AT_LIFT = 4
    HARMED = 5


class Reliability(enum.IntEnum):
    ON_THE_RUN = 0
    FROM_REST = 1
    LUCK = 2


class Proof(Value):
    duration_ms: int  # FAILED if the body did not get there
    damage: int


@kernel
def begin_trial(survey: Survey, position: Vec, velocity: Vec, look: Vec) -> Body:
    scene = survey.scene
    for index in range(len(scene.arena.lifts)):
        scene.lifts[index].offset, scene.lifts[index].direction = ZERO, 0
    body = scene.bodies[0]
    place(body, position, velocity, look, 0)
    body.solid, body.haste, body.jump_held = True, 1.0, False
    body.jumped = body.launched = body.teleported = False
    feel_surroundings(scene, 0)
    return body


@kernel
def trial_tick(scene: Scene, wish: Wish, look: Vec) -> bool:
    """False if the tick did the body harm."""
    body = scene.bodies[0]
    move(scene, 0, to_command(wish, look, False, 0))
    touch_triggers(scene, body)
    crushed = False
    for index in range(len(scene.arena.lifts)):
        crushed = run_lift(scene, index) != NOBODY or crushed
    lost = body.position.z < scene.arena.void_height
    return not (crushed or lost or body.liquid & BURNS != 0 or body.hurt_by != NOBODY)


@kernel
def try_step(survey: Survey, source: Node, target: Node) -> Outcome:
    """Head for a place nearby, until there or held up. The body is left where that ends."""
    scene, physics = survey.scene, survey.scene.physics
    look = unit(flat(target.position - source.position) + Vec(1e-3, 0.0, 0.0))
    body = begin_trial(survey, source.position, ZERO, look)
    for _ in range((_LONGEST_SWIM_MS if source.swimming else _LONGEST_STEP_MS) // TICK_MS):
        before = body.position
        if not trial_tick(scene, head_for(physics, body, target), look):
            return Outcome.HARMED
        if body.launched or body.teleported:
            return Outcome.LAUNCHED if body.launched else Outcome.TELEPORTED
        if has_footing(body) and lift_over(scene, body.position) != NOBODY:
            return Outcome.AT_LIFT
        left = target.position - body.position
        if length(left if target.swimming else flat(left)) < PRECISE * survey.spacing:
            break
        if distance(before, body.position) < 0.5 and not source.swimming:
            break
    return Outcome.FOOTING if has_footing(body) or _step_down(survey, body) else Outcome.FELL


@kernel
def _step_down(survey: Survey, body: Body) -> bool:
    """Put a body that is flying down stairs on them."""
    scene, depth = survey.scene, survey.spacing * 1.25
    below = Vec(body.position.x, body.position.y, body.position.z - depth)
    floor = trace_map(scene, player_sweep(scene, body.position, below))
    if floor.fraction == 1.0 or floor.normal.z < scene.physics.steepest_floor:
        return False
    place(body, body.position + (below - body.position) * floor.fraction, ZERO, body.look, 0)
    feel_surroundings(scene, 0)
    return body.on_ground


@kernel
def _cross_tick(survey: Survey, link: Link, target: Node) -> bool:
    scene, body, source = survey.scene, survey.scene.bodies[0], survey.nodes[link.source]
    wish = steer(
        scene.physics, body, link, source, target, survey.crossing, view_lift(scene, link.lift, body)
    )
    look = way_to_face(body, link, target, survey.crossing)
    unplanned = survey.crossing.phase != Phase.APPROACHING or link.kind < LinkKind.PAD
    safe = trial_tick(scene, wish, look)
    for index in range(len(scene.arena.lifts)):  # only a link that waits for a lift may count on it
        safe = safe and (index == link.lift or scene.lifts[index].direction == 0)
    return safe and not (unplanned and link.kind != LinkKind.PAD and (body.launched or body.teleported))


@kernel
def _has_stalled(survey: Survey, link: Link, elapsed_ms: int) -> bool:
    return survey.crossing.phase == Phase.APPROACHING and elapsed_ms > _LONGEST_APPROACH_MS / link.pace


@kernel
def try_leap(survey: Survey, link: Link, toward: Vec) -> int:
    """Cross a link that has no target yet, steering for a point, until the body has footing again.

    Returns the time taken, or FAILED. The body is left where it landed.
    """
    source, crossing = survey.nodes[link.source], survey.crossing
    body = begin_trial(survey, source.position, ZERO, Vec(1.0, 0.0, 0.0))
    survey.guess.position, survey.guess.swimming = toward, False
    begin_crossing(crossing, link, False)
    for tick in range(1, _LONGEST_LEAP_MS // TICK_MS):
        if not _cross_tick(survey, link, survey.guess) or _has_stalled(survey, link, tick * TICK_MS):
            return FAILED
        on_lift = view_lift(survey.scene, link.lift, body).is_underfoot
        is_over = crossing.phase == Phase.LEAVING and has_footing(body) and not body.launched
        if is_over and not on_lift and lift_over(survey.scene, body.position) == NOBODY:
            return tick * TICK_MS
    return FAILED


@kernel
def prove(survey: Survey, link: Link, offset: Vec, velocity: Vec) -> Proof:
    """Cross a link as a bot would, from beside its source and with some velocity."""
    scene, source, target = survey.scene, survey.nodes[link.source], survey.nodes[link.target]
    room = trace_map(scene, player_sweep(scene, source.position, source.position + offset)).fraction
    look = unit(flat(target.position - source.position) + Vec(1e-3, 0.0, 0.0))
    body = begin_trial(survey, source.position + offset * room, velocity, look)
    begin_crossing(survey.crossing, link, False)
    simple, damage = link.kind <= LinkKind.SWIM, 0
    patience = (
        _LONGEST_RUN_OUT_MS if not simple else _LONGEST_SWIM_MS if source.swimming else _LONGEST_STEP_MS
    )
    for tick in range(1, _LONGEST_LEAP_MS // TICK_MS):
        if not _cross_tick(survey, link, target) or _has_stalled(survey, link, tick * TICK_MS):
            break
        damage += fall_damage(survey.rules, body)
        if survey.crossing.phase != Phase.LEAVING:
            continue
        if is_at(scene.physics, body, target, PRECISE * survey.spacing) and (simple or has_footing(body)):
            return Proof(tick * TICK_MS, damage)
        riding = view_lift(scene, link.lift, body).is_underfoot
        patience -= TICK_MS if simple or (has_footing(body) and not riding) else 0
        if patience < 0:
            break
    return Proof(FAILED, 0)


@kernel
def _works_from_all_sides(survey: Survey, link: Link, short_by: float, speed: float) -> bool:
    entry = unit(flat(link.via - survey.nodes[link.source].position) + Vec(1e-3, 0.0, 0.0))
    for _ in range(4):
        entry = left_of(entry)
        if prove(survey, link, entry * -short_by, entry * speed).duration_ms == FAILED:
            return False
    return True


@kernel
def reliability(survey: Survey, link: Link) -> Reliability:
    """Of a link that works from the very spot of its source, which a bot in play never hits."""
    physics = survey.scene.physics
    speed = physics.swim_speed if survey.nodes[link.source].swimming else physics.speed
    if _works_from_all_sides(survey, link, 0.8 * ARRIVAL * survey.spacing, speed):
        return Reliability.ON_THE_RUN
    return (
        Reliability.FROM_REST if _works_from_all_sides(survey, link, ON_THE_SPOT, 0.0) else Reliability.LUCK
    )
