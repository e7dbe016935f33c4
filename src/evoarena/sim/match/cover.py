"""Looking round for cover. That takes the map's walls, and where the bot believes its enemy to be."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import Vec, distance, dot, flat, left_of, raised, unit
from evoarena.sim.bots.knowledge import position_of, position_of_node
from evoarena.sim.bots.mind import Mind
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.sight import is_visible
from evoarena.sim.navigation.graph import NOWHERE, Graph, is_plain

_FARTHEST = 640.0  # u that a bot goes for cover
_STRIDE = 2  # links between two looks back at the enemy
_LEAST_ALIGNMENT = 0.3  # the cosine between a heading and a link that will do for it
_SHYNESS = 0.8  # u of way that are worth 1 u more between the bot and its enemy
_TOO_CLOSE = 250.0  # u from the enemy, within which a place is no longer cover
_RETRY_MS = 300  # after a search


@kernel
def _is_hidden(scene: Scene, place: Vec, danger: Vec) -> bool:
    height = scene.physics.eye_height
    is_apart = distance(place, danger) > _TOO_CLOSE
    return is_apart and not is_visible(scene, raised(danger, height), raised(place, height))


@kernel
def _step_along(graph: Graph, node: int, heading: Vec) -> int:
    """The neighbour that lies most nearly in that direction, or NOWHERE."""
    best, most = NOWHERE, _LEAST_ALIGNMENT
    for index in range(graph.nodes[node].first_link, graph.nodes[node].end_link):
        link = graph.links[index]
        alignment = dot(unit(flat(graph.nodes[link.target].position - graph.nodes[node].position)), heading)
        if alignment > most and is_plain(link) and not graph.nodes[link.target].stranded:
            best, most = link.target, alignment
    return best


@kernel
def _cover_along(scene: Scene, graph: Graph, node: int, heading: Vec, danger: Vec) -> int:
    """The first place in a direction that is hidden, and a stride from the edge of its cover; or NOWHERE."""
    was_hidden = False
    for step in range(1, int(_FARTHEST / graph.spacing)):
        following = _step_along(graph, node, heading)
        if following == NOWHERE:
            break
        node = following
        if step % _STRIDE == 0:
            is_hidden = _is_hidden(scene, graph.nodes[node].position, danger)
            if is_hidden and was_hidden:
                return node
            was_hidden = is_hidden
    return node if was_hidden and _is_hidden(scene, graph.nodes[node].position, danger) else NOWHERE


@kernel
def nearest_cover(scene: Scene, mind: Mind, danger: Vec) -> int:
    """The best hidden node in eight directions, or NOWHERE."""
    graph, here = mind.routes.graph, mind.percept.body.position
    best, least, heading = NOWHERE, INFINITY, unit(flat(danger - here))
    for _ in range(8):
        heading = unit(heading + left_of(heading))
        node = _cover_along(scene, graph, mind.percept.node, heading, danger)
        if node != NOWHERE:
            place = graph.nodes[node].position
            cost = distance(here, place) - _SHYNESS * distance(danger, place)
            if cost < least:
                best, least = node, cost
    return best


@kernel
def find_cover(scene: Scene, mind: Mind) -> None:
    """Keep the bot's cover while it hides the bot, or else seek the nearest."""
    memory, danger = mind.memory, position_of(mind, mind.memory.enemy)
    if mind.percept.time < memory.cover_sought_at + _RETRY_MS:
        return
    if memory.cover == NOWHERE or not _is_hidden(scene, position_of_node(mind, memory.cover), danger):
        memory.cover, memory.cover_sought_at = nearest_cover(scene, mind, danger), mind.percept.time
