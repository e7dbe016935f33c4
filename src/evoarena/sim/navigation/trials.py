"""Trying moves with the real movement code, to find where they end and to prove links."""

import enum

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Value
from evoarena.compiled.vectors import ZERO, Vec, distance, flat, left_of, length, unit
from evoarena.sim.engine.arena import EffectKind, MoverKind
from evoarena.sim.engine.body import Body, gap_to_item
from evoarena.sim.engine.collision import body_sweep, in_wall, player_sweep, trace_map
from evoarena.sim.engine.effects import take_due, take_effect
from evoarena.sim.engine.hazards import fall_damage
from evoarena.sim.engine.movement import feel_surroundings, move, place
from evoarena.sim.engine.movers import (
    SHORTEST_STOP_MS,
    STOP_LEAD_MS,
    never_rests,
    run_mover,
    set_clock,
    view_mover,
)
from evoarena.sim.engine.rulebook import NEVER, NOBODY, TICK_MS
from evoarena.sim.engine.triggers import touch_triggers
from evoarena.sim.navigation.graph import Link, LinkKind, NavNode
from evoarena.sim.navigation.steering import (
    ARRIVAL,
    ON_THE_SPOT,
    PRECISE,
    CrossingPhase,
    Spot,
    Wish,
    has_footing,
    has_missed_lift,
    head_for,
    is_at,
    set_off,
    spot_of,
    steer,
    to_command,
    way_to_face,
)
from evoarena.sim.navigation.survey import BURNS, Survey, lift_over

FAILED = -1  # in place of a duration

_LONGEST_STEP_MS = 500  # on foot, to a neighbouring node
_LONGEST_SWIM_MS = 1500  # the same, swimming or crouching
_LONGEST_LEAP_MS = 10_000  # of any other link, rides included
_LONGEST_APPROACH_MS = 800  # at full pace, to where a leap begins
_LONGEST_RUN_OUT_MS = 400  # from a landing to the target
_ASIDE = Vec(1e-3, 0.0, 0.0)  # gives a direction to what has none


class StepOutcome(enum.IntEnum):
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
def stage_movers(survey: Survey, mover: int, stop: int) -> None:
    """Have trials begin with `mover` at `stop`, and all other movers at their first."""
    survey.mover, survey.stop, survey.is_late = mover, stop, False


@kernel
def _set_scene(survey: Survey) -> None:
    """Reset triggers and movers for a trial. A staged door stays open, as its switch answers for the time."""
    scene, movers = survey.scene, survey.scene.arena.movers
    scene.time = scene.pending_count = 0
    for index in range(len(scene.arena.triggers) if len(scene.arena.effects) > 0 else 0):
        scene.triggers[index].rests_until, scene.triggers[index].is_toggled = 0, False
    for index in range(len(movers)):
        mover, state = movers[index], scene.movers[index]
        is_staged = survey.mover != NOBODY and mover.leader == movers[survey.mover].leader
        stop = scene.arena.stops[mover.first_stop + (survey.stop if is_staged else 0)]
        clock_ms = stop.leaves_ms + SHORTEST_STOP_MS if survey.is_late else stop.arrives_ms
        set_clock(scene, index, clock_ms - STOP_LEAD_MS)
        if is_staged and survey.stop > 0 and not never_rests(mover):
            state.offset, state.gone = mover.travel, length(mover.travel)
            state.wait_ms, state.stops = NEVER, 1 << 1  # it stays, at its second stop


@kernel
def begin_trial(survey: Survey, position: Vec, mover: int, velocity: Vec, look: Vec) -> Body:
    """Put the body at `position`, which moves with `mover`, in a fresh scene."""
    scene, body = survey.scene, survey.scene.bodies[0]
    _set_scene(survey)
    place(body, position + view_mover(scene, mover, body).offset, velocity, look, 0)
    body.team, body.solid, body.haste, body.jump_held, body.air_jumps = NOBODY, True, 1.0, False, 0
    body.jumped = body.launched = body.teleported = survey.has_touched = False
    body.crouched = scene.physics.crouch_height > 0.0 and in_wall(scene, body.position)
    feel_surroundings(scene, 0)
    return body


@kernel
def begin_trial_at(survey: Survey, node: NavNode, look: Vec) -> Body:
    return begin_trial(survey, node.position, node.mover, ZERO, look)


@kernel
def is_buried(survey: Survey, node: NavNode) -> bool:
    """Whether a node is inside a mover, with the movers as they are staged."""
    body = begin_trial_at(survey, node, Vec(1.0, 0.0, 0.0))
    return trace_map(survey.scene, body_sweep(survey.scene, body, body.position, body.position)).stuck


