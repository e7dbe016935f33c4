"""The commands that take a body across one link. The same code proves links and plays matches."""

import enum
import math

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp
from evoarena.compiled.records import Record, Value
from evoarena.compiled.vectors import UP, ZERO, Vec, dot, flat, left_of, length, unit, with_z
from evoarena.engine.body import SWIMMING, Body, Command, LiftView
from evoarena.engine.rulebook import TICK, TICK_MS, Physics
from evoarena.navigation.graph import Link, LinkKind, Node

ARRIVAL = 0.55  # of the spacing: how near a node a travelling bot turns to the next
PRECISE = 0.3  # the same for a proof, and for a bot that takes care

_GENTLE_APPROACH = 6.0  # 1/s: the wished speed for each unit still to go
_AT_REST = 0.15  # of full speed
ON_THE_SPOT = 5.0  # u


class Phase(enum.IntEnum):
    SETTLING = 0  # coming to rest at the source
    APPROACHING = 1  # running at the link's `via`
    RIDING = 2  # on a lift
    LEAVING = 3  # on the way to the target


class Crossing(Record):
    phase: Phase
    aloft_ms: int


class Wish(Value):
    """Where to move, whichever way the player looks."""

    direction: Vec  # no longer than 1
    jump: bool


STAND = Wish(ZERO, False)


@kernel
def to_command(wish: Wish, look: Vec, fire: bool, weapon: int) -> Command:
    """The game takes its speed from the key pressed hardest, so that one carries the wish's length."""
    ahead = unit(flat(look))
    keys = Vec(dot(wish.direction, ahead), -dot(wish.direction, left_of(ahead)), wish.direction.z)
    hardest = max(abs(keys.x), abs(keys.y), abs(keys.z))
    keys = keys * (min(length(keys), 1.0) / hardest) if hardest > 0.0 else ZERO
    return Command(look, keys.x, keys.y, 1.0 if wish.jump else keys.z, fire, weapon)


@kernel
def _at_most_one(direction: Vec) -> Vec:
    return unit(direction) if dot(direction, direction) > 1.0 else direction


@kernel
def run_toward(physics: Physics, body: Body, point: Vec) -> Vec:
    """At full speed, leaning against any sideways drift."""
    course = unit(flat(point - body.position))
    drift = flat(body.velocity) - course * dot(body.velocity, course)
    return unit(course * physics.speed - drift)


@kernel
def stop_at(physics: Physics, body: Body, point: Vec) -> Vec:
    wanted = flat(point - body.position) * _GENTLE_APPROACH
    if length(wanted) < _GENTLE_APPROACH * ON_THE_SPOT / 2 and length(body.velocity) < physics.stop_speed:
        return ZERO
    # Below the stop speed friction is constant, and a weaker wish would not overcome it.
    push = wanted * 2.0 - flat(body.velocity)
    return unit(push) * clamp(length(push) / physics.speed, 0.3, 1.0)


@kernel
def fly_toward(physics: Physics, body: Body, point: Vec) -> Vec:
    """Use air control to come down on the point."""
    rise, height = body.velocity.z, body.position.z - point.z
    squared = rise * rise + 2.0 * physics.gravity * height
    seconds = (rise + math.sqrt(max(squared, 0.0))) / physics.gravity
    if squared < 0.0 or seconds < TICK:
        return run_toward(physics, body, point)
    change = flat(point - body.position) * (1.0 / seconds) - flat(body.velocity)
    return _at_most_one(change * (1.0 / (physics.air_acceleration * physics.speed * TICK + 1.0)))


@kernel
def swim_toward(physics: Physics, body: Body, target: Node) -> Vec:
    offset = target.position - body.position
    if not target.swimming and offset.z > 0.0:
        return unit(unit(flat(offset)) + UP)  # keep at the surface, ready to climb out
    return unit(unit(offset) * (2.0 * physics.swim_speed) - body.velocity)


@kernel
def head_for(physics: Physics, body: Body, target: Node) -> Wish:
    if body.water_level >= SWIMMING:
        return Wish(swim_toward(physics, body, target), False)
    return Wish(run_toward(physics, body, target.position), False)


@kernel
def has_footing(body: Body) -> bool:
    return body.on_ground or body.water_level >= SWIMMING


