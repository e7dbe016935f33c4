"""Finding the graph: flood out from the spawn points, trying every kind of move from every node."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import (
    ZERO,
    Vec,
    flat,
    highest,
    length,
    lowest,
    overlap,
    raised,
    unit,
    with_z,
)
from evoarena.sim.engine.arena import Trigger, TriggerKind, is_deck
from evoarena.sim.engine.collision import body_sweep, trace_map
from evoarena.sim.engine.movers import never_rests
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS
from evoarena.sim.navigation.climbs import try_jumps_onto_lifts, try_ladder, try_lift
from evoarena.sim.navigation.graph import NOWHERE, LinkKind
from evoarena.sim.navigation.linking import (
    CREEP,
    FAR,
    SURROUNDINGS_MS,
    compass,
    link_leap,
    link_step,
    neighbouring_column,
    plan_for,
    step_from,
)
from evoarena.sim.navigation.steering import PRECISE, STAND, has_footing
from evoarena.sim.navigation.survey import (
    RUN_UP,
    Survey,
    lift_over,
    measure_surroundings,
    node_for,
)
from evoarena.sim.navigation.trials import (
    StepOutcome,
    begin_trial,
    is_buried,
    stage_movers,
    trial_tick,
    try_step,
)

_NO_STEERING_MS = 60_000  # longer than any flight
_DOOR_REACH = 2.5  # spacings from which a door can matter to a move
_PLATFORM_REACH = 10.0  # spacings from which a platform that never rests can
_ENTRY_REACH = 2.5  # spacings beside a pad or teleporter from which to try entering it
_ENTRY_HEIGHT = 240.0  # u over or under it
_LONGEST_FALL_MS = 5000  # from a spawn point to its floor


@kernel
def _could_crawl_on(survey: Survey, point: Vec) -> bool:
    """Whether a crouching body would get to `point` from where a step was held up."""
    scene, body = survey.scene, survey.scene.bodies[0]
    left = flat(point + body.deck_offset - body.position)
    if scene.physics.crouch_height == 0.0 or not body.on_ground or length(left) < PRECISE * survey.spacing:
        return False
    was_crouched, body.crouched = body.crouched, True
    fraction = trace_map(scene, body_sweep(scene, body, body.position, body.position + left)).fraction
    body.crouched = was_crouched
    return fraction == 1.0


@kernel
def _try_walks(survey: Survey, node: int) -> None:
    here = survey.nodes[node]
    for direction in range(8):
        point = neighbouring_column(survey, node, direction)
        if step_from(survey, node, point, here.swimming) == StepOutcome.FOOTING:
            may_crawl = _could_crawl_on(survey, point)
            link_step(survey, node, False)
            if may_crawl and try_step(survey, here, point, False, True) == StepOutcome.FOOTING:
                link_step(survey, node, True)
        else:
            here.at_brink = True
            if survey.sender != NOBODY:
                survey.is_walked_into[survey.sender] = 1
        bank = raised(point, survey.scene.physics.height)
        if here.swimming and step_from(survey, node, bank, False) == StepOutcome.FOOTING:
            link_step(survey, node, False)
    for way in range(-1, 2 if here.swimming else -1, 2):
        point = raised(here.position, way * 1.5 * survey.spacing)
        if step_from(survey, node, point, True) == StepOutcome.FOOTING:
            link_step(survey, node, False)


@kernel
def _try_pad(survey: Survey, node: int, via: Vec, rise: float, pace: float, hops: bool) -> None:
    """Try a pad without steering, and then steering each way from the start and from near the top."""
    to_apex_ms = int(1000 * rise / survey.scene.physics.gravity)
    link_leap(survey, plan_for(survey, LinkKind.PAD, node, via, pace, _NO_STEERING_MS, hops), via)
    for direction in range(8):
        toward = via + compass(survey, direction, 8) * FAR
        link_leap(survey, plan_for(survey, LinkKind.PAD, node, via, pace, 0, hops), toward)
        link_leap(survey, plan_for(survey, LinkKind.PAD, node, via, pace, to_apex_ms // 2, hops), toward)


@kernel
def _try_entering(survey: Survey, node: int, trigger: Trigger) -> None:
    """Try a pad or teleporter that a player must drop or jump into."""
    start, low, high = survey.nodes[node].position, trigger.model.low, trigger.model.high
    nearest = highest(low, lowest(start, high))
    gap = nearest - start
    if length(flat(gap)) > _ENTRY_REACH * survey.spacing or abs(gap.z) > _ENTRY_HEIGHT:
        return
    via = with_z((nearest + (low + high) * 0.5) * 0.5, start.z)
    for way in range(3):
        pace, hops = CREEP if way == 1 else 1.0, way == 2
        if trigger.kind == TriggerKind.PAD:
            _try_pad(survey, node, via, trigger.effect.vector.z, pace, hops)
        else:
            link_leap(
                survey, plan_for(survey, LinkKind.TELEPORT, node, via, pace, _NO_STEERING_MS, hops), via
            )


@kernel
def _try_jumps(survey: Survey, node: int, course: Vec) -> None:
    """Where running is not enough, try a long jump after a run-up and a short one from the spot."""
    start, spacing, body = survey.nodes[node].position, survey.spacing, survey.scene.bodies[0]
    ahead = start + course * (2.5 * spacing)
    ran = step_from(survey, node, ahead, False) == StepOutcome.FOOTING
    if ran and length(flat(body.position - body.deck_offset - ahead)) < 0.5 * spacing:
        return
    for again in range(2 if survey.scene.physics.air_jumps > 0 else 1):
        run_up = plan_for(survey, LinkKind.JUMP, node, start + course * (RUN_UP * spacing), 1.0, 0, again > 0)
        link_leap(survey, run_up, start + course * FAR)
        link_leap(survey, run_up, start + course * (5.0 * spacing))
        link_leap(survey, plan_for(survey, LinkKind.JUMP, node, start + course, 1.0, 0, again > 0), ahead)


@kernel
def _try_leaps(survey: Survey, node: int) -> None:
    here = survey.nodes[node]
    measure_surroundings(survey, node, SURROUNDINGS_MS)
    for direction in range(8 if here.at_brink else 0):
        via = neighbouring_column(survey, node, direction)
        outcome = step_from(survey, node, via, here.swimming)
        if outcome == StepOutcome.LAUNCHED:
            _try_pad(survey, node, via, survey.scene.bodies[0].velocity.z, 1.0, False)
        elif outcome == StepOutcome.TELEPORTED:
            link_leap(
                survey, plan_for(survey, LinkKind.TELEPORT, node, via, 1.0, _NO_STEERING_MS, False), via
            )
        elif outcome == StepOutcome.AT_LIFT:
            try_lift(survey, node, lift_over(survey.scene, survey.scene.bodies[0].position), 0)
        elif outcome == StepOutcome.FELL:
            far = via + unit(via - here.position) * FAR
            link_leap(survey, plan_for(survey, LinkKind.DROP, node, via, 1.0, 0, False), far)
            link_leap(survey, plan_for(survey, LinkKind.DROP, node, via, CREEP, 0, False), via)
    for index in range(len(survey.is_walked_into)):
        trigger = survey.scene.arena.triggers[index]
        if trigger.kind in (TriggerKind.PAD, TriggerKind.TELEPORTER) and survey.is_walked_into[index] == 0:
            _try_entering(survey, node, trigger)
        elif trigger.kind == TriggerKind.LADDER:
            try_ladder(survey, node, trigger)
    try_jumps_onto_lifts(survey, node)
    for direction in range(0 if here.swimming else 16):
        _try_jumps(survey, node, compass(survey, direction, 16))


@kernel
def _try_moves(survey: Survey, node: int, leaps: bool) -> None:
    if len(survey.scene.arena.movers) > 0 and is_buried(survey, survey.nodes[node]):
        return
    if leaps:
        _try_leaps(survey, node)
    else:
        _try_walks(survey, node)


@kernel
def _try_at_every_stop(survey: Survey, node: int, leaps: bool) -> None:
    """Try a node's moves with all movers at their first stop, then with each near one at its others."""
    arena, position = survey.scene.arena, survey.nodes[node].position
    stage_movers(survey, NOBODY, 0)
    _try_moves(survey, node, leaps)
    for index in range(len(arena.movers)):
        mover = arena.movers[index]
        reach = survey.spacing * (_PLATFORM_REACH if never_rests(mover) else _DOOR_REACH)
        low, high = position - Vec(reach, reach, reach), position + Vec(reach, reach, reach)
        for stop in range(1, mover.end_stop - mover.first_stop if is_deck(mover) else 0):
            offset = arena.stops[mover.first_stop + stop].offset
            is_there = overlap(low, high, mover.model.low + offset, mover.model.high + offset)
            has_left = overlap(low, high, mover.model.low, mover.model.high)
            if is_there or (has_left and not never_rests(mover)) or survey.nodes[node].mover == index:
                stage_movers(survey, index, stop)
                _try_moves(survey, node, leaps)


