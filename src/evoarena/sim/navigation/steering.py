"""The commands that take a body across one link. The same code proves links and plays matches."""

import enum
import math

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp
from evoarena.compiled.records import Record, Value
from evoarena.compiled.vectors import UP, ZERO, Vec, dot, flat, left_of, length, unit, with_z
from evoarena.sim.engine.body import SWIMMING, Body, Command, MoverView, has_bit
from evoarena.sim.engine.rulebook import NOBODY, TICK, TICK_MS, Physics
from evoarena.sim.navigation.graph import Link, LinkKind, NavNode

ARRIVAL = 0.55  # of the spacing: how near a node a travelling bot turns to the next
PRECISE = 0.3  # the same for a proof, and for a bot that takes care

_GENTLE_APPROACH = 6.0  # 1/s: the wished speed for each unit still to go
_AT_REST = 0.15  # of full speed, below which a body counts as standing
_BACKING = 0.5  # of full speed, for making way for a mover
ON_THE_SPOT = 5.0  # u from a node within which a body stands on it
WORK_MS = 400  # of pushing a button
_SLIDE = -0.4  # the up key of a climber whose target is below
_DUCK = Vec(0.0, 0.0, -0.5)  # added to a wish, it crouches


class CrossingPhase(enum.IntEnum):
    SETTLING = 0  # at the source, coming to rest or waiting for a mover
    APPROACHING = 1  # running at the link's `via`
    RIDING = 2  # on a lift or a ladder
    LEAVING = 3  # on the way to the target


class Crossing(Record):
    phase: CrossingPhase
    from_rest: bool
    aloft_ms: int


class Spot(Value):
    """A node where it is now."""

    position: Vec
    swimming: bool
    shift: Vec  # by which its mover has carried it


@kernel
def spot_of(node: NavNode, deck: MoverView) -> Spot:
    return Spot(node.position + deck.offset, node.swimming, deck.offset)


class Wish(Value):
    """Where to move, whichever way the player looks."""

    direction: Vec  # no longer than 1
    jump: bool
    sprint: bool


STAND = Wish(ZERO, False, False)


@kernel
def to_command(wish: Wish, look: Vec, fire: bool, weapon: int, reload: bool) -> Command:
    """The keys that carry out a wish. The one pressed hardest carries its length, as it sets the speed."""
    ahead = unit(flat(look))
    keys = Vec(dot(wish.direction, ahead), -dot(wish.direction, left_of(ahead)), wish.direction.z)
    hardest = max(abs(keys.x), abs(keys.y), abs(keys.z))
    keys = keys * (min(length(keys), 1.0) / hardest) if hardest > 0.0 else ZERO
    return Command(look, keys.x, keys.y, 1.0 if wish.jump else keys.z, fire, weapon, wish.sprint, reload)


@kernel
def _at_most_one(direction: Vec) -> Vec:
    return unit(direction) if dot(direction, direction) > 1.0 else direction


@kernel
def run_toward(physics: Physics, body: Body, point: Vec) -> Vec:
    """The direction in which to run at a point at full speed, leaning against any sideways drift."""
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
def _going(direction: Vec) -> Wish:
    return Wish(direction, False, False)


@kernel
def swim_toward(physics: Physics, body: Body, target: Spot) -> Vec:
    offset = target.position - body.position
    if not target.swimming and offset.z > 0.0:
        return unit(unit(flat(offset)) + UP)  # keep at the surface, ready to climb out
    return unit(unit(offset) * (2.0 * physics.swim_speed) - body.velocity)


@kernel
def head_for(physics: Physics, body: Body, target: Spot, crouches: bool) -> Wish:
    if body.climbing:
        offset = target.position - body.position
        return _going(with_z(unit(flat(offset)), 1.0 if offset.z > 0.0 else _SLIDE))
    if body.water_level >= SWIMMING:
        return _going(swim_toward(physics, body, target))
    way = run_toward(physics, body, target.position)
    return _going(way + _DUCK if crouches else way)


@kernel
def has_footing(body: Body) -> bool:
    return body.on_ground or body.water_level >= SWIMMING


@kernel
def is_at(physics: Physics, body: Body, spot: Spot, radius: float) -> bool:
    """Whether a body has reached a spot. There is more leeway upward, as a runner flies above stairs."""
    offset = body.position - spot.position
    if spot.swimming:
        return length(offset) < 1.5 * radius
    above = physics.step_height if body.on_ground else physics.height
    is_level = -physics.step_height <= offset.z <= above
    return is_level and offset.x * offset.x + offset.y * offset.y < radius * radius


@kernel
def set_off(crossing: Crossing, link: Link) -> None:
    crossing.phase = CrossingPhase.LEAVING if link.kind <= LinkKind.SWIM else CrossingPhase.APPROACHING
    crossing.aloft_ms = 0


@kernel
def begin_crossing(crossing: Crossing, link: Link, from_rest: bool) -> None:
    set_off(crossing, link)
    crossing.phase = CrossingPhase.SETTLING if from_rest or link.stop != NOBODY else crossing.phase
    crossing.from_rest = from_rest


@kernel
def is_open(link: Link, mover: MoverView) -> bool:
    return link.stop == NOBODY or has_bit(mover.stops, link.stop)


@kernel
def _is_settled(physics: Physics, body: Body, source: Spot) -> bool:
    offset = source.position - body.position
    near = length(offset if source.swimming else flat(offset)) < ON_THE_SPOT
    return near and has_footing(body) and length(body.velocity) < _AT_REST * physics.speed


@kernel
def _settle(physics: Physics, body: Body, source: Spot) -> Wish:
    if body.water_level < SWIMMING:
        return _going(stop_at(physics, body, source.position))
    push = (source.position - body.position) * _GENTLE_APPROACH - body.velocity
    return _going(_at_most_one(push * (1.0 / physics.swim_speed)))