@kernel
def is_at(physics: Physics, body: Body, node: Node, radius: float) -> bool:
    """A player who runs down stairs flies above them, so there is more leeway upward."""
    offset = body.position - node.position
    if node.swimming:
        return length(offset) < 1.5 * radius
    above = physics.step_height if body.on_ground else physics.height
    return (
        offset.x * offset.x + offset.y * offset.y < radius * radius
        and -physics.step_height <= offset.z <= above
    )


@kernel
def begin_crossing(crossing: Crossing, link: Link, from_rest: bool) -> None:
    under_way = Phase.LEAVING if link.kind <= LinkKind.SWIM else Phase.APPROACHING
    crossing.phase = Phase.SETTLING if from_rest else under_way
    crossing.aloft_ms = 0


@kernel
def _is_settled(physics: Physics, body: Body, source: Node) -> bool:
    offset = source.position - body.position
    near = length(offset if source.swimming else flat(offset)) < ON_THE_SPOT
    return near and has_footing(body) and length(body.velocity) < _AT_REST * physics.speed


@kernel
def _settle(physics: Physics, body: Body, source: Node) -> Wish:
    if body.water_level < SWIMMING:
        return Wish(stop_at(physics, body, source.position), False)
    push = (source.position - body.position) * _GENTLE_APPROACH - body.velocity
    return Wish(_at_most_one(push * (1.0 / physics.swim_speed)), False)


@kernel
def _has_left(physics: Physics, body: Body, link: Link, source: Node) -> bool:
    if link.kind == LinkKind.PAD:
        return body.launched
    if link.kind == LinkKind.TELEPORT:
        return body.teleported
    if link.kind == LinkKind.JUMP:
        return body.jumped
    return not body.on_ground and body.position.z < source.position.z - 1.0


@kernel
def _approach(physics: Physics, body: Body, link: Link, source: Node) -> Wish:
    course = unit(flat(link.via - source.position))
    if body.water_level >= SWIMMING:
        return Wish(unit(link.via - body.position), False)
    beyond = link.via + course * (2.0 * physics.radius)
    to_go = dot(link.via - body.position, course)
    takes_off = (
        link.kind == LinkKind.JUMP and body.on_ground and to_go <= dot(body.velocity, course) * TICK + 1.0
    )
    return Wish(run_toward(physics, body, beyond) * link.pace, takes_off)


@kernel
def _use_lift(
    physics: Physics, body: Body, link: Link, source: Node, crossing: Crossing, lift: LiftView
) -> Wish:
    if lift.is_underfoot:
        crossing.phase = Phase.LEAVING if lift.raised else Phase.RIDING
    may_board = lift.lowered or crossing.phase != Phase.APPROACHING
    return Wish(stop_at(physics, body, link.via if may_board else source.position), False)


@kernel
def steer(
    physics: Physics, body: Body, link: Link, source: Node, target: Node, crossing: Crossing, lift: LiftView
) -> Wish:
    """One tick of a crossing."""
    if crossing.phase == Phase.SETTLING:
        if not _is_settled(physics, body, source):
            return _settle(physics, body, source)
        begin_crossing(crossing, link, False)
    if link.kind <= LinkKind.SWIM:
        return head_for(physics, body, target)
    if crossing.phase != Phase.LEAVING:
        if link.kind == LinkKind.LIFT:
            return _use_lift(physics, body, link, source, crossing, lift)
        if not _has_left(physics, body, link, source):
            return _approach(physics, body, link, source)
        crossing.phase = Phase.LEAVING
    if has_footing(body) and not body.launched:
        return head_for(physics, body, target)
    crossing.aloft_ms += TICK_MS
    return (
        STAND
        if crossing.aloft_ms <= link.coast_ms
        else Wish(fly_toward(physics, body, target.position), False)
    )


@kernel
def way_to_face(body: Body, link: Link, target: Node, crossing: Crossing) -> Vec:
    """Level, and along the link; a swimmer must face the bank to climb out."""
    course = unit(flat((target.position if crossing.phase >= Phase.RIDING else link.via) - body.position))
    return course if dot(course, course) > 0.0 else unit(with_z(body.look, 0.0))
