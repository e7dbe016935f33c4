"""Following the graph in play, link by link, and getting back onto it after a knock."""

from evoarena.compiled.kernels import SHORTCUTS, kernel
from evoarena.compiled.records import Array, Record, Value
from evoarena.compiled.rng import Rng, either_way
from evoarena.compiled.vectors import ZERO, Vec, distance, dot, flat, left_of, unit
from evoarena.sim.engine.body import SWIMMING, UNSEEN_MOVER, Body, MoverView
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS, Physics
from evoarena.sim.navigation.graph import NOWHERE, Graph, Link, LinkKind, Work, is_plain, locate
from evoarena.sim.navigation.routes import Routes, next_link
from evoarena.sim.navigation.steering import (
    ARRIVAL,
    PRECISE,
    STAND,
    Crossing,
    CrossingPhase,
    Spot,
    Wish,
    begin_crossing,
    has_footing,
    has_missed_lift,
    head_for,
    is_at,
    is_open,
    spot_of,
    steer,
    stop_at,
    way_to_face,
)
from evoarena.sim.navigation.switches import SwitchTask, begin_work, must_go_to_switch, work

_STRAYED = 2.6  # spacings from the end of a walk
_RUN_OUT = 4.0  # spacings from the end of a leap, within which a bot runs the rest
_ON_LINK = 0.8  # spacings from an end of a walk
_OFF_GRAPH = 1.3  # spacings from the nearest node
_SLACK_MS = 300  # allowed for any link, beyond twice its proven time
_SETTLING_MS = 1000  # allowed besides, for coming to rest first
_LIFT_WAIT_MS = 6000  # allowed besides, for a lift to come
_CARE_MS = 1000  # for how long a failure makes a bot pass through every node exactly
_HOP_MS = 250  # of a detour round something in the way
_PASSING_MS = 400  # of a detour round a player
_SCRAMBLE_MS = 800  # of a detour out of a trap or a shaft
_ROUGHLY = 0.3  # the least cosine between a heading and a link that will do for it
_SQUARELY = 0.7  # the same, for floor on which to pass a player
_BRINK_PENALTY = 0.6  # off that cosine, for a link that ends at a brink
_LONGEST_WAIT_MS = 30_000  # for a mover
_TWIN_MS = 150  # for which a bot stays at a twin: long enough for its brain to notice
_SPRINT_LINKS = 4  # plain ones that must lie ahead


class Course(Value):
    """Where to travel: to a node, or else in a direction, or else nowhere."""

    goal: int
    heading: Vec


HALT = Course(NOWHERE, ZERO)


class Follower(Record):
    """How far one bot has got along the graph, and what it is doing to recover."""

    node: int  # where the present link began; NOWHERE when the bot must find itself again
    link: int
    goal: int  # for which the link was chosen
    failed_link: int  # the last that went wrong; it is taken from a standstill, as it was proven
    crossing: Crossing
    deadline: int
    began_at: int  # the present link, or the stay at its end
    switch_task: SwitchTask
    careful_until: int
    detour: Vec  # a direction to hold for a moment, off the graph
    detour_until: int
    hops: bool
    facing: Vec  # the way to look while travelling, or zero
    is_blocked: bool  # no link leads along the course


@kernel
def _lose_track(follower: Follower) -> None:
    follower.node = follower.link = NOWHERE


@kernel
def start_afresh(follower: Follower, time: int) -> None:
    _lose_track(follower)
    follower.failed_link, follower.deadline = NOWHERE, time + _CARE_MS
    follower.switch_task.switch, follower.switch_task.works_until = NOWHERE, 0


@kernel
def _view(movers: Array[MoverView], index: int) -> MoverView:
    return UNSEEN_MOVER if index == NOBODY else movers[index]


@kernel
def _spot(graph: Graph, movers: Array[MoverView], node: int) -> Spot:
    return spot_of(graph.nodes[node], _view(movers, graph.nodes[node].mover))


@kernel
def node_under(graph: Graph, body: Body, follower: Follower) -> int:
    """The node that stands for a bot's place. On a walk, that is the nearer end of the link."""
    soles = body.position - body.deck_offset
    if follower.link != NOWHERE and graph.links[follower.link].kind == LinkKind.WALK:
        source, target = graph.links[follower.link].source, graph.links[follower.link].target
        behind, ahead = graph.nodes[source].position - soles, graph.nodes[target].position - soles
        from_source, to_target = dot(behind, behind), dot(ahead, ahead)
        node = source if from_source < to_target else target
        if min(from_source, to_target) < (_ON_LINK * graph.spacing) ** 2 and not graph.nodes[node].is_twin:
            return node
    is_at_twin = follower.link == NOWHERE and follower.node != NOWHERE and graph.nodes[follower.node].is_twin
    return follower.node if is_at_twin else locate(graph, soles)


