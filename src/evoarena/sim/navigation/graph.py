"""Places where a player can stand or swim, and the proven ways between them. It holds no geometry."""

import enum
from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY, clamp
from evoarena.compiled.records import Array, Int32, Record, Value
from evoarena.compiled.vectors import Vec, dot, with_z
from evoarena.sim.engine.rulebook import NOBODY, ItemKind

NOWHERE = -1  # in place of a node, a link or a switch
MAX_LINKS_PER_NODE = 32  # while a map is explored, each node has room for so many
NEAREST_KEPT = 16  # items of each kind that a node lists
MOST_IN_SIGHT = 47  # items that are seen from one node
BEACONS = 8  # nodes from and to which every node knows the cost
_NEARBY_COLUMNS = 2  # beyond these, any node will do


class LinkKind(enum.IntEnum):
    WALK = 0
    SWIM = 1
    DROP = 2
    JUMP = 3
    PAD = 4
    TELEPORT = 5
    LIFT = 6
    LADDER = 7


class NavNode(Record):
    position: Vec  # of the soles
    mover: Int32  # that it lies on, or NOBODY; the position is then that at the mover's first stop
    swimming: bool
    is_twin: bool  # of another node, for taking an item in flight
    at_brink: bool  # one step from a fall, a hazard or a trigger
    stranded: bool  # there is no way from here to the rest of the map, or none from there to here
    is_trap: bool  # there is no way from here to the rest of the map
    stand_in: Int32  # for a stranded node, the nearest that is not
    hub: Int32  # this node or a neighbour; chasing people by hubs keeps the number of goals small
    district: Int32  # a node nearby that stands for this one from afar, so that few goals need long searches
    district_ms: Int32  # from there to here
    first_link: Int32
    end_link: Int32


class Link(Value):
    kind: LinkKind
    source: Int32
    target: Int32
    cost: Int32  # ms, with a price on risk
    duration_ms: Int32
    via: Vec  # where to run first: the edge, the take-off, the pad, the teleporter, the lift or the ladder
    pace: float  # of that run, as a share of full speed
    coast_ms: Int32  # for how long not to steer once in the air
    mover: Int32  # the lift that it rides, or the mover that it waits for; or NOBODY
    stop: Int32  # at which that mover must be; or NOBODY
    switch: Int32  # that sends it there, or NOWHERE
    needs_rest: bool  # it works only from a standstill
    crouches: bool
    jumps_again: bool  # at the top of its arc; or, for a pad, a teleporter or a ladder, to get into it
    jump_on: Int32  # u from the source at which to jump for a lift; 0 to walk onto it
    jump_off: Int32  # u from the lift's middle at which to jump off it; 0 to walk


@kernel
def completed(plan: Link, target: int, cost: int, duration_ms: int, needs_rest: bool) -> Link:
    """A planned link with its target and its costs filled in."""
    return Link(
        plan.kind, plan.source, target, cost, duration_ms, plan.via, plan.pace, plan.coast_ms,
        plan.mover, plan.stop, NOWHERE, needs_rest, plan.crouches,
        plan.jumps_again, plan.jump_on, plan.jump_off,
    )  # fmt: skip


@kernel
def is_plain(link: Link) -> bool:
    """Whether a link is a walk or a swim that a bot may take as it pleases."""
    return link.kind <= LinkKind.SWIM and link.stop == NOBODY and not (link.needs_rest or link.crouches)


class Work(enum.IntEnum):
    STAND = 0
    PUSH = 1
    SHOOT = 2


class Switch(Value):
    """Where and how to open a door."""

    node: int
    work: Work
    point: Vec  # to push or shoot at
    patience_ms: int  # from then until the door should be open, and the bot back at it


class Arrival(Value):
    """A link as seen from its target."""

    source: Int32
    cost: Int32
    rank: Int32  # among the source's links


class Landmark(Record):
    """Where an item stands, which every player knows."""

    position: Vec
    type: int
    respawn_ms: int
    node: int  # from which to take it; NOWHERE if there is no way there and back


class Place(Value):
    position: Vec
    node: int  # NOWHERE for a flag's stand with no way there and back


class Nearest(Record):
    items: Annotated[Array[Int32], NEAREST_KEPT]  # by travel time, then NOWHERE
    costs: Annotated[Array[Int32], NEAREST_KEPT]  # of the way to each


class Bearings(Record):
    costs: Annotated[Array[Int32], 2 * BEACONS]  # from each beacon; and then to each, negated


class Graph(Record):
    nodes: Array[NavNode]
    links: Array[Link]
    arrival_starts: Array[Int32]  # node n has arrivals[arrival_starts[n] : arrival_starts[n + 1]]
    arrivals: Array[Arrival]
    switches: Array[Switch]
    landmarks: Array[Landmark]
    places: Array[Place]  # the flags' stands, if any, and then the named places
    nearest: Array[Nearest]
    bearings: Array[Bearings]  # of each node
    spacing: float
    is_left_handed: bool  # its followers pass each other on the left
    origin: Vec  # of the square columns that index the nodes
    column_size: float
    columns: int
    rows: int
    column_starts: Array[Int32]
    column_nodes: Array[Int32]


KIND_COUNT = len(ItemKind)


@kernel
def _weighted_distance(node: Vec, soles: Vec) -> float:
    """The squared distance, with height above counting thrice.

    A node overhead is hard to get to, and one below is probably the floor under a jump.
    """
    offset = node - soles
    weighed = with_z(offset, offset.z * (3.0 if offset.z > 0.0 else 1.0))
    return dot(weighed, weighed)


@kernel
def locate(graph: Graph, soles: Vec) -> int:
    """The node that best stands for a place, found in ever wider squares of columns."""
    x = int(clamp((soles.x - graph.origin.x) / graph.column_size, 0.0, graph.columns - 1))
    y = int(clamp((soles.y - graph.origin.y) / graph.column_size, 0.0, graph.rows - 1))
    best, least, reach = NOWHERE, INFINITY, 0
    while True:
        left, right = max(x - reach, 0), min(x + reach + 1, graph.columns)
        for row in range(max(y - reach, 0), min(y + reach + 1, graph.rows)):
            start = row * graph.columns
            for entry in range(graph.column_starts[start + left], graph.column_starts[start + right]):
                node = graph.column_nodes[entry]
                weighted = _weighted_distance(graph.nodes[node].position, soles)
                if weighted < least:
                    best, least = node, weighted
        covered = (reach + 0.6) * graph.column_size
        if least <= covered * covered or (best != NOWHERE and reach > _NEARBY_COLUMNS):
            return best
        reach = max(3 * reach, 1)