@kernel
def _spot(survey: Survey, node: NavNode) -> Spot:
    return spot_of(node, view_mover(survey.scene, node.mover, survey.scene.bodies[0]))


@kernel
def trial_tick(survey: Survey, wish: Wish, look: Vec) -> bool:
    """Move the body and the scene on by one tick. False if that did the body harm."""
    scene, body, harmed = survey.scene, survey.scene.bodies[0], False
    scene.time += TICK_MS
    move(scene, 0, to_command(wish, look, False, 0, False))
    survey.sender = touch_triggers(scene, 0)
    if survey.wanted_item != NOBODY:
        item = scene.arena.items[survey.wanted_item]
        gap = gap_to_item(survey.rules.item_types[item.type], item.position, body.position)
        survey.has_touched |= gap <= 0.0
    for index in range(len(scene.arena.movers)):
        mover = scene.arena.movers[index]
        if mover.kind != MoverKind.BUTTON:  # else a node could come to lie where a button is at rest
            harmed = (run_mover(scene, index) != NOBODY and mover.damage > 0) or harmed
    due = take_due(scene)
    while due.effect != NOBODY:
        take_effect(scene, due)
        harmed = harmed or scene.arena.effects[due.effect].kind in (EffectKind.KILL, EffectKind.STRIP)
        due = take_due(scene)
    lost = body.position.z < scene.arena.void_height
    return not (harmed or lost or body.liquid & BURNS != 0 or body.hurt_by != NOBODY)


