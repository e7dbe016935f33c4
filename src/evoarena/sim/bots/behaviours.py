"""Turns a chosen behaviour into an intent. Trees and `hunter` act through this, and only choose."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp
from evoarena.compiled.rng import below, uniform
from evoarena.compiled.vectors import ZERO, Vec, flat, left_of, unit
from evoarena.sim.bots.knowledge import (
    can_shoot_at,
    closest_enemy,
    has_ammunition,
    node_of,
    position_of,
    range_to,
)
from evoarena.sim.bots.mind import ABSENT, Action, Behaviour, Intent, Mind
from evoarena.sim.bots.weapon_choice import HAND_TO_HAND, best_weapon
from evoarena.sim.engine.body import is_loaded
from evoarena.sim.navigation.following import HALT, Course
from evoarena.sim.navigation.graph import NOWHERE, locate
from evoarena.sim.navigation.routes import next_link

_TURN_AHEAD = 0.7  # the tangent of 35 degrees a decision, which is half a turn in half a second
_SHORTEST_STRAFE_MS = 300  # to one side
_STRAFE_SPREAD_MS = 800  # at most, added at random so that the turn cannot be foreseen
_FAR_TOO_FAR = 500.0  # u beyond a weapon's best range, from where a fighter takes the path to close in
HELD_GROUND = 150.0  # u around a place that is held
_PLAIN_NEAREST = 200.0  # u within which a bot that does not strafe never closes in
_PLAIN_FARTHEST = 1000.0  # u beyond which it always does


@kernel
def _travel(mind: Mind, course: Course) -> Intent:
    return Intent(course, ABSENT, ZERO, False, mind.percept.inventory.weapon, False)


@kernel
def has_way_to(mind: Mind, goal: int) -> bool:
    """Whether a route leads on to the node. It is false once the bot is there, too."""
    return goal != NOWHERE and next_link(mind.routes, mind.percept.node, goal) != NOWHERE


@kernel
def any_place(mind: Mind) -> int:
    """A random node, or NOWHERE if the one that was drawn will not do."""
    nodes = mind.routes.graph.nodes
    node = nodes[below(mind.memory.rng, len(nodes))]
    return NOWHERE if node.stranded or node.swimming else node.district


@kernel
def _where_a_person_goes(mind: Mind) -> int:
    """Where it last met one of the others, whom it picks at random; or anywhere."""
    other = below(mind.memory.rng, mind.percept.player_count)
    for turn in range(
        mind.percept.player_count if uniform(mind.memory.rng) < mind.quirks.action_seeking else 0
    ):
        player = (other + turn) % mind.percept.player_count
        if mind.percept.players[player].is_enemy and mind.memory.tracks[player].noted_at > 0:
            graph = mind.routes.graph
            node = graph.nodes[locate(graph, position_of(mind, player))]
            if not node.stranded and node.district != graph.nodes[mind.percept.node].district:
                return node.district
    return any_place(mind)


@kernel
def _next_call(mind: Mind) -> int:
    """The next goal of a tour: any item not yet visited, or any node at its end."""
    memory, graph = mind.memory, mind.routes.graph
    chosen, open_calls = NOWHERE, 0
    if mind.quirks.are_drawn:
        return _where_a_person_goes(mind)
    for item in range(len(graph.landmarks)):
        if graph.landmarks[item].node != NOWHERE and memory.beliefs[item].tour != memory.tour:
            open_calls += 1
            chosen = item if below(memory.rng, open_calls) == 0 else chosen
    if chosen == NOWHERE:
        memory.tour += 1
        return any_place(mind)
    memory.beliefs[chosen].tour = memory.tour
    return graph.landmarks[chosen].node


@kernel
def tour(mind: Mind) -> Course:
    if not has_way_to(mind, mind.memory.tour_goal):
        mind.memory.tour_goal = _next_call(mind)
    return Course(mind.memory.tour_goal, ZERO)


@kernel
def _strafe(mind: Mind, enemy: int, best_range: float) -> Course:
    """Circle the enemy, changing side at odd moments and at walls, and drift toward the best range."""
    memory, time = mind.memory, mind.percept.time
    if time >= memory.strafe_until or memory.follower.is_blocked:
        was_strafing = time < memory.strafe_until + _SHORTEST_STRAFE_MS and memory.strafe_side != 0.0
        memory.strafe_side = -memory.strafe_side if was_strafing else 2.0 * below(memory.rng, 2) - 1.0
        memory.strafe_until = time + _SHORTEST_STRAFE_MS + below(memory.rng, _STRAFE_SPREAD_MS)
    toward = unit(flat(position_of(mind, enemy) - mind.percept.body.position))
    closing = clamp(range_to(mind, enemy) / best_range - 1.0, -0.7, 0.7)
    return Course(NOWHERE, unit(left_of(toward) * memory.strafe_side + toward * closing))


@kernel
def _attack(mind: Mind, behaviour: Behaviour) -> Intent:
    """Shoot at an enemy in sight; go after one that is not, or is behind glass."""
    enemy, weapon = behaviour.target, int(behaviour.weapon)
    distance, seen = range_to(mind, enemy), can_shoot_at(mind, enemy)
    if weapon == ABSENT or not is_loaded(mind.rules, mind.percept.inventory, weapon):
        weapon = best_weapon(mind, distance)
    best_range = float(behaviour.distance) if behaviour.distance > 0 else mind.weapon_table.best_range[weapon]
    if not seen or best_range < HAND_TO_HAND:
        course = Course(node_of(mind, enemy), ZERO)
    elif not mind.strafes:
        too_far = distance > _PLAIN_NEAREST + (_PLAIN_FARTHEST - _PLAIN_NEAREST) * uniform(mind.memory.rng)
        too_far = distance > best_range if behaviour.distance > 0 else too_far
        course = Course(node_of(mind, enemy), ZERO) if too_far else HALT
    elif distance > best_range + _FAR_TOO_FAR:
        course = Course(node_of(mind, enemy), ZERO)
    else:
        course = _strafe(mind, enemy, best_range)
    return Intent(course, enemy, ZERO, seen, weapon, False)


@kernel
def _to_the_left(mind: Mind) -> Vec:
    ahead = unit(flat(mind.percept.body.look))
    return unit(ahead + left_of(ahead) * _TURN_AHEAD)


@kernel
def _hold(mind: Mind, place: int) -> Intent:
    """Go to a place and guard it. With nobody in sight, face the nearest known enemy, or look round."""
    enemy, course = closest_enemy(mind), Course(node_of(mind, place), ZERO)
    is_there = range_to(mind, place) < HELD_GROUND
    if can_shoot_at(mind, enemy) and has_ammunition(mind):
        distance = max(range_to(mind, enemy), 1.0)
        course = _strafe(mind, enemy, distance) if is_there and mind.strafes else course
        return Intent(course, enemy, ZERO, True, best_weapon(mind, distance), False)
    if not is_there:
        return _travel(mind, course)
    here = mind.percept.body.position
    look = _to_the_left(mind) if enemy == ABSENT else unit(flat(position_of(mind, enemy) - here))
    return Intent(course, ABSENT, look, False, mind.percept.inventory.weapon, False)


@kernel
def carry_out(mind: Mind, behaviour: Behaviour) -> Intent:
    body, action = mind.percept.body, behaviour.action
    if action == Action.ATTACK:
        return _attack(mind, behaviour)
    if action == Action.HOLD:
        return _hold(mind, behaviour.target)
    if action == Action.GO_TO:
        return _travel(mind, Course(node_of(mind, behaviour.target), ZERO))
    if action == Action.WANDER:
        return _travel(mind, tour(mind))
    if action == Action.RUN_AWAY:
        return _travel(mind, Course(NOWHERE, unit(flat(body.position - position_of(mind, behaviour.target)))))
    look = _to_the_left(mind) if action == Action.TURN_LEFT else ZERO
    return Intent(HALT, ABSENT, look, False, mind.percept.inventory.weapon, False)
