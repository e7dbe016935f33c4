"""Finding the graph: flood out from the spawn points, trying every kind of move from every node."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import TURN, cos, sin
from evoarena.compiled.vectors import (
    ZERO,
    Vec,
    distance,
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
from evoarena.sim.engine.movers import deck_centre, never_rests, view_mover
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS
from evoarena.sim.navigation.graph import NOWHERE, Link, LinkKind, completed
from evoarena.sim.navigation.search import cost_of, offer
from evoarena.sim.navigation.steering import PRECISE, STAND, has_footing
from evoarena.sim.navigation.survey import (
    RUN_UP,
    Survey,
    add_link,
    column_centre,
    is_linked,
    lift_over,
    measure_surroundings,
    node_for,
    spread_costs,
)
from evoarena.sim.navigation.trials import (
    FAILED,
    Proof,
    Reliability,
    StepOutcome,
    begin_trial,
    is_buried,
    prove,
    reliability,
    stage_movers,
    trial_tick,
    try_leap,
    try_step,
)

_SURROUNDINGS_MS = 2500  # how far to look for a way that makes a new link needless
_LEAP_PRICE_MS = 200  # a leap must save this much over walking
_REST_PRICE_MS = 600  # for coming to a standstill first
_LIFT_WAIT_MS = 1000  # the usual wait for a lift
_DAMAGE_PRICE_MS = 100  # for each point lost in a fall
_CREEP = 0.4  # the pace for dropping straight down
_NO_STEERING_MS = 60_000  # longer than any flight
FAR = 4096.0  # u to a point that only gives a direction
_DOOR_REACH = 2.5  # spacings from which a door can matter to a move
_PLATFORM_REACH = 10.0  # spacings from which a platform that never rests can
_ENTRY_REACH = 2.5  # spacings beside a pad or teleporter from which to try entering it
_ENTRY_HEIGHT = 240.0  # u over or under it
_LONGEST_FALL_MS = 5000  # from a spawn point to its floor


@kernel
def compass(survey: Survey, index: int, count: int) -> Vec:
    """One of `count` level directions, in the survey's order."""
    angle = TURN * (survey.first_bearing + (-index if survey.is_left_handed else index) / count)
    return Vec(cos(angle), sin(angle), 0.0)


@kernel
def neighbouring_column(survey: Survey, node: int, direction: int) -> Vec:
    """The middle of one of the eight columns around a node's own, at the node's height."""
    middle = column_centre(survey, survey.nodes[node].position)
    return column_centre(survey, middle + compass(survey, direction, 8) * survey.spacing)


@kernel
def plan_for(
    survey: Survey, kind: LinkKind, source: int, via: Vec, pace: float, coast_ms: int, jumps_again: bool
) -> Link:
    """A link that has no target or cost yet, with the movers as they are staged."""
    mover, stop = survey.mover, NOBODY if survey.mover == NOBODY else survey.stop
    return Link(
        kind, source, NOWHERE, 0, 0, via, pace, coast_ms, mover, stop, NOWHERE, False, False, jumps_again
    )


@kernel
def _with_conditions(plan: Link, mover: int, stop: int, crouches: bool) -> Link:
    return Link(
        plan.kind, plan.source, NOWHERE, 0, 0, plan.via, plan.pace, plan.coast_ms,
        mover, stop, NOWHERE, False, crouches, plan.jumps_again,
    )  # fmt: skip


@kernel
def _with_deck_wait(survey: Survey, plan: Link, target: int) -> Link:
    """The plan, waiting for a deck if it leads onto or off one. A link along a deck need not wait."""
    here, there = survey.nodes[plan.source].mover, survey.nodes[target].mover
    if here == there or plan.mover != NOBODY:
        return plan
    return _with_conditions(plan, here if there == NOBODY else there, 0, plan.crouches)


@kernel
def _waits_for_one_at_most(survey: Survey, link: Link) -> bool:
    movers = survey.scene.arena.movers
    here, there = survey.nodes[link.source].mover, survey.nodes[link.target].mover
    awaited = NOBODY if link.stop == NOBODY else movers[link.mover].leader
    return here == there or (
        (here == NOBODY or movers[here].leader == awaited)
        and (there == NOBODY or movers[there].leader == awaited)
    )


@kernel
def _waiting_ms(survey: Survey, link: Link) -> int:
    return 0 if link.stop == NOBODY else survey.scene.arena.movers[link.mover].period_ms // 2