@kernel
def try_step(survey: Survey, source: NavNode, point: Vec, swimming: bool, crouches: bool) -> StepOutcome:
    """Head for a point nearby, until there or held up. The body is left where that ends."""
    scene, physics = survey.scene, survey.scene.physics
    look = unit(flat(point - source.position) + _ASIDE)
    body = begin_trial_at(survey, source, look)
    is_slow = source.swimming or crouches or body.crouched
    for _ in range((_LONGEST_SWIM_MS if is_slow else _LONGEST_STEP_MS) // TICK_MS):
        before, target = body.position, Spot(point + _spot(survey, source).shift, swimming, ZERO)
        if not trial_tick(survey, head_for(physics, body, target, crouches), look):
            return StepOutcome.HARMED
        if body.launched or body.teleported:
            return StepOutcome.LAUNCHED if body.launched else StepOutcome.TELEPORTED
        if has_footing(body) and lift_over(scene, body.position) != NOBODY:
            return StepOutcome.AT_LIFT
        left = target.position - body.position
        if length(left if swimming else flat(left)) < PRECISE * survey.spacing:
            break
        if distance(before, body.position) < 0.5 and not source.swimming:
            break
    return StepOutcome.FOOTING if has_footing(body) or _step_down(survey, body) else StepOutcome.FELL


@kernel
def _step_down(survey: Survey, body: Body) -> bool:
    """Put a body that is flying down stairs on them."""
    scene, depth = survey.scene, survey.spacing * 1.25
    below = Vec(body.position.x, body.position.y, body.position.z - depth)
    floor = trace_map(scene, body_sweep(scene, body, body.position, below))
    if floor.fraction == 1.0 or floor.normal.z < scene.physics.steepest_floor:
        return False
    place(body, body.position + (below - body.position) * floor.fraction, ZERO, body.look, 0)
    feel_surroundings(scene, 0)
    return body.on_ground


@kernel
def _cross_tick(survey: Survey, link: Link, target: Spot) -> bool:
    scene, body, source = survey.scene, survey.scene.bodies[0], _spot(survey, survey.nodes[link.source])
    mover = view_mover(scene, link.mover, body)
    wish = steer(scene.physics, body, link, source, target, survey.crossing, mover)
    look = way_to_face(body, link, source, target, survey.crossing)
    unplanned = survey.crossing.phase != CrossingPhase.APPROACHING or link.kind < LinkKind.PAD
    safe = trial_tick(survey, wish, look)
    for index in range(len(scene.arena.movers)):  # only a link that waits for a lift may count on it
        is_lift = scene.arena.movers[index].kind == MoverKind.LIFT
        safe = safe and not (is_lift and index != link.mover and scene.movers[index].direction != 0)
    return safe and not (unplanned and link.kind != LinkKind.PAD and (body.launched or body.teleported))


@kernel
def _is_on_lift(survey: Survey, link: Link) -> bool:
    scene = survey.scene
    return link.kind == LinkKind.LIFT and view_mover(scene, link.mover, scene.bodies[0]).is_underfoot


@kernel
def _has_stalled(survey: Survey, link: Link, elapsed_ms: int) -> bool:
    is_approaching = survey.crossing.phase == CrossingPhase.APPROACHING
    if link.jump_on > 0:
        body = survey.scene.bodies[0]
        if has_missed_lift(body, link, survey.crossing, view_mover(survey.scene, link.mover, body)):
            return True
    return is_approaching and elapsed_ms > _LONGEST_APPROACH_MS / link.pace


@kernel
def try_leap(survey: Survey, link: Link, toward: Vec) -> int:
    """Cross a link that has no target yet, steering for a point, until the body has footing again.

    Returns the time taken, or FAILED. The body is left where it landed.
    """
    source, crossing = survey.nodes[link.source], survey.crossing
    body = begin_trial_at(survey, source, Vec(1.0, 0.0, 0.0))
    guess = Spot(toward + _spot(survey, source).shift, False, ZERO)
    set_off(crossing, link)
    for tick in range(1, _LONGEST_LEAP_MS // TICK_MS):
        if not _cross_tick(survey, link, guess) or _has_stalled(survey, link, tick * TICK_MS):
            return FAILED
        is_over = crossing.phase == CrossingPhase.LEAVING and has_footing(body) and not body.launched
        if is_over and not _is_on_lift(survey, link) and lift_over(survey.scene, body.position) == NOBODY:
            return tick * TICK_MS
    return FAILED


@kernel
def _begin_beside(survey: Survey, link: Link, offset: Vec, velocity: Vec) -> Body:
    scene, source, target = survey.scene, survey.nodes[link.source], survey.nodes[link.target]
    _set_scene(survey)
    start = _spot(survey, source).position
    room = trace_map(scene, player_sweep(scene, start, start + offset)).fraction
    look = unit(flat(_spot(survey, target).position - start) + _ASIDE)
    return begin_trial(survey, source.position + offset * room, source.mover, velocity, look)


@kernel
def prove(survey: Survey, link: Link, offset: Vec, velocity: Vec) -> Proof:
    """Cross a link as a bot would, from beside its source and with some velocity."""
    physics, target = survey.scene.physics, survey.nodes[link.target]
    body = _begin_beside(survey, link, offset, velocity)
    set_off(survey.crossing, link)
    simple, damage = link.kind <= LinkKind.SWIM, 0
    is_slow = survey.nodes[link.source].swimming or link.crouches or body.crouched
    patience = _LONGEST_RUN_OUT_MS if not simple else _LONGEST_SWIM_MS if is_slow else _LONGEST_STEP_MS
    for tick in range(1, _LONGEST_LEAP_MS // TICK_MS):
        if not _cross_tick(survey, link, _spot(survey, target)) or _has_stalled(survey, link, tick * TICK_MS):
            break
        damage += fall_damage(survey.rules, body)
        if survey.crossing.phase != CrossingPhase.LEAVING:
            continue
        is_there = is_at(physics, body, _spot(survey, target), PRECISE * survey.spacing)
        if is_there and (simple or has_footing(body)):
            counts = survey.wanted_item == NOBODY or survey.has_touched
            return Proof(tick * TICK_MS if counts else FAILED, damage)
        patience -= TICK_MS if simple or (has_footing(body) and not _is_on_lift(survey, link)) else 0
        if patience < 0:
            break
    return Proof(FAILED, 0)


@kernel
def _works_from_all_sides(survey: Survey, link: Link, short_by: float, speed: float) -> bool:
    """Whether a link works when entered from four sides, two of them late for a moving platform."""
    entry, works = unit(flat(link.via - survey.nodes[link.source].position) + _ASIDE), True
    for side in range(4):
        entry, survey.is_late = left_of(entry), side % 2 == 0
        works = works and prove(survey, link, entry * -short_by, entry * speed).duration_ms != FAILED
    return works


@kernel
def reliability(survey: Survey, link: Link) -> Reliability:
    """How a link that works from the exact spot of its source fares from beside it, as in play."""
    physics = survey.scene.physics
    speed = physics.swim_speed if survey.nodes[link.source].swimming else physics.speed
    if _works_from_all_sides(survey, link, 0.8 * ARRIVAL * survey.spacing, speed):
        return Reliability.ON_THE_RUN
    works_from_rest = _works_from_all_sides(survey, link, ON_THE_SPOT, 0.0)
    return Reliability.FROM_REST if works_from_rest else Reliability.LUCK
