"""Taking an item in flight.

The leap that passes through it ends at a twin of its landing node, which no other link enters. So a route
to that twin is a route through the item, and nothing else need know.
"""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, flat, length, unit
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.navigation.graph import MAX_LINKS_PER_NODE, NOWHERE, Link, LinkKind, completed
from evoarena.sim.navigation.linking import FAR, compass, plan_for, priced_leap
from evoarena.sim.navigation.survey import RUN_UP, Survey, add_link, add_node, known_node
from evoarena.sim.navigation.trials import FAILED, stage_movers, try_leap

_JUMP_REACH = 260.0  # u from the item, within which jumps are tried
_PAD_REACH = 2000.0  # u from the item, measured level, within which pads are tried


@kernel
def _consider(survey: Survey, plan: Link, target: int) -> None:
    if target != NOWHERE and not survey.nodes[target].stranded and survey.nodes[target].mover == NOBODY:
        link = priced_leap(survey, plan, target)
        if link.duration_ms != FAILED and (survey.best.target == NOWHERE or link.cost < survey.best.cost):
            survey.best = link


@kernel
def _try(survey: Survey, plan: Link, toward: Vec) -> None:
    if try_leap(survey, plan, toward) != FAILED and survey.has_touched:
        _consider(survey, plan, known_node(survey, survey.scene.bodies[0]))


@kernel
def _try_jumps(survey: Survey, node: int, item: Vec) -> None:
    start = survey.nodes[node].position
    course = unit(flat(item - start) + Vec(1e-3, 0.0, 0.0))
    for again in range(2 if survey.scene.physics.air_jumps > 0 else 1):
        for run_up in range(2):
            via = start + course * (RUN_UP * survey.spacing if run_up else 1.0)
            plan = plan_for(survey, LinkKind.JUMP, node, via, 1.0, 0, again > 0)
            _try(survey, plan, Vec(item.x, item.y, start.z))
            _try(survey, plan, start + course * FAR)


@kernel
def _try_links(survey: Survey, node: int, item: Vec, is_near: bool) -> None:
    """Each leap as it is, and from a pad also with other steering."""
    has_steered = False
    for index in range(survey.nodes[node].first_link, survey.nodes[node].end_link):
        link = survey.links[index]
        is_pad = link.kind == LinkKind.PAD
        if link.stop == NOBODY and (is_pad or (is_near and link.kind > LinkKind.SWIM)):
            _consider(survey, link, link.target)
            for direction in range(9 if is_pad and not has_steered else 0):
                aside = compass(survey, direction, 8) * (4 * survey.spacing)
                toward = item if direction == 8 else item + aside
                _try(survey, plan_for(survey, LinkKind.PAD, node, link.via, 1.0, 0, False), toward)
            has_steered = has_steered or is_pad


@kernel
def link_through_item(survey: Survey, item: int) -> int:
    """The twin through which to take an item, or NOWHERE. It needs the nodes marked as stranded or not."""
    position, count = survey.scene.arena.items[item].position, survey.node_count
    stage_movers(survey, NOBODY, 0)
    survey.wanted_item, survey.best = item, plan_for(survey, LinkKind.WALK, 0, position, 1.0, 0, False)
    for index in range(count):
        node = survey.nodes[index]
        gap = length(flat(position - node.position))
        has_room = node.end_link - node.first_link < MAX_LINKS_PER_NODE
        if gap < _PAD_REACH and has_room and not (node.stranded or node.is_twin or node.mover != NOBODY):
            _try_links(survey, index, position, gap < _JUMP_REACH)
            if gap < _JUMP_REACH and not node.swimming and abs(position.z - node.position.z) < _JUMP_REACH:
                _try_jumps(survey, index, position)
    survey.wanted_item, best = NOBODY, survey.best
    if best.target == NOWHERE:
        return NOWHERE
    landing = survey.nodes[best.target]
    twin = add_node(survey, landing.position, landing.swimming, NOBODY)
    if twin != NOWHERE:
        survey.nodes[twin].is_twin = True
        add_link(survey, completed(best, twin, best.cost, best.duration_ms, best.needs_rest))
        onward = plan_for(survey, LinkKind.WALK, twin, landing.position, 1.0, 0, False)
        add_link(survey, completed(onward, best.target, 1, 0, False))
    return twin