@kernel
def _is_committed(follower: Follower, link: Link) -> bool:
    return link.kind > LinkKind.SWIM and follower.crossing.phase >= CrossingPhase.RIDING


@kernel
def _fail(follower: Follower, rng: Rng, time: int) -> None:
    """Give up a link, and go carefully. After a second failure something is in the way, so hop aside."""
    if time < follower.careful_until:
        follower.detour = unit(Vec(either_way(rng), either_way(rng), 0.0))
        follower.detour_until, follower.hops = time + _HOP_MS, True
    follower.careful_until, follower.deadline = time + _CARE_MS, time + _CARE_MS - _SLACK_MS
    follower.failed_link = follower.failed_link if follower.link == NOWHERE else follower.link
    _lose_track(follower)


@kernel
def _note_progress(
    graph: Graph, physics: Physics, body: Body, follower: Follower, movers: Array[MoverView], radius: float
) -> None:
    link = graph.links[follower.link]
    target = _spot(graph, movers, link.target)
    if link.stop != NOBODY and follower.crossing.phase == CrossingPhase.SETTLING:  # waiting for a mover
        if not is_at(physics, body, _spot(graph, movers, link.source), _STRAYED * graph.spacing):
            _lose_track(follower)
    elif link.kind <= LinkKind.SWIM:
        if is_at(physics, body, target, radius):
            follower.node, follower.link = link.target, NOWHERE
        elif distance(body.position, target.position) > _STRAYED * graph.spacing + physics.step_height:
            _lose_track(follower)
    elif follower.crossing.phase == CrossingPhase.LEAVING:
        is_on_lift = link.kind == LinkKind.LIFT and movers[link.mover].is_underfoot
        has_landed = has_footing(body) and not body.launched and not is_on_lift
        if has_landed and is_at(physics, body, target, radius):
            follower.node, follower.link = link.target, NOWHERE
        elif has_landed and not is_at(physics, body, target, _RUN_OUT * graph.spacing):
            follower.failed_link = follower.link
            _lose_track(follower)
    elif follower.crossing.phase == CrossingPhase.SETTLING and not has_footing(body):
        _lose_track(follower)
    elif has_missed_lift(body, link, follower.crossing, _view(movers, link.mover)):
        follower.failed_link = follower.link
        _lose_track(follower)


@kernel
def _alignment(graph: Graph, body: Body, link: Link, heading: Vec) -> float:
    if not is_plain(link):
        return -1.0
    target = graph.nodes[link.target]
    alignment = dot(unit(flat(target.position + body.deck_offset - body.position)), heading)
    return -1.0 if target.stranded else alignment - (_BRINK_PENALTY if target.at_brink else 0.0)


@kernel
def _link_along(graph: Graph, body: Body, node: int, heading: Vec, least_alignment: float) -> int:
    best, best_alignment = NOWHERE, least_alignment
    for index in range(graph.nodes[node].first_link, graph.nodes[node].end_link):
        alignment = _alignment(graph, body, graph.links[index], heading)
        if alignment > best_alignment:
            best, best_alignment = index, alignment
    return best


@kernel
def _choose_link(routes: Routes, body: Body, node: int, course: Course) -> int:
    if course.goal != NOWHERE:
        return next_link(routes, node, course.goal)
    return _link_along(routes.graph, body, node, course.heading, _ROUGHLY)


@kernel
def _pass_player(graph: Graph, body: Body, follower: Follower, time: int) -> None:
    """Slip round someone in the way: on the graph's usual side if there is floor there, else on the other."""
    link = graph.links[follower.link]
    ahead = unit(flat(graph.nodes[link.target].position - body.position))
    for choice in range(-1, 2 if link.kind == LinkKind.WALK else -1, 2):
        side = -choice if graph.is_left_handed else choice
        if _link_along(graph, body, link.source, left_of(ahead) * side, _SQUARELY) != NOWHERE:
            follower.detour, follower.hops = unit(ahead + left_of(ahead) * side), False
            follower.detour_until, follower.deadline = time + _PASSING_MS, time + _CARE_MS
            _lose_track(follower)
            return


