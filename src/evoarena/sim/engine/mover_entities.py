"""Makes movers of Quake III's func_ entities."""

import functools
import itertools

from evoarena.compiled.records import fill
from evoarena.compiled.vectors import UP, ZERO, Vec, distance, dot, highest, lowest
from evoarena.sim.engine import entities as quake
from evoarena.sim.engine.arena import MAX_STOPS, Mover, MoverKind, Stop
from evoarena.sim.engine.builder import ArenaBuilder
from evoarena.sim.engine.movers import deck_centre
from evoarena.sim.engine.rulebook import MAX_MOVERS, NEVER, NOBODY, TICK_MS
from evoarena.sim.maps.classnames import SWITCHED_WALL
from evoarena.sim.maps.level import Entity, LeftOut
from evoarena.sim.maps.limits import MAX_MODELS

# The kind of each class of entity, and its default `speed` and `wait`.
MOVERS = {
    "func_plat": (MoverKind.LIFT, 200.0, 1.0),
    "func_door": (MoverKind.DOOR, 400.0, 2.0),
    "func_button": (MoverKind.BUTTON, 40.0, 1.0),
    "func_bobbing": (MoverKind.BOBBING, 4.0, 0.0),
    "func_train": (MoverKind.TRAIN, 100.0, 0.0),
    SWITCHED_WALL: (MoverKind.DOOR, 1e6, -1.0),
}

_STARTS_OPEN = 1  # spawnflags of a door
_CRUSHES = 4
_BOBS_ALONG_X = 1  # spawnflags of a func_bobbing
_BOBS_ALONG_Y = 2
_DOOR_REACH = 120.0  # u from which a player opens a door
_LIFT_INSET = 33.0  # u within its rim that a player must be to start a lift
_LIFT_REACH = 8.0  # u over its deck up to which a player does so
_AWAY = 8192.0  # u above its place, where a wall is while it is switched off
_FATAL = 100_000  # points of damage
_ONE = Vec(1.0, 1.0, 1.0)


def resting_offset(builder: ArenaBuilder, entity: Entity) -> Vec:
    """The offset from where an entity's shapes are stored to where they are at its first stop."""
    origin = quake.origin_of(entity)
    if entity.classname == "func_train":
        return quake.origin_of(next(iter(_corners(builder, entity)), entity))
    if entity.classname not in MOVERS:
        return origin
    is_reversed = MOVERS[entity.classname][0] == MoverKind.DOOR and quake.has_flag(entity, _STARTS_OPEN)
    share = {"func_plat": 1.0, "func_bobbing": 0.5}.get(entity.classname, float(is_reversed))
    return origin - _travel(entity, builder.extents[entity.model or 0]) * share


def place_movers(builder: ArenaBuilder) -> list[Entity]:
    """Place the movers and return their entities. They are wired once all they may fire is placed."""
    entities, movers, stops, leaders = builder.with_shapes(*MOVERS), [], list[Stop](), dict[str, int]()
    mover_of = [NOBODY] * MAX_MODELS
    for index, entity in enumerate(entities):
        mover, team = _mover(builder, entity), entity.keys.get("team", "")
        is_leaf = team and mover.kind == MoverKind.DOOR
        mover.leader = leaders.setdefault(team, index) if is_leaf else index
        own = _stops(builder, entity, mover)
        mover.first_stop, mover.end_stop = len(stops), len(stops) + len(own)
        offsets = [stop.offset for stop in own]
        mover.low = mover.model.low + functools.reduce(lowest, offsets)
        mover.high = mover.model.high + functools.reduce(highest, offsets)
        mover_of[mover.model.index] = index
        movers.append(mover)
        stops += own
    for index, entity in enumerate(entities):
        _give_field(entity, movers[index], [one for one in movers if one.leader == index])
    builder.keep("movers", MAX_MOVERS, movers)
    fill(builder.arena, stops=stops, mover_of=mover_of, has_targets=any(one.answers_shots for one in movers))
    return entities


def _travel(entity: Entity, extent: Vec) -> Vec:
    """The offset from a mover's first stop to its second."""
    if entity.classname == "func_plat":
        return UP * max(entity.number("height", extent.z - entity.number("lip", 8)), 0.0)
    if entity.classname == "func_bobbing":
        along_x, along_y = quake.has_flag(entity, _BOBS_ALONG_X), quake.has_flag(entity, _BOBS_ALONG_Y)
        axis = Vec(1, 0, 0) if along_x else Vec(0, 1, 0) if along_y else UP
        return axis * (2 * entity.number("height", 32))
    if entity.classname == SWITCHED_WALL:
        return UP * (-_AWAY if quake.has_flag(entity, _STARTS_OPEN) else _AWAY)
    way, is_door = quake.moving_way(entity), entity.classname == "func_door"
    far = dot(Vec(abs(way.x), abs(way.y), abs(way.z)), extent) - entity.number("lip", 8 if is_door else 4)
    return way * (-far if is_door and quake.has_flag(entity, _STARTS_OPEN) else far)


