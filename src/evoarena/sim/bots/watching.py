"""Where to look with nobody to shoot at."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import ZERO, Vec, distance, flat, unit
from evoarena.sim.bots.knowledge import is_startled, node_of, position_of, range_to
from evoarena.sim.bots.mind import ABSENT, FIRST_PLACE, Mind
from evoarena.sim.bots.style import Style
from evoarena.sim.engine.body import SWIMMING
from evoarena.sim.navigation.graph import NOWHERE
from evoarena.sim.navigation.routes import next_link

_FRESH_MS = 1000  # an unseen enemy is faced if it was known this lately


@kernel
def facing(mind: Mind, point: Vec) -> Vec:
    return unit(flat(point - mind.percept.body.position))


@kernel
def point_on_the_way(mind: Mind, goal: int, reach: float) -> Vec:
    """The first place on the way to `goal` that is `reach` from the bot; or else the goal."""
    graph, node = mind.routes.graph, mind.percept.node
    while goal != NOWHERE and distance(graph.nodes[node].position, mind.percept.body.position) < reach:
        link = next_link(mind.routes, node, goal)
        if link == NOWHERE:
            break
        node = graph.links[link].target
    return graph.nodes[node].position


@kernel
def way_from_their_base(mind: Mind, reach: float) -> Vec:
    return point_on_the_way(mind, node_of(mind, FIRST_PLACE + 1 - mind.percept.team), reach)


@kernel
def is_enemy_close(mind: Mind) -> bool:
    """Whether the enemy was just seen or heard, within the range that the bot watches."""
    enemy, percept = mind.memory.enemy, mind.percept
    if enemy == ABSENT or percept.body.water_level >= SWIMMING:
        return False
    is_fresh = percept.time - mind.memory.tracks[enemy].noted_at < _FRESH_MS
    return is_fresh and range_to(mind, enemy) < mind.memory.style[Style.WATCH_RANGE]


@kernel
def toward_danger(mind: Mind) -> Vec:
    """The way to a hit, or else to an enemy close by. It is zero if there is neither."""
    if is_startled(mind.percept):
        return unit(flat(mind.percept.hurt_from))
    return facing(mind, position_of(mind, mind.memory.enemy)) if is_enemy_close(mind) else ZERO