@kernel
def _landing_node(survey: Survey, position: Vec, look: Vec) -> int:
    """The node on which a player who appears here comes to rest, or NOWHERE."""
    stage_movers(survey, NOBODY, 0)
    body = begin_trial(survey, position, NOBODY, ZERO, look)
    for _ in range(_LONGEST_FALL_MS // TICK_MS):
        if not trial_tick(survey, STAND, look):
            break
        if has_footing(body) and not body.launched:
            return node_for(survey, body)
    return NOWHERE


@kernel
def start_from_spawns(survey: Survey) -> None:
    """Add the first nodes: those under the spawn points and the seeds."""
    for turn in range(len(survey.spawn_order)):
        index = survey.spawn_order[turn]
        spawn = survey.scene.arena.spawns[index]
        survey.spawn_nodes[index] = _landing_node(survey, spawn.position, spawn.look)
    for index in range(len(survey.seeds)):
        survey.seed_nodes[index] = _landing_node(survey, survey.seeds[index], Vec(1.0, 0.0, 0.0))


@kernel
def explore(survey: Survey, most_nodes: int) -> bool:
    """Try the moves of up to `most_nodes` nodes; true while there are more.

    Walks go first, so that a leap is kept only where walking does not do.
    """
    if survey.node_count == 0:
        start_from_spawns(survey)
    for _ in range(most_nodes):
        if survey.walked < survey.node_count:
            _try_at_every_stop(survey, survey.walked, False)
            survey.walked += 1
        elif survey.leapt < survey.node_count:
            _try_at_every_stop(survey, survey.leapt, True)
            survey.leapt += 1
    return survey.leapt < survey.node_count and not survey.is_full