def _mover(builder: ArenaBuilder, entity: Entity) -> Mover:
    kind, usual_speed, usual_wait = MOVERS[entity.classname]
    model, speed, wait = builder.model(entity), entity.number("speed"), entity.number("wait") or usual_wait
    wait = usual_wait if kind == MoverKind.LIFT else wait
    is_plain_door = kind == MoverKind.DOOR and "targetname" not in entity.keys
    vanishes = entity.classname == SWITCHED_WALL
    hurts = {MoverKind.BUTTON: 0, MoverKind.TRAIN: 0, MoverKind.BOBBING: _FATAL}
    return Mover(
        kind=kind,
        model=model,
        travel=ZERO if kind == MoverKind.TRAIN else _travel(entity, builder.extents[model.index]),
        speed=speed if speed > 0 else usual_speed,
        wait_ms=NEVER if wait < 0 else int(wait * 1000),
        damage=hurts.get(kind, _FATAL if vanishes else int(entity.number("dmg", 2))),
        crushes=vanishes or (kind == MoverKind.DOOR and quake.has_flag(entity, _CRUSHES)),
        vanishes=vanishes,
        answers_shots=is_plain_door
        or (kind in (MoverKind.DOOR, MoverKind.BUTTON) and entity.number("health") > 0),
    )


def _give_field(entity: Entity, mover: Mover, leaves: list[Mover]) -> None:
    """Set the box in which a player starts a mover. A door's spans all its leaves, and is its leader's."""
    is_unnamed = "targetname" not in entity.keys
    if mover.kind == MoverKind.LIFT:
        middle = deck_centre(mover)
        inner = mover.model.high - middle - Vec(_LIFT_INSET, _LIFT_INSET, 0.0)
        inner = Vec(max(inner.x, 1.0), max(inner.y, 1.0), _LIFT_REACH)
        fill(mover, has_field=is_unnamed, field_low=middle - inner, field_high=middle + inner)
    elif leaves and not entity.number("health") and mover.kind in (MoverKind.DOOR, MoverKind.BUTTON):
        low = functools.reduce(lowest, (one.model.low for one in leaves)) - _ONE
        high = functools.reduce(highest, (one.model.high for one in leaves)) + _ONE
        thinnest = min((Vec(1, 0, 0), Vec(0, 1, 0), UP), key=lambda axis: dot(axis, high - low))
        reach = thinnest * (_DOOR_REACH if mover.kind == MoverKind.DOOR else 0.0)
        has_field = mover.kind == MoverKind.BUTTON or is_unnamed
        fill(mover, has_field=has_field, field_low=low - reach, field_high=high + reach)


def _corners(builder: ArenaBuilder, train: Entity) -> list[Entity]:
    """The corners of the loop that a train's path ends in. A path that stops short gives only its first."""
    path: list[Entity] = []
    last = train
    while corner := next((one for one in builder.targets_of(last) if one.classname == "path_corner"), None):
        if corner in path:
            return path[path.index(corner) :]
        path.append(last := corner)
    return path[:1]


def _stops(builder: ArenaBuilder, entity: Entity, mover: Mover) -> list[Stop]:
    """A mover's stops. For one that never rests, this also sets its period."""
    if mover.kind == MoverKind.BOBBING:
        mover.period_ms = max(int(mover.speed * 1000), 2 * TICK_MS)
        mover.phase_ms = int((0.25 - entity.number("phase")) * mover.period_ms)
        return [Stop(ZERO, 0, 0), Stop(mover.travel, mover.period_ms // 2, mover.period_ms // 2)]
    if mover.kind != MoverKind.TRAIN:
        return [Stop(ZERO, 0, 0), Stop(mover.travel, 0, 0)]
    corners, stops, time = _corners(builder, entity), [], 0
    if not 2 <= len(corners) <= MAX_STOPS:
        message = f"func_train stands still, as its path is no loop of 2 to {MAX_STOPS} path_corners."
        builder.report("not-simulated", "note", entity, message, LeftOut(entity.classname, 1))
        return [Stop(ZERO, 0, 0)]
    for corner, following in itertools.pairwise([*corners, corners[0]]):
        here, leaves = quake.origin_of(corner), time + int(max(corner.number("wait"), 0) * 1000)
        stops.append(Stop(here - quake.origin_of(corners[0]), time, leaves))
        speed = max(corner.number("speed") or mover.speed, 1.0)
        time = leaves + max(int(1000 * distance(here, quake.origin_of(following)) / speed), 1)
    mover.period_ms = time
    return stops
