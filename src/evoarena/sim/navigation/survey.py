"""The graph while it is being found: nodes by their column, with room for their links."""

import math
from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import SHARED, Array, Byte, Int32, Record
from evoarena.compiled.vectors import Vec, flat, length, overlap, raised
from evoarena.sim.engine.arena import MoverKind, Scene, is_deck
from evoarena.sim.engine.body import SWIMMING, Body
from evoarena.sim.engine.clipping import point_at
from evoarena.sim.engine.collision import liquid_at, mover_hit, player_sweep, trace_map
from evoarena.sim.engine.rulebook import NOBODY, Rulebook
from evoarena.sim.engine.triggers import is_in_trigger
from evoarena.sim.maps.level import Contents
from evoarena.sim.navigation.graph import MAX_LINKS_PER_NODE, NOWHERE, Link, NavNode, Work
from evoarena.sim.navigation.search import Search, begin_search, offer, settle_next
from evoarena.sim.navigation.steering import Crossing

BURNS = Contents.LAVA | Contents.SLIME
_LIFT_CLEARANCE = 8.0  # u beside a lift within which nobody should wait
RUN_UP = 1.5  # spacings before a jump


class SwitchTrial(Record):
    """A way to open a door that is being tried: at a mover, or else in a trigger."""

    work: Work
    mover: int
    trigger: int
    point: Vec


class Survey(Record):
    """The state of a bake: the graph so far, and the one body with which moves are tried."""

    scene: Annotated[Scene, SHARED]
    rules: Annotated[Rulebook, SHARED]
    spacing: float
    origin: Vec  # a corner of the columns
    first_bearing: float  # turns from east to the first direction that is tried
    is_left_handed: bool  # the others are tried clockwise
    spawn_order: Array[Int32]
    nodes: Array[NavNode]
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
    seeds: Array[Vec]  # further places to explore from
    seed_nodes: Array[Int32]
    mover: int  # trials begin with this one at the stop below, and all others at their first; or NOBODY
    stop: int
    is_late: bool  # at the last moment at which a mover that never rests counts as there
    wanted_item: int  # an item that a proof must touch, or NOBODY
    has_touched: bool
    best: Link  # of those found to touch it
    switch_trial: SwitchTrial
    sender: int  # the pad or teleporter that moved the body in the last tick, or NOBODY
    is_walked_into: Array[Byte]  # for each trigger


@kernel
def column_of(survey: Survey, point: Vec) -> tuple[int, int]:
    offset = point - survey.origin
    return math.floor(offset.x / survey.spacing), math.floor(offset.y / survey.spacing)


@kernel
def column_centre(survey: Survey, point: Vec) -> Vec:
    x, y = column_of(survey, point)
    return survey.origin + Vec((x + 0.5) * survey.spacing, (y + 0.5) * survey.spacing, point.z)


@kernel
def _bucket(survey: Survey, point: Vec) -> int:
    x, y = column_of(survey, point)
    return (x * 73856093 + y * 19349663) % len(survey.buckets)


@kernel
def node_near(survey: Survey, soles: Vec, mover: int, tolerance: float) -> int:
    """The node of the same column whose height is nearest, if within the tolerance."""
    best, middle = NOWHERE, column_centre(survey, soles)
    node = survey.buckets[_bucket(survey, soles)]
    while node != NOWHERE:
        position = survey.nodes[node].position
        gap = abs(position.z - soles.z)
        is_near = gap <= tolerance and survey.nodes[node].mover == mover
        if is_near and length(flat(column_centre(survey, position) - middle)) == 0.0:
            best, tolerance = node, gap
        node = survey.chained[node]
    return best


@kernel
def lift_over(scene: Scene, soles: Vec) -> int:
    """The lift whose shaft a player here would be in, or NOBODY."""
    box = player_sweep(scene, soles, soles)
    reach = box.half + Vec(_LIFT_CLEARANCE, _LIFT_CLEARANCE, 1.0)
    for index in range(len(scene.arena.movers)):
        lift = scene.arena.movers[index]
        top = raised(lift.model.high, lift.travel.z - scene.physics.step_height - 2.0)
        if lift.kind == MoverKind.LIFT and overlap(box.start - reach, box.start + reach, lift.model.low, top):
            return index
    return NOBODY


