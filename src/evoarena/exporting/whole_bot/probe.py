"""The simulator as a game that an exported bot plays in: its state, and its answers, as rows of numbers.

The simulated bot plays on undisturbed. Questions are put to a copy of its mind from just before it decides.
"""

import enum
from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import SHARED, Array, Record, Word
from evoarena.compiled.rng import uniform
from evoarena.compiled.vectors import ZERO, Vec, distance
from evoarena.exporting.whole_bot.runtime.state import (
    ANYWHERE,
    COVER,
    LONG_MS,
    MOST_MISSILES,
    MOST_PLACES,
    ItemState,
)
from evoarena.sim.bots.behaviours import any_place, has_way_to
from evoarena.sim.bots.dodging.lanes import is_at_brink, stretch_to
from evoarena.sim.bots.footwork import is_falling
from evoarena.sim.bots.knowledge import is_at_node, nearest_of, node_of, position_of_node, type_of
from evoarena.sim.bots.mind import DECISION_MS, FIRST_FLAG, FIRST_ITEM, FIRST_PLACE, MateReport, Mind
from evoarena.sim.bots.motor import follow_course, must_shoot_switch, switch_to_shoot
from evoarena.sim.bots.radio import take_in_reports
from evoarena.sim.bots.remembering import begin_life, remember
from evoarena.sim.bots.watching import point_on_the_way
from evoarena.sim.engine.body import eye
from evoarena.sim.engine.items import item_position
from evoarena.sim.engine.rulebook import MAX_ITEMS, MAX_PLAYERS, PerWeapon
from evoarena.sim.engine.sight import Line, is_visible
from evoarena.sim.engine.world import are_enemies
from evoarena.sim.match.cover import nearest_cover
from evoarena.sim.match.extra_senses import launch_time, lead_of, report_from
from evoarena.sim.match.senses import (
    could_see,
    free_share,
    is_in_view,
    line_of,
    perceive,
    perceive_flags,
    perceive_movers,
)
from evoarena.sim.match.state import Brain, MatchState
from evoarena.sim.navigation.following import Course
from evoarena.sim.navigation.graph import NEAREST_KEPT, NOWHERE

WHO = 0  # the seat that is recorded
ROOM = 8192  # for the numbers of one answer

_OFF_THE_LIST = 1e12  # u to an item that is not among the nearest of its kind


class Request(enum.IntEnum):
    """The state before a tick, the command after it, and then the questions."""

    STATE = 0
    COMMAND = 1
    IS_LINE_FREE = 2
    PATH_LENGTH = 3
    WAY_TO = 4
    WAY_ALONG = 5
    WAYPOINT = 6
    RANDOM_PLACE = 7
    COVER_FROM = 8
    RANDOM_NUMBER = 9
    FIRST_STRETCH = 10
    FREE_SHARE = 11


class Probe(Record):
    match: Annotated[MatchState, SHARED]
    mind: Annotated[Mind, SHARED]  # the copy
    own_words: Array[Word]  # the memory of the seat's mind,
    copied_words: Array[Word]  # and of the copy
    arguments: Array[float]
    numbers: Array[float]
    count: int
    places: Annotated[Array[int], MOST_PLACES]  # the simulator's thing for each of the exported bot's places
    cover: int  # these two are the nodes that were last given out
    anywhere: int
    rolls: Annotated[Array[int], MAX_PLAYERS]
    ammo: PerWeapon  # these three as they were last written
    spent: PerWeapon
    items: Annotated[Array[ItemState], MAX_ITEMS]


@kernel
def _put(probe: Probe, number: float) -> None:
    probe.numbers[probe.count] = number
    probe.count += 1


@kernel
def _put_truth(probe: Probe, truth: bool) -> bool:
    _put(probe, 1.0 if truth else 0.0)
    return truth


@kernel
def _put_vec(probe: Probe, vector: Vec) -> None:
    _put(probe, vector.x)
    _put(probe, vector.y)
    _put(probe, vector.z)


