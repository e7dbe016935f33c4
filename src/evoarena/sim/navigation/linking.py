"""Making a link of a move: planning it, proving it, and pricing it."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import TURN, cos, sin
from evoarena.compiled.vectors import (
    ZERO,
    Vec,
    distance,
)
from evoarena.sim.engine.movers import view_mover
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS
from evoarena.sim.navigation.graph import NOWHERE, Link, LinkKind, completed
from evoarena.sim.navigation.search import cost_of, offer
from evoarena.sim.navigation.survey import (
    Survey,
    add_link,
    column_centre,
    is_linked,
    node_for,
    spread_costs,
)
from evoarena.sim.navigation.trials import (
    FAILED,
    Proof,
    Reliability,
    StepOutcome,
    prove,
    reliability,
    try_leap,
    try_step,
)

SURROUNDINGS_MS = 2500  # how far to look for a way that makes a new link needless
_LEAP_PRICE_MS = 200  # a leap must save this much over walking
_REST_PRICE_MS = 600  # for coming to a standstill first
_LIFT_WAIT_MS = 1000  # the usual wait for a lift
_DAMAGE_PRICE_MS = 100  # for each point lost in a fall
CREEP = 0.4  # the pace for dropping straight down
FAR = 4096.0  # u to a point that only gives a direction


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
        kind, source, NOWHERE, 0, 0, via, pace, coast_ms,
        mover, stop, NOWHERE, False, False, jumps_again, 0, 0,
    )  # fmt: skip


@kernel
def _with_conditions(plan: Link, mover: int, stop: int, crouches: bool) -> Link:
    return Link(
        plan.kind, plan.source, NOWHERE, 0, 0, plan.via, plan.pace, plan.coast_ms,
        mover, stop, NOWHERE, False, crouches, plan.jumps_again, plan.jump_on, plan.jump_off,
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
def link_step(survey: Survey, source: int, crouches: bool) -> None:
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
def step_from(survey: Survey, node: int, point: Vec, swimming: bool) -> StepOutcome:
    return try_step(survey, survey.nodes[node], point, swimming, False)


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
def link_leap(survey: Survey, plan: Link, toward: Vec) -> None:
    """Try a leap, and keep it if it can be repeated and saves time."""
    flight_ms = try_leap(survey, plan, toward)
    target = NOWHERE if flight_ms == FAILED else node_for(survey, survey.scene.bodies[0])
    if target == NOWHERE or cost_of(survey.search, target) <= flight_ms + _LEAP_PRICE_MS:
        return
    link = priced_leap(survey, plan, target)
    if link.duration_ms != FAILED and link.cost + _LEAP_PRICE_MS < cost_of(survey.search, target):
        add_link(survey, link)
        offer(survey.search, target, link.cost)
        spread_costs(survey, max(SURROUNDINGS_MS, link.cost + SURROUNDINGS_MS // 2))
