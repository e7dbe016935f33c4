"""Finding the graph: flood out from the spawn points, trying every kind of move from every node."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import TURN, cos, sin
from evoarena.compiled.vectors import ZERO, Vec, distance, flat, length, raised, unit
from evoarena.engine.lifts import deck_centre
from evoarena.engine.rulebook import NOBODY, TICK_MS
from evoarena.navigation.graph import NOWHERE, Link, LinkKind
from evoarena.navigation.search import cost_of, offer
from evoarena.navigation.steering import STAND, has_footing
from evoarena.navigation.survey import (
    Survey,
    add_link,
    column_centre,
    is_linked,
    lift_over,
    measure_surroundings,
    node_for,
    spread_costs,
)
from evoarena.navigation.trials import (
    FAILED,
    Outcome,
    Reliability,
    begin_trial,
    prove,
    reliability,
    trial_tick,
    try_leap,
    try_step,
)

_SURROUNDINGS_MS = 2500  # how far to look for a way that makes a new link needless
_LEAP_PRICE_MS = 200  # a leap must save this much over walking
_REST_PRICE_MS = 600
_LIFT_WAIT_MS = 1000
_DAMAGE_PRICE_MS = 100  # for each point lost in a fall
_CREEP = 0.4  # the pace for dropping straight down
_NO_STEERING_MS = 60_000
_FAR = 4096.0  # u
_LONGEST_FALL_MS = 5000


@kernel
def _compass(index: int, count: int) -> Vec:
    return Vec(cos(TURN * index / count), sin(TURN * index / count), 0.0)


@kernel
def _neighbouring_column(survey: Survey, node: int, direction: int) -> Vec:
    """The middle of one of the eight columns around a node's own, at the node's height."""
    middle = column_centre(survey, survey.nodes[node].position)
    return column_centre(survey, middle + _compass(direction, 8) * survey.spacing)


@kernel
def _plan(kind: LinkKind, source: int, via: Vec, pace: float, coast_ms: int, lift: int) -> Link:
    return Link(kind, source, NOWHERE, 0, 0, via, pace, coast_ms, lift, False)


@kernel
def _completed(plan: Link, target: int, cost: int, duration_ms: int, needs_rest: bool) -> Link:
    via, pace = plan.via, plan.pace
    return Link(
        plan.kind, plan.source, target, cost, duration_ms, via, pace, plan.coast_ms, plan.lift, needs_rest
    )


@kernel
def _link_step(survey: Survey, source: int) -> None:
    """Link to where the body now is, if heading straight there works."""
    target = node_for(survey, survey.scene.bodies[0])
    if target in (NOWHERE, source) or is_linked(survey, source, target):
        return
    physics, start, end = survey.scene.physics, survey.nodes[source], survey.nodes[target]
    swims = start.swimming or end.swimming
    plan = _plan(LinkKind.SWIM if swims else LinkKind.WALK, source, end.position, 1.0, 0, NOBODY)
    link = _completed(plan, target, 0, 0, False)
    proof = prove(survey, link, ZERO, ZERO)
    trust = Reliability.LUCK if proof.duration_ms == FAILED else reliability(survey, link)
    if trust != Reliability.LUCK:
        # Swimming is priced at double its time, for the breath and the helplessness.
        speed = physics.swim_speed / 2 if swims else physics.speed
        cost = max(
            int(1000 * distance(start.position, end.position) / speed), proof.duration_ms - 2 * TICK_MS, 1
        )
        needs_rest = trust == Reliability.FROM_REST
        cost += _REST_PRICE_MS if needs_rest else 0
        add_link(survey, _completed(plan, target, cost, proof.duration_ms, needs_rest))


@kernel
def _step(survey: Survey, node: int, point: Vec, swimming: bool) -> Outcome:
    survey.guess.position, survey.guess.swimming = point, swimming
    return try_step(survey, survey.nodes[node], survey.guess)


@kernel
def _try_walks(survey: Survey, node: int) -> None:
    here = survey.nodes[node]
    for direction in range(8):
        point = _neighbouring_column(survey, node, direction)
        if _step(survey, node, point, here.swimming) == Outcome.FOOTING:
            _link_step(survey, node)
        else:
            here.at_brink = True
        bank = raised(point, survey.scene.physics.height)
        if here.swimming and _step(survey, node, bank, False) == Outcome.FOOTING:
            _link_step(survey, node)
    for way in range(-1, 2 if here.swimming else -1, 2):
        if _step(survey, node, raised(here.position, way * 1.5 * survey.spacing), True) == Outcome.FOOTING:
            _link_step(survey, node)


@kernel
def _leap(survey: Survey, plan: Link, toward: Vec) -> bool:
    """Try a leap, and keep it if it can be repeated and saves time. True if it came down safely."""
    flight_ms = try_leap(survey, plan, toward)
    if flight_ms == FAILED:
        return False
    target = node_for(survey, survey.scene.bodies[0])
    if target == NOWHERE or cost_of(survey.search, target) <= flight_ms + _LEAP_PRICE_MS:
        return True
    link = _completed(plan, target, 0, 0, False)
    proof = prove(survey, link, ZERO, ZERO)
    if proof.duration_ms == FAILED or proof.damage >= survey.rules.health.normal // 2:
        return True
    trust = reliability(survey, link)
    needs_rest = trust == Reliability.FROM_REST
    cost = proof.duration_ms + proof.damage * _DAMAGE_PRICE_MS + (_REST_PRICE_MS if needs_rest else 0)
    cost += (
        _LIFT_WAIT_MS if plan.kind == LinkKind.LIFT else _LEAP_PRICE_MS if plan.kind == LinkKind.JUMP else 0
    )
    if trust != Reliability.LUCK and cost + _LEAP_PRICE_MS < cost_of(survey.search, target):
        add_link(survey, _completed(plan, target, cost, proof.duration_ms, needs_rest))
        offer(survey.search, target, cost)
        spread_costs(survey, max(_SURROUNDINGS_MS, cost + _SURROUNDINGS_MS // 2))
    return True


@kernel
def _try_pad(survey: Survey, node: int, via: Vec) -> None:
    """Let the pad do it all; then steer each way, from the start and from near the top."""
    to_apex_ms = int(1000 * survey.scene.bodies[0].velocity.z / survey.scene.physics.gravity)
    _leap(survey, _plan(LinkKind.PAD, node, via, 1.0, _NO_STEERING_MS, NOBODY), via)
    for direction in range(8):
        toward = via + _compass(direction, 8) * _FAR
        _leap(survey, _plan(LinkKind.PAD, node, via, 1.0, 0, NOBODY), toward)
        _leap(survey, _plan(LinkKind.PAD, node, via, 1.0, to_apex_ms // 2, NOBODY), toward)


@kernel
def _try_lift(survey: Survey, node: int) -> None:
    index = lift_over(survey.scene, survey.scene.bodies[0].position)
    lift = survey.scene.arena.lifts[index]
    plan = _plan(LinkKind.LIFT, node, deck_centre(lift), 1.0, 0, index)
    for direction in range(8):
        _leap(survey, plan, raised(plan.via, lift.travel) + _compass(direction, 8) * _FAR)


@kernel
def _try_jumps(survey: Survey, node: int, course: Vec) -> None:
    """Where running is not enough: a long jump after a run-up, and a short one from the spot."""
    start, spacing = survey.nodes[node].position, survey.spacing
    ahead = start + course * (2.5 * spacing)
    ran = _step(survey, node, ahead, False) == Outcome.FOOTING
    if ran and length(flat(survey.scene.bodies[0].position - ahead)) < 0.5 * spacing:
        return
    run_up = _plan(LinkKind.JUMP, node, start + course * (1.5 * spacing), 1.0, 0, NOBODY)
    _leap(survey, run_up, start + course * _FAR)
    _leap(survey, run_up, start + course * (5.0 * spacing))
    _leap(survey, _plan(LinkKind.JUMP, node, start + course, 1.0, 0, NOBODY), ahead)


@kernel
def _try_leaps(survey: Survey, node: int) -> None:
    here = survey.nodes[node]
    measure_surroundings(survey, node, _SURROUNDINGS_MS)
    for direction in range(8 if here.at_brink else 0):
        via = _neighbouring_column(survey, node, direction)
        outcome = _step(survey, node, via, here.swimming)
        if outcome == Outcome.LAUNCHED:
            _try_pad(survey, node, via)
        elif outcome == Outcome.TELEPORTED:
            _leap(survey, _plan(LinkKind.TELEPORT, node, via, 1.0, _NO_STEERING_MS, NOBODY), via)
        elif outcome == Outcome.AT_LIFT:
            _try_lift(survey, node)
        elif outcome == Outcome.FELL:
            _leap(
                survey,
                _plan(LinkKind.DROP, node, via, 1.0, 0, NOBODY),
                via + unit(via - here.position) * _FAR,
            )
            _leap(survey, _plan(LinkKind.DROP, node, via, _CREEP, 0, NOBODY), via)
    for direction in range(0 if here.swimming else 16):
        _try_jumps(survey, node, _compass(direction, 16))


@kernel
def _drop_in(survey: Survey, spawn: int) -> int:
    """The node on which a player who spawns here comes to rest, or NOWHERE."""
    spot = survey.scene.arena.spawns[spawn]
    body = begin_trial(survey, spot.position, ZERO, spot.look)
    for _ in range(_LONGEST_FALL_MS // TICK_MS):
        if not trial_tick(survey.scene, STAND, spot.look):
            break
        if has_footing(body) and not body.launched:
            return node_for(survey, body)
    return NOWHERE


@kernel
def explore(survey: Survey, effort: int) -> bool:
    """Try the moves of up to `effort` nodes; true while there are more.

    Walks go first, so that a leap is kept only where walking does not do.
    """
    for spawn in range(len(survey.spawn_nodes) if survey.node_count == 0 else 0):
        survey.spawn_nodes[spawn] = _drop_in(survey, spawn)
    for _ in range(effort):
        if survey.walked < survey.node_count:
            _try_walks(survey, survey.walked)
            survey.walked += 1
        elif survey.leapt < survey.node_count:
            _try_leaps(survey, survey.leapt)
            survey.leapt += 1
    return survey.leapt < survey.node_count and not survey.is_full