@kernel
def _put_body(probe: Probe) -> None:
    player, body = probe.match.world.players[WHO], probe.match.world.scene.bodies[WHO]
    inventory = player.inventory
    _put_vec(probe, body.position)
    _put_vec(probe, body.velocity)
    _put_vec(probe, body.look)
    _put_truth(probe, body.on_ground)
    _put_truth(probe, body.jump_held)
    _put_truth(probe, body.crouched)
    _put(probe, body.water_level)
    _put(probe, inventory.health if player.alive else 0)
    _put(probe, inventory.armour)
    _put(probe, inventory.light_armour)
    _put(probe, inventory.weapon)
    _put(probe, inventory.owned)
    _put(probe, inventory.powered)
    for weapon in range(len(probe.match.world.rules.weapons)):
        if inventory.ammo[weapon] != probe.ammo[weapon] or inventory.spent[weapon] != probe.spent[weapon]:
            probe.ammo[weapon], probe.spent[weapon] = inventory.ammo[weapon], inventory.spent[weapon]
            _put_vec(probe, Vec(1.0, weapon, inventory.ammo[weapon]))
            _put(probe, inventory.spent[weapon])
    _put_truth(probe, False)


@kernel
def _put_report(probe: Probe, report: MateReport) -> None:
    _put_truth(probe, report.is_sent)
    _put(probe, report.time)
    _put_vec(probe, report.position)
    _put(probe, report.enemy)
    _put_vec(probe, report.enemy_position)
    _put_vec(probe, Vec(report.claim, report.item, report.item_back_at))


@kernel
def _put_player(probe: Probe, index: int) -> None:
    world, mind = probe.match.world, probe.mind
    player, body, contact = world.players[index], world.scene.bodies[index], mind.percept.players[index]
    line = eye(world.rules.physics, body) - eye(world.rules.physics, mind.percept.body)
    _put(probe, player.team)
    _put_truth(probe, player.alive)
    _put_vec(probe, body.position)
    _put_vec(probe, body.velocity)
    _put_vec(probe, body.look)
    _put(probe, player.inventory.weapon)
    _put_truth(probe, contact.heard)
    _put_truth(probe, body.crouched)
    _put_truth(probe, not body.solid or (is_in_view(mind, line) and not could_see(world, mind, index, line)))
    _put_truth(probe, contact.is_shielded)
    _put(probe, player.inventory.health)
    _put(probe, player.inventory.armour)
    _put(probe, contact.whereabouts)
    if probe.match.seats[WHO].communicates:
        _put_report(probe, report_from(probe.match, index))


@kernel
def _put_items(probe: Probe) -> None:
    world, graph, node = probe.match.world, probe.mind.routes.graph, probe.mind.percept.node
    for index in range(len(graph.landmarks)):
        item, position = probe.items[index], item_position(world.scene, world.scene.arena.items[index])
        is_there = world.item_returns[index] <= world.time
        is_touched = graph.nodes[node].is_twin and graph.landmarks[index].node == node
        if (
            distance(position, item.position) > 0.0
            or is_there != item.is_there
            or is_touched != item.is_touched
        ):
            item.position, item.is_there, item.is_touched = position, is_there, is_touched
            _put_truth(probe, True)
            _put(probe, index)
            _put_vec(probe, position)
            _put_truth(probe, is_there)
            _put_truth(probe, is_touched)
    _put_truth(probe, False)


@kernel
def _put_missiles_and_flags(probe: Probe) -> None:
    world, count = probe.match.world, 0
    for index in range(world.missile_count):
        missile = world.missiles[index]
        if are_enemies(world, WHO, missile.owner) and not missile.resting and count < MOST_MISSILES:
            _put_vec(probe, Vec(1.0, missile.weapon, launch_time(world, missile)))
            _put_vec(probe, missile.position)
            _put_vec(probe, missile.velocity)
            count += 1
    _put_truth(probe, False)
    for team in range(2 if world.rules.has_flags else 0):
        flag = world.flags[team]
        _put_vec(probe, Vec(flag.state + 0.0, flag.changed_at, flag.carrier))
        _put_vec(probe, flag.position)