@kernel
def _reconsider(
    routes: Routes, body: Body, movers: Array[MoverView], follower: Follower, course: Course
) -> None:
    """Give up a link that no longer serves, and go on from its nearer end."""
    graph = routes.graph
    link = graph.links[follower.link]
    if course.goal != NOWHERE:
        is_same_goal = SHORTCUTS and course.goal == follower.goal
        serves = is_same_goal or next_link(routes, link.source, course.goal) == follower.link
    else:
        serves = _alignment(graph, body, link, course.heading) > 0.0
    if not serves and not _is_committed(follower, link):
        to_source = distance(body.position, _spot(graph, movers, link.source).position)
        is_past_half = distance(body.position, _spot(graph, movers, link.target).position) < to_source
        is_past_half = is_past_half and not graph.nodes[link.target].is_twin
        follower.node, follower.link = link.target if is_past_half else link.source, NOWHERE


@kernel
def _begin(graph: Graph, follower: Follower, index: int, time: int) -> None:
    link = graph.links[index]
    from_rest = link.needs_rest or index == follower.failed_link
    follower.link, follower.began_at = index, time
    begin_crossing(follower.crossing, link, from_rest)
    waiting = _LIFT_WAIT_MS if link.kind == LinkKind.LIFT else _SETTLING_MS if from_rest else 0
    follower.deadline = time + 2 * link.duration_ms + _SLACK_MS + waiting


@kernel
def _is_lost(graph: Graph, body: Body, movers: Array[MoverView], follower: Follower) -> bool:
    node = follower.node
    return node == NOWHERE or distance(body.position, _spot(graph, movers, node).position) > graph.spacing


@kernel
def _is_beneath(graph: Graph, physics: Physics, body: Body, movers: Array[MoverView], node: int) -> bool:
    """Whether the body is in the shaft of a platform that has risen with the node."""
    is_overhead = _spot(graph, movers, node).position.z > body.position.z + physics.height
    return graph.nodes[node].mover != NOBODY and body.on_ground and is_overhead


@kernel
def _return_to_graph(physics: Physics, body: Body, follower: Follower, spot: Spot) -> Wish:
    follower.node, follower.facing = NOWHERE, unit(flat(spot.position - body.position))
    is_too_high = spot.position.z - body.position.z > physics.step_height
    must_jump = body.on_ground and is_too_high and not body.jump_held
    return Wish(head_for(physics, body, spot, False).direction, must_jump, False)


@kernel
def _stay(
    graph: Graph, physics: Physics, body: Body, follower: Follower, spot: Spot, goal: int, time: int
) -> Wish:
    """The wish of a bot that is at its goal, or has no way on."""
    node, arrived = graph.nodes[follower.node], follower.node == goal
    follower.is_blocked, follower.deadline = not arrived, time + _CARE_MS
    if arrived and follower.switch_task.switch != NOWHERE:
        begin_work(follower.switch_task, graph.switches[follower.switch_task.switch], time)
    elif follower.switch_task.switch != NOWHERE:
        follower.switch_task.switch = NOWHERE
    if node.is_twin and time > follower.began_at + _TWIN_MS:
        _lose_track(follower)
    if body.water_level >= SWIMMING:
        return head_for(physics, body, spot, False) if arrived else Wish(Vec(0.0, 0.0, 1.0), False, False)
    return Wish(stop_at(physics, body, spot.position), False, False) if arrived or node.at_brink else STAND


@kernel
def is_shooting_switch(graph: Graph, follower: Follower) -> bool:
    task = follower.switch_task
    return task.works_until > 0 and graph.switches[task.switch].work == Work.SHOOT


@kernel
def _work(graph: Graph, physics: Physics, body: Body, follower: Follower, time: int) -> Wish:
    switch = graph.switches[follower.switch_task.switch]
    follower.deadline, follower.facing = time + _CARE_MS, unit(flat(switch.point - body.position))
    _lose_track(follower)
    spot = graph.nodes[switch.node].position + body.deck_offset
    return work(follower.switch_task, switch, body, stop_at(physics, body, spot), time)


@kernel
def _wait_for_mover(follower: Follower, link: Link, mover: MoverView, rng: Rng, time: int) -> None:
    may_be_in_its_way = link.stop == 0 and mover.is_hindered and not mover.is_underfoot
    if may_be_in_its_way and time > follower.began_at + _CARE_MS:
        _scramble(follower, rng, time)
    elif must_go_to_switch(follower.switch_task, link, mover, time):
        follower.switch_task.switch, follower.node, follower.link = link.switch, link.source, NOWHERE
    elif time < follower.began_at + _LONGEST_WAIT_MS and (link.switch != NOWHERE or not mover.is_idle):
        follower.deadline += TICK_MS


@kernel
def _may_sprint(routes: Routes, index: int, goal: int) -> bool:
    """Whether the next links are plain and clear of brinks. Links are proven only at the usual speed."""
    graph = routes.graph
    for _ in range(_SPRINT_LINKS):
        if index == NOWHERE:
            return False
        link = graph.links[index]
        if not is_plain(link) or graph.nodes[link.target].at_brink:
            return False
        index = next_link(routes, link.target, goal)
    return True