@kernel
def _link_step(survey: Survey, source: int, crouches: bool) -> None:
    """Link to where the body now is, if heading straight there works."""
    reached = survey.scene.bodies[0].position
    target = node_for(survey, survey.scene.bodies[0])
    if target in (NOWHERE, source) or is_linked(survey, source, target):
        return
    physics, start, end = survey.scene.physics, survey.nodes[source], survey.nodes[target]
    swims, same_deck = start.swimming or end.swimming, start.mover == end.mover
    shift = ZERO if same_deck else view_mover(survey.scene, start.mover, survey.scene.bodies[0]).offset
    via = end.position if same_deck else reached - shift
    plan = plan_for(survey, LinkKind.SWIM if swims else LinkKind.WALK, source, via, 1.0, 0, False)
    plan = _with_deck_wait(survey, _with_conditions(plan, plan.mover, plan.stop, crouches), target)
    link = completed(plan, target, 0, 0, False)
    proof = prove(survey, link, ZERO, ZERO) if _waits_for_one_at_most(survey, link) else Proof(FAILED, 0)
    grade = Reliability.LUCK if proof.duration_ms == FAILED else reliability(survey, link)
    if grade != Reliability.LUCK:
        # Swimming is priced at double its time, for the breath and the helplessness.
        speed = physics.swim_speed / 2 if swims else physics.speed
        way = distance(start.position, end.position) if same_deck else 0.0
        cost = max(int(1000 * way / speed), proof.duration_ms - 2 * TICK_MS, 1) + _waiting_ms(survey, link)
        needs_rest = grade == Reliability.FROM_REST
        cost += _REST_PRICE_MS if needs_rest else 0
        add_link(survey, completed(plan, target, cost, proof.duration_ms, needs_rest))


@kernel
def _step(survey: Survey, node: int, point: Vec, swimming: bool) -> StepOutcome:
    return try_step(survey, survey.nodes[node], point, swimming, False)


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
        if _step(survey, node, point, here.swimming) == StepOutcome.FOOTING:
            may_crawl = _could_crawl_on(survey, point)
            _link_step(survey, node, False)
            if may_crawl and try_step(survey, here, point, False, True) == StepOutcome.FOOTING:
                _link_step(survey, node, True)
        else:
            here.at_brink = True
            if survey.sender != NOBODY:
                survey.is_walked_into[survey.sender] = 1
        bank = raised(point, survey.scene.physics.height)
        if here.swimming and _step(survey, node, bank, False) == StepOutcome.FOOTING:
            _link_step(survey, node, False)
    for way in range(-1, 2 if here.swimming else -1, 2):
        point = raised(here.position, way * 1.5 * survey.spacing)
        if _step(survey, node, point, True) == StepOutcome.FOOTING:
            _link_step(survey, node, False)


@kernel
def priced_leap(survey: Survey, plan: Link, target: int) -> Link:
    """A leap as a link with its cost. Its duration is FAILED if it is luck, or costs half the health."""
    link = completed(_with_deck_wait(survey, plan, target), target, 0, FAILED, False)
    proof = prove(survey, link, ZERO, ZERO) if _waits_for_one_at_most(survey, link) else Proof(FAILED, 0)
    if proof.duration_ms == FAILED or proof.damage >= survey.rules.health.normal // 2:
        return link
    grade = reliability(survey, link)
    needs_rest = grade == Reliability.FROM_REST
    cost = proof.duration_ms + proof.damage * _DAMAGE_PRICE_MS + (_REST_PRICE_MS if needs_rest else 0)
    cost += _LIFT_WAIT_MS if plan.kind == LinkKind.LIFT else 0
    cost += _LEAP_PRICE_MS if plan.kind == LinkKind.JUMP else 0
    cost += _waiting_ms(survey, link)
    return link if grade == Reliability.LUCK else completed(link, target, cost, proof.duration_ms, needs_rest)