@kernel
def _put_game(probe: Probe) -> None:
    match, world = probe.match, probe.match.world
    _put(probe, len(match.seats))
    _put(probe, WHO)
    for index in range(len(match.seats)):
        _put_player(probe, index)
    _put_items(probe)
    _put_missiles_and_flags(probe)
    _put(probe, max(world.players[WHO].hurt_at, -LONG_MS))
    _put_vec(probe, world.players[WHO].hurt_from)
    _put(probe, world.tallies[WHO].damage_dealt)
    _put(probe, lead_of(world, WHO))
    _put(probe, match.ends_at - world.time)
    _put_truth(probe, is_at_brink(probe.mind))


@kernel
def _hear_mates(probe: Probe) -> None:
    """Reports move the places at which the bot believes others to be, and so the ways to them."""
    for mate in range(len(probe.match.seats)):
        if mate != WHO and not are_enemies(probe.match.world, WHO, mate):
            probe.mind.percept.reports[mate] = report_from(probe.match, mate)
    take_in_reports(probe.mind)


@kernel
def _put_state(probe: Probe) -> None:
    """The match will sense this moment again. With their generators reset, its bots notice no difference."""
    match, world, seat = probe.match, probe.match.world, probe.match.seats[WHO]
    decides = world.time % DECISION_MS == 0 and world.players[WHO].alive
    if decides:
        for who in range(len(match.seats)):
            probe.rolls[who] = match.seats[who].mind.memory.rng.rolls
        perceive(match)
        perceive_flags(world, seat)
        for who in range(len(match.seats)):
            match.seats[who].mind.memory.rng.rolls = probe.rolls[who]
    for index in range(len(probe.own_words)):
        probe.copied_words[index] = probe.own_words[index]
    perceive_movers(world, probe.mind)
    _put(probe, world.time)
    _put_body(probe)
    if _put_truth(probe, decides):
        if not seat.is_awake:
            begin_life(probe.mind, world.time)
        remember(probe.mind)
        if seat.communicates:
            _hear_mates(probe)
        _put_game(probe)


@kernel
def _put_command(probe: Probe) -> None:
    player = probe.match.world.players[WHO]
    if _put_truth(probe, player.alive and probe.match.seats[WHO].is_awake):
        _put_vec(probe, player.command.look)
        _put_vec(probe, Vec(player.command.forward, player.command.right, player.command.up))
        _put(probe, player.command.weapon)
        _put_truth(probe, player.command.fire)
        _put_truth(probe, player.command.sprint)
        _put_truth(probe, player.command.reload)


@kernel
def _is_line_free(probe: Probe, start: Vec, stop: Vec) -> bool:
    """The simulator has ways of its own to see players and items, so those are known by their positions."""
    match, world, is_item = probe.match, probe.match.world, False
    if distance(start, eye(world.rules.physics, probe.mind.percept.body)) > 0.0:
        return is_visible(world.scene, start, stop)
    for other in range(len(match.seats)):
        if other != WHO and distance(stop, eye(world.rules.physics, world.scene.bodies[other])) == 0.0:
            return line_of(match, WHO, other) != Line.BLOCKED
    in_sight = match.sightlines.nodes[probe.mind.percept.node]
    for index in range(in_sight.first, in_sight.end):
        if distance(stop, probe.items[match.sightlines.items[index]].position) == 0.0:
            return True
    for index in range(len(probe.mind.routes.graph.landmarks)):
        is_item = is_item or distance(stop, probe.items[index].position) == 0.0
    return not is_item and is_visible(world.scene, start, stop)


