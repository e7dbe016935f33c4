"""The graph while it is being found: nodes by their column, with room for their links."""

import math
from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import SHARED, Array, Int32, Record
from evoarena.compiled.vectors import Vec, flat, length, overlap, raised
from evoarena.engine.arena import Scene, TriggerKind
from evoarena.engine.body import SWIMMING, Body
from evoarena.engine.collision import liquid_at, player_sweep, point_at, trace_map
from evoarena.engine.rulebook import NOBODY, Rulebook
from evoarena.engine.triggers import is_in_trigger
from evoarena.maps.level import Contents
from evoarena.navigation.graph import MAX_LINKS_PER_NODE, NOWHERE, Link, Node
from evoarena.navigation.search import Search, begin_search, offer, settle_next
from evoarena.navigation.steering import Crossing

BURNS = Contents.LAVA | Contents.SLIME
_LIFT_CLEARANCE = 8.0  # u


class Survey(Record):
    scene: Annotated[Scene, SHARED]
    rules: Annotated[Rulebook, SHARED]
    spacing: float
    nodes: Array[Node]
    node_count: int
    is_full: bool
    links: Array[Link]  # node n owns MAX_LINKS_PER_NODE places from n times that
    buckets: Array[Int32]  # a hash table of columns, each the head of a chain of nodes
    chained: Array[Int32]
    spawn_nodes: Array[Int32]
    walked: int  # how many nodes have had their walks tried
    leapt: int  # and their jumps, drops and rides
    search: Search
    crossing: Crossing
    guess: Node  # the target of a trial that does not know yet where it will end


@kernel
def column_of(survey: Survey, point: Vec) -> tuple[int, int]:
    return math.floor(point.x / survey.spacing), math.floor(point.y / survey.spacing)


@kernel
def column_centre(survey: Survey, point: Vec) -> Vec:
    x, y = column_of(survey, point)
    return Vec((x + 0.5) * survey.spacing, (y + 0.5) * survey.spacing, point.z)


@kernel
def _bucket(survey: Survey, point: Vec) -> int:
    x, y = column_of(survey, point)
    return (x * 73856093 + y * 19349663) % len(survey.buckets)


@kernel
def node_near(survey: Survey, soles: Vec, tolerance: float) -> int:
    """The node of the same column whose height is nearest, if within the tolerance."""
    best, middle = NOWHERE, column_centre(survey, soles)
    node = survey.buckets[_bucket(survey, soles)]
    while node != NOWHERE:
        position = survey.nodes[node].position
        gap = abs(position.z - soles.z)
        if gap <= tolerance and length(flat(column_centre(survey, position) - middle)) == 0.0:
            best, tolerance = node, gap
        node = survey.chained[node]
    return best


@kernel
def lift_over(scene: Scene, soles: Vec) -> int:
    """The lift whose shaft a player here would be in, or NOBODY."""
    box = player_sweep(scene, soles, soles)
    reach = box.half + Vec(_LIFT_CLEARANCE, _LIFT_CLEARANCE, 1.0)
    for index in range(len(scene.arena.lifts)):
        lift = scene.arena.lifts[index]
        top = raised(lift.model.high, lift.travel - scene.physics.step_height - 2.0)
        if overlap(box.start - reach, box.start + reach, lift.model.low, top):
            return index
    return NOBODY


@kernel
def _is_place_to_stay(scene: Scene, soles: Vec) -> bool:
    for index in range(len(scene.arena.triggers)):
        trigger = scene.arena.triggers[index]
        if is_in_trigger(scene, trigger, soles) and (trigger.kind != TriggerKind.HURT or trigger.damage > 0):
            return False
    return liquid_at(scene.arena, raised(soles, 1.0)) & BURNS == 0 and lift_over(scene, soles) == NOBODY


@kernel
def _centred(survey: Survey, body: Body) -> Vec:
    """The middle of the body's column if it could stay there too; else where it is."""
    scene, step = survey.scene, survey.scene.physics.step_height
    if not body.on_ground:
        glide = player_sweep(scene, body.position, column_centre(survey, body.position))
        middle = column_centre(survey, body.position)
        swims = liquid_at(scene.arena, raised(middle, scene.physics.eye_height / 2)) != 0
        return middle if swims and trace_map(scene, glide).fraction == 1.0 else body.position
    headroom = trace_map(scene, player_sweep(scene, body.position, raised(body.position, step))).fraction
    start = raised(body.position, step * headroom)
    above = column_centre(survey, start)
    if trace_map(scene, player_sweep(scene, start, above)).fraction < 1.0:
        return body.position
    fall = player_sweep(scene, above, raised(above, -step * (1.0 + headroom)))
    floor = trace_map(scene, fall)
    middle = raised(point_at(fall, floor.fraction), -fall.half.z)
    is_floor = floor.fraction < 1.0 and floor.normal.z >= scene.physics.steepest_floor
    return middle if is_floor and _is_place_to_stay(scene, middle) else body.position


@kernel
def node_for(survey: Survey, body: Body) -> int:
    """The node for where a trial ended, made if it is new; NOWHERE if nobody should stay there."""
    soles = _centred(survey, body)
    node = node_near(survey, soles, survey.scene.physics.step_height + 6.0)
    if node != NOWHERE or not _is_place_to_stay(survey.scene, soles):
        return node
    node = survey.node_count
    survey.is_full = node == len(survey.nodes)
    if survey.is_full:
        return NOWHERE
    survey.node_count += 1
    made = survey.nodes[node]
    made.position, made.swimming = soles, body.water_level >= SWIMMING
    made.first_link = made.end_link = node * MAX_LINKS_PER_NODE
    bucket = _bucket(survey, soles)
    survey.chained[node], survey.buckets[bucket] = survey.buckets[bucket], node
    return node


@kernel
def is_linked(survey: Survey, source: int, target: int) -> bool:
    found = False
    for index in range(survey.nodes[source].first_link, survey.nodes[source].end_link):
        found = found or survey.links[index].target == target
    return found


@kernel
def add_link(survey: Survey, link: Link) -> None:
    source = survey.nodes[link.source]
    if source.end_link - source.first_link < MAX_LINKS_PER_NODE:
        survey.links[source.end_link] = link
        source.end_link += 1


@kernel
def spread_costs(survey: Survey, limit: int) -> None:
    """Carry the search on over the links found so far, up to a cost."""
    search = survey.search
    node = settle_next(search)
    while node != NOWHERE:
        for index in range(survey.nodes[node].first_link, survey.nodes[node].end_link):
            link = survey.links[index]
            if search.costs[node] + link.cost <= limit:
                offer(search, link.target, search.costs[node] + link.cost)
        node = settle_next(search)


@kernel
def measure_surroundings(survey: Survey, node: int, limit: int) -> None:
    begin_search(survey.search, node)
    spread_costs(survey, limit)