@kernel
def _leap(survey: Survey, plan: Link, toward: Vec) -> None:
    """Try a leap, and keep it if it can be repeated and saves time."""
    flight_ms = try_leap(survey, plan, toward)
    target = NOWHERE if flight_ms == FAILED else node_for(survey, survey.scene.bodies[0])
    if target == NOWHERE or cost_of(survey.search, target) <= flight_ms + _LEAP_PRICE_MS:
        return
    link = priced_leap(survey, plan, target)
    if link.duration_ms != FAILED and link.cost + _LEAP_PRICE_MS < cost_of(survey.search, target):
        add_link(survey, link)
        offer(survey.search, target, link.cost)
        spread_costs(survey, max(_SURROUNDINGS_MS, link.cost + _SURROUNDINGS_MS // 2))


@kernel
def _try_pad(survey: Survey, node: int, via: Vec, rise: float, pace: float, hops: bool) -> None:
    """Try a pad without steering, and then steering each way from the start and from near the top."""
    to_apex_ms = int(1000 * rise / survey.scene.physics.gravity)
    _leap(survey, plan_for(survey, LinkKind.PAD, node, via, pace, _NO_STEERING_MS, hops), via)
    for direction in range(8):
        toward = via + compass(survey, direction, 8) * FAR
        _leap(survey, plan_for(survey, LinkKind.PAD, node, via, pace, 0, hops), toward)
        _leap(survey, plan_for(survey, LinkKind.PAD, node, via, pace, to_apex_ms // 2, hops), toward)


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
        pace, hops = _CREEP if way == 1 else 1.0, way == 2
        if trigger.kind == TriggerKind.PAD:
            _try_pad(survey, node, via, trigger.effect.vector.z, pace, hops)
        else:
            _leap(survey, plan_for(survey, LinkKind.TELEPORT, node, via, pace, _NO_STEERING_MS, hops), via)


@kernel
def _try_lift(survey: Survey, node: int) -> None:
    index = lift_over(survey.scene, survey.scene.bodies[0].position)
    lift = survey.scene.arena.movers[index]
    plan = plan_for(survey, LinkKind.LIFT, node, deck_centre(lift), 1.0, 0, False)
    plan = _with_conditions(plan, index, NOBODY, False)
    for direction in range(8 if survey.mover == NOBODY else 0):
        _leap(survey, plan, plan.via + lift.travel + compass(survey, direction, 8) * FAR)


@kernel
def _try_jumps(survey: Survey, node: int, course: Vec) -> None:
    """Where running is not enough, try a long jump after a run-up and a short one from the spot."""
    start, spacing, body = survey.nodes[node].position, survey.spacing, survey.scene.bodies[0]
    ahead = start + course * (2.5 * spacing)
    ran = _step(survey, node, ahead, False) == StepOutcome.FOOTING
    if ran and length(flat(body.position - body.deck_offset - ahead)) < 0.5 * spacing:
        return
    for again in range(2 if survey.scene.physics.air_jumps > 0 else 1):
        run_up = plan_for(survey, LinkKind.JUMP, node, start + course * (RUN_UP * spacing), 1.0, 0, again > 0)
        _leap(survey, run_up, start + course * FAR)
        _leap(survey, run_up, start + course * (5.0 * spacing))
        _leap(survey, plan_for(survey, LinkKind.JUMP, node, start + course, 1.0, 0, again > 0), ahead)


@kernel
def _try_leaps(survey: Survey, node: int) -> None:
    here = survey.nodes[node]
    measure_surroundings(survey, node, _SURROUNDINGS_MS)
    for direction in range(8 if here.at_brink else 0):
        via = neighbouring_column(survey, node, direction)
        outcome = _step(survey, node, via, here.swimming)
        if outcome == StepOutcome.LAUNCHED:
            _try_pad(survey, node, via, survey.scene.bodies[0].velocity.z, 1.0, False)
        elif outcome == StepOutcome.TELEPORTED:
            _leap(survey, plan_for(survey, LinkKind.TELEPORT, node, via, 1.0, _NO_STEERING_MS, False), via)
        elif outcome == StepOutcome.AT_LIFT:
            _try_lift(survey, node)
        elif outcome == StepOutcome.FELL:
            far = via + unit(via - here.position) * FAR
            _leap(survey, plan_for(survey, LinkKind.DROP, node, via, 1.0, 0, False), far)
            _leap(survey, plan_for(survey, LinkKind.DROP, node, via, _CREEP, 0, False), via)
    for index in range(len(survey.is_walked_into)):
        trigger = survey.scene.arena.triggers[index]
        if trigger.kind in (TriggerKind.PAD, TriggerKind.TELEPORTER) and survey.is_walked_into[index] == 0:
            _try_entering(survey, node, trigger)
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