@kernel
def _cross(
    routes: Routes,
    physics: Physics,
    body: Body,
    movers: Array[MoverView],
    follower: Follower,
    goal: int,
    rng: Rng,
    time: int,
) -> Wish:
    graph, link = routes.graph, routes.graph.links[follower.link]
    source, target = _spot(graph, movers, link.source), _spot(graph, movers, link.target)
    follower.facing = way_to_face(body, link, source, target, follower.crossing)
    wish = steer(physics, body, link, source, target, follower.crossing, _view(movers, link.mover))
    may_hurry = physics.sprint_speed > 0.0 and goal != NOWHERE and time >= follower.careful_until
    sprints = may_hurry and _may_sprint(routes, follower.link, goal)
    if follower.crossing.phase == CrossingPhase.SETTLING and not is_open(link, _view(movers, link.mover)):
        _wait_for_mover(follower, link, movers[link.mover], rng, time)
    return Wish(wish.direction, wish.jump, sprints)


@kernel
def _within_reach(routes: Routes, node: int, course: Course) -> Course:
    """The course, with a goal that is in a trap or cut off moved to the nearest node that is neither."""
    nodes = routes.graph.nodes
    if course.goal in (NOWHERE, node) or node == NOWHERE or not nodes[course.goal].stranded:
        return course
    is_safe = nodes[node].is_trap or not nodes[course.goal].is_trap
    can_go = is_safe and next_link(routes, node, course.goal) != NOWHERE
    return course if can_go else Course(nodes[course.goal].stand_in, course.heading)


@kernel
def _scramble(follower: Follower, rng: Rng, time: int) -> None:
    """Run off at random. Out of a trap or a shaft there may be a way too chancy to be a link."""
    follower.detour = unit(Vec(either_way(rng), either_way(rng), 0.0))
    follower.hops = either_way(rng) > 0.0
    follower.detour_until, follower.deadline = time + _SCRAMBLE_MS, time + _SCRAMBLE_MS + _CARE_MS
    _lose_track(follower)


@kernel
def follow(
    routes: Routes,
    physics: Physics,
    body: Body,
    movers: Array[MoverView],
    follower: Follower,
    course: Course,
    rng: Rng,
    time: int,
) -> Wish:
    """One tick of travel. A door that must be opened takes over the course, while that has a goal."""
    graph, careful, switch_task = routes.graph, time < follower.careful_until, follower.switch_task
    radius = (PRECISE if careful else ARRIVAL) * graph.spacing
    follower.facing, follower.is_blocked = ZERO, False
    if switch_task.works_until > 0:
        return _work(graph, physics, body, follower, time)
    switch_task.switch = NOWHERE if course.goal == NOWHERE else switch_task.switch
    if switch_task.switch != NOWHERE:
        course = Course(graph.switches[switch_task.switch].node, ZERO)
    wanted, course = course, _within_reach(routes, follower.node, course)
    if follower.link != NOWHERE:
        _note_progress(graph, physics, body, follower, movers, radius)
        follower.began_at = time if follower.link == NOWHERE else follower.began_at
    if follower.link != NOWHERE:
        _reconsider(routes, body, movers, follower, course)
    if time > follower.deadline:
        _fail(follower, rng, time)
    elif body.bumped and course.goal != NOWHERE and follower.link != NOWHERE:
        _pass_player(graph, body, follower, time)
    if time < follower.detour_until:
        return Wish(follower.detour, follower.hops and body.on_ground and not body.jump_held, False)
    if follower.link == NOWHERE:
        if _is_lost(graph, body, movers, follower):
            follower.node = locate(graph, body.position - body.deck_offset)
            if _is_beneath(graph, physics, body, movers, follower.node):
                _scramble(follower, rng, time)
                return STAND
            near = radius if careful else _OFF_GRAPH * graph.spacing
            if not is_at(physics, body, _spot(graph, movers, follower.node), near):
                follower.deadline += 0 if has_footing(body) else TICK_MS
                return _return_to_graph(physics, body, follower, _spot(graph, movers, follower.node))
        course = _within_reach(routes, follower.node, wanted)
        chosen = _choose_link(routes, body, follower.node, course)
        if chosen == NOWHERE and graph.nodes[follower.node].is_trap and follower.node != course.goal:
            _scramble(follower, rng, time)
            return STAND
        if chosen == NOWHERE:
            spot = _spot(graph, movers, follower.node)
            return _stay(graph, physics, body, follower, spot, course.goal, time)
        _begin(graph, follower, chosen, time)
        follower.goal = course.goal
    return _cross(routes, physics, body, movers, follower, course.goal, rng, time)