@kernel
def _has_left(body: Body, link: Link, source: Spot) -> bool:
    if link.kind == LinkKind.PAD:
        return body.launched
    if link.kind == LinkKind.TELEPORT:
        return body.teleported
    if link.kind == LinkKind.JUMP:
        return body.jumped
    return not body.on_ground and body.position.z < source.position.z - 1.0


@kernel
def _approach(physics: Physics, body: Body, link: Link, source: Spot) -> Wish:
    via = link.via + source.shift
    course = unit(flat(via - source.position))
    if body.water_level >= SWIMMING:
        return _going(unit(via - body.position))
    beyond = via + course * (2.0 * physics.radius)
    to_go = dot(via - body.position, course)
    is_at_edge = to_go <= dot(body.velocity, course) * TICK + 1.0
    takes_off = link.kind == LinkKind.JUMP and body.on_ground and is_at_edge
    hops_in = link.kind > LinkKind.JUMP and link.jumps_again and body.on_ground and not body.jump_held
    return Wish(run_toward(physics, body, beyond) * link.pace, takes_off or hops_in, False)


@kernel
def _jump_for_lift(physics: Physics, body: Body, link: Link, source: Spot, crossing: Crossing) -> Wish:
    if body.jumped or crossing.phase == CrossingPhase.RIDING:
        crossing.phase = CrossingPhase.RIDING
        return _going(fly_toward(physics, body, link.via))
    gone = dot(body.position + body.velocity * TICK - source.position, unit(flat(link.via - source.position)))
    return Wish(run_toward(physics, body, link.via), body.on_ground and gone >= link.jump_on - 1, False)


@kernel
def _use_lift(
    physics: Physics, body: Body, link: Link, source: Spot, crossing: Crossing, lift: MoverView
) -> Wish:
    if lift.is_underfoot:
        crossing.phase = CrossingPhase.LEAVING if has_bit(lift.stops, 1) else CrossingPhase.RIDING
    may_board = has_bit(lift.stops, 0) or crossing.phase != CrossingPhase.APPROACHING
    if link.jump_on > 0 and may_board and not lift.is_underfoot:
        return _jump_for_lift(physics, body, link, source, crossing)
    return _going(stop_at(physics, body, link.via if may_board else source.position))


@kernel
def has_missed_lift(body: Body, link: Link, crossing: Crossing, lift: MoverView) -> bool:
    has_jumped = link.jump_on > 0 and crossing.phase == CrossingPhase.RIDING
    return has_jumped and has_footing(body) and not lift.is_underfoot


@kernel
def _use_ladder(physics: Physics, body: Body, link: Link, source: Spot, crossing: Crossing) -> Wish:
    """Go to a ladder, and climb it to the height of the link's `via`."""
    if crossing.phase == CrossingPhase.APPROACHING and not body.at_ladder:
        return _approach(physics, body, link, source)
    way = 1.0 if link.via.z > source.position.z else -1.0
    is_down = body.on_ground and body.position.z < source.position.z - physics.step_height
    is_there = (link.via.z - body.position.z) * way <= 1.0 or is_down or not body.at_ladder
    crossing.phase = CrossingPhase.LEAVING if is_there else CrossingPhase.RIDING
    start = source.position if body.on_ground else body.position  # at the top, go on over the edge
    return _going(with_z(_at_most_one(flat(link.via - start) * (1.0 / physics.radius)), way))


@kernel
def steer(
    physics: Physics, body: Body, link: Link, source: Spot, target: Spot, crossing: Crossing, mover: MoverView
) -> Wish:
    """One tick of a crossing."""
    if crossing.phase == CrossingPhase.SETTLING:
        if link.stop == 0 and mover.is_hindered and not is_open(link, mover) and length(source.shift) == 0.0:
            return _going(unit(flat(source.position - target.position)) * _BACKING)
        if not is_open(link, mover) or (crossing.from_rest and not _is_settled(physics, body, source)):
            return _settle(physics, body, source)
        set_off(crossing, link)
    if link.kind <= LinkKind.SWIM:
        return head_for(physics, body, target, link.crouches)
    if crossing.phase != CrossingPhase.LEAVING:
        if link.kind == LinkKind.LIFT:
            return _use_lift(physics, body, link, source, crossing, mover)
        if link.kind == LinkKind.LADDER:
            return _use_ladder(physics, body, link, source, crossing)
        if not _has_left(body, link, source):
            return _approach(physics, body, link, source)
        crossing.phase = CrossingPhase.LEAVING
    if (has_footing(body) or body.climbing) and not body.launched:
        at_edge = link.jump_off > 0 and length(flat(body.position - link.via)) >= link.jump_off
        return Wish(head_for(physics, body, target, False).direction, at_edge and mover.is_underfoot, False)
    crossing.aloft_ms += TICK_MS
    if crossing.aloft_ms <= link.coast_ms:
        return STAND
    if link.jumps_again and body.air_jumps < physics.air_jumps:
        is_at_top = body.velocity.z <= 0.0 and not body.jump_held
        return Wish(run_toward(physics, body, target.position), is_at_top, False)
    return _going(fly_toward(physics, body, target.position))


@kernel
def way_to_face(body: Body, link: Link, source: Spot, target: Spot, crossing: Crossing) -> Vec:
    """The level direction to look in, which is along the link. A swimmer must face the bank to climb out."""
    point = target.position if crossing.phase >= CrossingPhase.RIDING else link.via + source.shift
    course = unit(flat(point - body.position))
    return course if dot(course, course) > 0.0 else unit(with_z(body.look, 0.0))