@kernel
def _node_for(probe: Probe, goal: int) -> int:
    if goal == NOWHERE or goal >= COVER:
        return probe.cover if goal == COVER else probe.anywhere if goal == ANYWHERE else NOWHERE
    return node_of(probe.mind, probe.places[goal - FIRST_PLACE] if goal >= FIRST_PLACE else goal)


@kernel
def _node_ahead(probe: Probe, goal: int) -> int:
    """The node of the course. One that chases a player is kept between decisions, and during a fall."""
    has_rules = probe.match.seats[WHO].brain == Brain.RULE_LIST
    is_kept = probe.match.world.time % DECISION_MS != 0 or (has_rules and is_falling(probe.mind))
    is_item = FIRST_ITEM <= goal < FIRST_FLAG
    return probe.mind.memory.intent.course.goal if is_kept and not is_item else _node_for(probe, goal)


@kernel
def _path_length(probe: Probe, goal: int) -> float:
    mind, node = probe.mind, _node_ahead(probe, goal)
    if FIRST_ITEM <= goal < FIRST_FLAG:
        nearest = nearest_of(mind, type_of(mind, goal - FIRST_ITEM).kind)
        for rank in range(NEAREST_KEPT):
            if nearest.items[rank] == goal - FIRST_ITEM:
                return nearest.costs[rank] * mind.rules.physics.speed / 1000
    return 0.0 if is_at_node(mind, node) else _OFF_THE_LIST if has_way_to(mind, node) else -1.0


@kernel
def _put_step(probe: Probe, course: Course) -> None:
    mind = probe.mind
    wish = follow_course(mind, course, probe.match.world.time)
    _put_vec(probe, wish.direction)
    _put_vec(probe, mind.memory.follower.facing)
    _put_truth(probe, wish.jump)
    _put_truth(probe, wish.sprint)
    _put_truth(probe, mind.memory.follower.is_blocked)
    _put_vec(probe, switch_to_shoot(mind) if _put_truth(probe, must_shoot_switch(mind)) else ZERO)


@kernel
def _put_find(probe: Probe, node: int) -> int:
    _put_vec(probe, position_of_node(probe.mind, node) if _put_truth(probe, node != NOWHERE) else ZERO)
    return node


@kernel
def answer(probe: Probe, request: int) -> int:
    """Write the answer into `numbers`, and give its length. The arguments are a goal, points and a reach."""
    given, mind, scene = probe.arguments, probe.mind, probe.match.world.scene
    first, second = Vec(given[0], given[1], given[2]), Vec(given[3], given[4], given[5])
    goal, probe.count = int(given[0]), 0
    if request == Request.STATE:
        _put_state(probe)
    elif request == Request.COMMAND:
        _put_command(probe)
    elif request == Request.IS_LINE_FREE:
        _put_truth(probe, _is_line_free(probe, first, second))
    elif request == Request.PATH_LENGTH:
        _put(probe, _path_length(probe, goal))
    elif request == Request.WAY_TO:
        _put_step(probe, Course(_node_ahead(probe, goal), ZERO))
    elif request == Request.WAY_ALONG:
        _put_step(probe, Course(NOWHERE, first))
    elif request == Request.WAYPOINT:
        _put_vec(probe, point_on_the_way(mind, _node_for(probe, goal), given[4]))
    elif request == Request.RANDOM_PLACE:
        probe.anywhere = _put_find(probe, any_place(mind))
    elif request == Request.COVER_FROM:
        probe.cover = _put_find(probe, nearest_cover(scene, mind, first))
    elif request == Request.RANDOM_NUMBER:
        _put(probe, uniform(mind.memory.rng))
    elif request == Request.FIRST_STRETCH:
        stretch = stretch_to(mind, _node_for(probe, goal))
        _put_vec(probe, stretch.ahead)
        _put_vec(probe, stretch.goal)
    else:
        _put(probe, free_share(scene, first, second))
    return probe.count