@kernel
def _is_place_to_stay(scene: Scene, soles: Vec) -> bool:
    box = player_sweep(scene, soles, soles)
    for index in range(len(scene.arena.triggers)):
        trigger = scene.arena.triggers[index]
        if is_in_trigger(scene, trigger, box) and not trigger.is_harmless:
            return False
    return liquid_at(scene.arena, raised(soles, 1.0)) & BURNS == 0 and lift_over(scene, soles) == NOBODY


@kernel
def _centred(survey: Survey, body: Body) -> Vec:
    """The middle of the body's column if it could stay there, else where it is. Columns move with a deck."""
    scene, step = survey.scene, survey.scene.physics.step_height
    if not body.on_ground:
        glide = player_sweep(scene, body.position, column_centre(survey, body.position))
        middle = column_centre(survey, body.position)
        swims = liquid_at(scene.arena, raised(middle, scene.physics.eye_height / 2)) != 0
        return middle if swims and trace_map(scene, glide).fraction == 1.0 else body.position
    headroom = trace_map(scene, player_sweep(scene, body.position, raised(body.position, step))).fraction
    start = raised(body.position, step * headroom)
    above = column_centre(survey, start - body.deck_offset) + body.deck_offset
    if trace_map(scene, player_sweep(scene, start, above)).fraction < 1.0:
        return body.position
    fall = player_sweep(scene, above, raised(above, -step * (1.0 + headroom)))
    floor = trace_map(scene, fall)
    middle, mover = raised(point_at(fall, floor.fraction), -fall.half.z), mover_hit(scene.arena, floor)
    deck = mover if mover != NOBODY and is_deck(scene.arena.movers[mover]) else NOBODY
    is_floor = floor.fraction < 1.0 and floor.normal.z >= scene.physics.steepest_floor and deck == body.deck
    return middle if is_floor and _is_place_to_stay(scene, middle) else body.position


@kernel
def add_node(survey: Survey, position: Vec, swimming: bool, mover: int) -> int:
    node = survey.node_count
    survey.is_full = node == len(survey.nodes)
    if survey.is_full:
        return NOWHERE
    survey.node_count += 1
    made = survey.nodes[node]
    made.position, made.swimming, made.mover = position, swimming, mover
    made.first_link = made.end_link = node * MAX_LINKS_PER_NODE
    return node


@kernel
def _node_at(survey: Survey, body: Body, soles: Vec) -> int:
    return node_near(survey, soles - body.deck_offset, body.deck, survey.scene.physics.step_height + 6.0)


@kernel
def known_node(survey: Survey, body: Body) -> int:
    return _node_at(survey, body, _centred(survey, body))


@kernel
def node_for(survey: Survey, body: Body) -> int:
    """The node for where a trial ended, made if it is new; NOWHERE if nobody should stay there."""
    soles = _centred(survey, body)
    node = _node_at(survey, body, soles)
    if node != NOWHERE or not _is_place_to_stay(survey.scene, soles):
        return node
    node = add_node(survey, soles - body.deck_offset, body.water_level >= SWIMMING, body.deck)
    if node != NOWHERE:
        bucket = _bucket(survey, soles - body.deck_offset)
        survey.chained[node], survey.buckets[bucket] = survey.buckets[bucket], node
    return node


@kernel
def is_linked(survey: Survey, source: int, target: int) -> bool:
    """Whether a link joins two nodes at all times, or with the movers as they are staged."""
    found = False
    for index in range(survey.nodes[source].first_link, survey.nodes[source].end_link):
        link = survey.links[index]
        found = found or (link.target == target and (link.stop == NOBODY or link.stop == survey.stop))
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
            is_open = link.stop == NOBODY or (link.mover == survey.mover and link.stop == survey.stop)
            if is_open and search.costs[node] + link.cost <= limit:
                offer(search, link.target, search.costs[node] + link.cost)
        node = settle_next(search)


@kernel
def measure_surroundings(survey: Survey, node: int, limit: int) -> None:
    begin_search(survey.search, node)
    spread_costs(survey, limit)
