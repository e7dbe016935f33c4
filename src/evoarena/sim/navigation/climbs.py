"""Finding the links that ride a lift or climb a ladder."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, flat, highest, length, lowest, unit, with_z
from evoarena.sim.engine.arena import Model, MoverKind, Trigger
from evoarena.sim.engine.collision import ray, trace_fixed
from evoarena.sim.engine.movers import deck_centre
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.navigation.graph import NOWHERE, Link, LinkKind
from evoarena.sim.navigation.linking import CREEP, FAR, compass, link_leap, plan_for, step_from
from evoarena.sim.navigation.survey import RUN_UP, Survey
from evoarena.sim.navigation.trials import FAILED, StepOutcome, try_leap

_BOARDING_REACH = 200.0  # u beside a lift from which a jump onto it is tried
_BOARDING_DROP = 128.0  # u that the lift may be lower
_SHORT_JUMP = 3.0  # spacings beyond a lift's edge
_LADDER_REACH = 1.5  # spacings beside a ladder from which it is tried
_RUNG = 48.0  # u between the heights at which leaving a ladder is tried


@kernel
def _nearest_point(model: Model, point: Vec) -> Vec:
    return highest(model.low, lowest(point, model.high))


@kernel
def _ride(node: int, lift: int, middle: Vec, jump_on: int, jump_off: int) -> Link:
    return Link(
        LinkKind.LIFT, node, NOWHERE, 0, 0, middle, 1.0, 0,
        lift, NOBODY, NOWHERE, False, False, False, jump_on, jump_off,
    )  # fmt: skip


@kernel
def _stays_up(survey: Survey, plan: Link, toward: Vec) -> bool:
    """Whether a ride ends on a floor that is not far below the lift's top."""
    lands = try_leap(survey, plan, toward) != FAILED
    return lands and survey.scene.bodies[0].position.z > toward.z - survey.scene.physics.height


@kernel
def try_lift(survey: Survey, node: int, index: int, jump_on: int) -> None:
    """Ride a lift and leave it each way. Where walking off it ends in a fall, also jump."""
    lift = survey.scene.arena.movers[index]
    middle, half = deck_centre(lift), (lift.model.high - lift.model.low) * 0.5
    top, walk = middle + lift.travel, _ride(node, index, middle, jump_on, 0)
    for direction in range(8 if survey.mover == NOBODY else 0):
        course = compass(survey, direction, 8)
        link_leap(survey, walk, top + course * FAR)
        if not _stays_up(survey, walk, top + course * FAR):
            edge = min(half.x / max(abs(course.x), 1e-3), half.y / max(abs(course.y), 1e-3))
            jump = _ride(node, index, middle, jump_on, max(int(edge) - 2, 1))
            for is_short in range(2):
                toward = top + course * (edge + _SHORT_JUMP * survey.spacing if is_short else FAR)
                if _stays_up(survey, jump, toward):
                    link_leap(survey, jump, toward)


@kernel
def try_jumps_onto_lifts(survey: Survey, node: int) -> None:
    """Jump for each lift nearby that running does not get to: from the spot, and after a run-up."""
    scene, start = survey.scene, survey.nodes[node].position
    for index in range(0 if survey.nodes[node].swimming else len(scene.arena.movers)):
        lift = scene.arena.movers[index]
        way, rise = flat(_nearest_point(lift.model, start) - start), lift.model.high.z - start.z
        is_near = length(way) < _BOARDING_REACH and -_BOARDING_DROP < rise < scene.physics.height
        if lift.kind != MoverKind.LIFT or not is_near:
            continue
        ahead = start + unit(flat(deck_centre(lift) - start)) * (2.5 * survey.spacing)
        outcome = step_from(survey, node, ahead, False)
        is_too_high = rise > scene.physics.step_height and length(way) < 2.5 * survey.spacing
        if is_too_high or outcome in (StepOutcome.FELL, StepOutcome.HARMED):
            try_lift(survey, node, index, 1)
            try_lift(survey, node, index, int(RUN_UP * survey.spacing))


@kernel
def _try_exits(survey: Survey, node: int, via: Vec, pace: float, hops: bool) -> None:
    """Leave a ladder each way: at that height, and at that of any floor within a rung below it."""
    for direction in range(8):
        toward = via + compass(survey, direction, 8) * (2.0 * survey.spacing)
        link_leap(survey, plan_for(survey, LinkKind.LADDER, node, via, pace, 0, hops), toward)
        floor = trace_fixed(survey.scene.arena, ray(toward, with_z(toward, via.z - _RUNG)))
        if not floor.stuck and floor.fraction < 1.0:
            level = via.z - floor.fraction * _RUNG
            plan = plan_for(survey, LinkKind.LADDER, node, with_z(via, level), pace, 0, hops)
            link_leap(survey, plan, with_z(toward, level))


@kernel
def try_ladder(survey: Survey, node: int, ladder: Trigger) -> None:
    """Climb a ladder that is beside a node, to its foot and to each height above, and leave it each way."""
    start, low, high = survey.nodes[node].position, ladder.model.low, ladder.model.high
    nearest, height = _nearest_point(ladder.model, start), survey.scene.physics.height
    gap = nearest - start
    if length(flat(gap)) > _LADDER_REACH * survey.spacing or not -height < gap.z < 2.0 * height:
        return
    via = (nearest + (low + high) * 0.5) * 0.5
    for rung in range(int((high.z - start.z + _RUNG / 2) / _RUNG)):
        _try_exits(survey, node, with_z(via, high.z - rung * _RUNG), 1.0, gap.z > height - 1.0)
    if low.z < start.z - 2.0 * height:
        _try_exits(survey, node, with_z(via, low.z), CREEP, False)
