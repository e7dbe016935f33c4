"""The straight stretch of a bot's way that a dodger steers along."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Value
from evoarena.compiled.vectors import ZERO, Vec, dot, flat, unit
from evoarena.sim.bots.knowledge import is_at_node
from evoarena.sim.bots.mind import Lane, Mind
from evoarena.sim.engine.body import SWIMMING
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.navigation.graph import NOWHERE, LinkKind
from evoarena.sim.navigation.routes import next_link

_LINKS_AHEAD = 5  # of the route, which give its direction
_BEND = 0.7  # the cosine of a turn in the route that begins a new lane
_OPEN_END = 1000.0  # u; where a lane ends that has only a direction


class Stretch(Value):
    """The first few steps of a route."""

    ahead: Vec  # level and of length 1; zero at the goal, and before a leap or a ride
    goal: Vec  # where the whole route ends


@kernel
def is_at_brink(mind: Mind) -> bool:
    return mind.routes.graph.nodes[mind.percept.node].at_brink


@kernel
def stretch_to(mind: Mind, goal: int) -> Stretch:
    graph, start = mind.routes.graph, mind.percept.node
    node = start
    for _ in range(_LINKS_AHEAD):
        link = next_link(mind.routes, node, goal)
        if link == NOWHERE or graph.links[link].kind != LinkKind.WALK or graph.links[link].stop != NOBODY:
            break
        node = graph.links[link].target
    ahead = unit(flat(graph.nodes[node].position - graph.nodes[start].position))
    return Stretch(ahead, graph.nodes[goal].position)


@kernel
def _intended(mind: Mind) -> Lane:
    """The lane along which the bot means to go. One that means to stand faces the missile."""
    percept, course = mind.percept, mind.memory.intent.course
    here, threat = percept.body.position, percept.threat
    if course.goal != NOWHERE and not is_at_node(mind, course.goal):
        stretch = stretch_to(mind, course.goal)
        return Lane(here, stretch.ahead, stretch.goal, threat.launched_at)
    has_heading = dot(course.heading, course.heading) > 0.0
    ahead = unit(flat(course.heading if has_heading else ZERO - threat.velocity))
    return Lane(here, ahead, here + ahead * _OPEN_END, threat.launched_at)


@kernel
def take_lane(mind: Mind, sees_drops: bool) -> bool:
    """Whether to dodge now. A lane lasts as long as its missile, unless the route turns off.

    Only the graph knows of leaps, and for most dodgers of drops, so near those the bot keeps to it.
    """
    percept, memory, body = mind.percept, mind.memory, mind.percept.body
    if not percept.threat.is_seen or not body.on_ground or body.water_level >= SWIMMING:
        return False
    lane = _intended(mind)
    if (not sees_drops and is_at_brink(mind)) or dot(lane.ahead, lane.ahead) == 0.0:
        return False
    has_turned = memory.intent.course.goal != NOWHERE and dot(lane.ahead, memory.lane.ahead) < _BEND
    if not memory.is_dodging or lane.missile != memory.lane.missile or has_turned:
        memory.lane = lane
    return True
