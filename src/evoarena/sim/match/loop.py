"""The loop of a match: sense, decide, act, and let the world answer."""

from evoarena.compiled.kernels import kernel, usual_program
from evoarena.compiled.vectors import distance
from evoarena.sim.bots.aiming import drift_aim
from evoarena.sim.bots.behaviours import carry_out
from evoarena.sim.bots.dodging.lanes import take_lane
from evoarena.sim.bots.dodging.steering import DodgeStyle
from evoarena.sim.bots.human.drawing import draw_person
from evoarena.sim.bots.human.lapses import lapse
from evoarena.sim.bots.hunter import decide_as_hunter
from evoarena.sim.bots.mind import ABSENT, DECISION_MS, Action
from evoarena.sim.bots.motor import drive
from evoarena.sim.bots.native.machine import begin_plan, decide_as_native
from evoarena.sim.bots.native.teamwork import claim_of
from evoarena.sim.bots.radio import report_by_rules, report_of, take_in_reports
from evoarena.sim.bots.remembering import begin_life, open_mind, remember
from evoarena.sim.bots.rule_list.acting import act
from evoarena.sim.bots.rule_list.interpreter import decide_by_rules
from evoarena.sim.bots.tree.interpreter import decide_by_tree
from evoarena.sim.engine.body import has_bit
from evoarena.sim.engine.game import play_tick, start_game
from evoarena.sim.engine.rulebook import NEVER, NOBODY
from evoarena.sim.engine.world import EventKind, World, are_enemies, emit
from evoarena.sim.match.cover import find_cover
from evoarena.sim.match.dodging import dodge
from evoarena.sim.match.extra_senses import (
    perceive_missiles,
    perceive_more,
    perceive_score,
    report_slot,
    team_points,
)
from evoarena.sim.match.prediction import catch_up, foresee
from evoarena.sim.match.senses import perceive, perceive_flags, perceive_movers, take_steps
from evoarena.sim.match.state import STUCK_DECISIONS, Brain, MatchState, Seat
from evoarena.sim.navigation.graph import NOWHERE

_STUCK_WITHIN = 32.0  # u from where it was, within which a bot has got nowhere


@kernel
def _start(match: MatchState) -> None:
    start_game(match.world, match.seed)
    for who in range(len(match.seats)):
        seat = match.seats[who]
        open_mind(seat.mind, match.seed, who)
        percept = seat.mind.percept
        percept.player_count = len(match.seats)
        percept.seat, percept.team = who, match.world.players[who].team
        seat.flag_sightings[0].blocker.shape = seat.flag_sightings[1].blocker.shape = NOBODY
        for other in range(len(match.seats)):
            seat.sightings[other].last_in_view, seat.sightings[other].blocker.shape = -NEVER, NOBODY
            if not are_enemies(match.world, who, other):
                percept.team_size += 1
                percept.rank += 1 if other < who else 0
    match.has_started = True


@kernel
def _dodge(match: MatchState, who: int) -> None:
    world, seat, mind = match.world, match.seats[who], match.seats[who].mind
    perceive_missiles(world, mind, who)
    mind.memory.is_dodging = take_lane(mind, seat.steering.style == DodgeStyle.RATING)
    if mind.memory.is_dodging:
        dodge(world, mind, seat.steering, match.server_view.has_rays)


@kernel
def _decide(match: MatchState, who: int) -> None:
    seat, time = match.seats[who], match.world.time
    mind, memory = seat.mind, seat.mind.memory
    if seat.is_human and not mind.quirks.are_drawn:
        draw_person(mind, seat.traits)
    if not seat.is_awake:
        begin_life(mind, time)
        begin_plan(mind, seat.plan)
        seat.is_awake, seat.travelling_for = True, 0
    perceive_flags(match.world, seat)
    remember(mind)
    if seat.brain == Brain.NATIVE:
        perceive_more(match, who)
        decide_as_native(mind, seat.plan)
        if seat.is_human:
            lapse(mind)
        if seat.communicates:
            seat.reports[report_slot(time)] = report_of(mind, claim_of(mind, seat.plan))
    elif seat.brain == Brain.RULE_LIST:
        perceive_more(match, who)
        perceive_score(match, who)
        if seat.communicates:
            take_in_reports(mind)
        memory.behaviour = decide_by_rules(mind, seat.rule_table)
        if memory.behaviour.action == Action.TAKE_COVER:
            find_cover(match.world.scene, mind)
        memory.intent = act(mind, memory.behaviour)
        if seat.communicates:
            seat.reports[report_slot(time)] = report_by_rules(mind)
    else:
        is_hunter = seat.brain == Brain.HUNTER
        memory.behaviour = decide_as_hunter(mind) if is_hunter else decide_by_tree(mind, seat.steps)
        memory.intent = carry_out(mind, memory.behaviour)
    if memory.intent.aim_at != ABSENT:
        drift_aim(mind)
    if seat.steering.style != DodgeStyle.NONE:
        _dodge(match, who)


@kernel
def _watch_for_sticking(world: World, seat: Seat, who: int) -> None:
    """Report a bot as stuck if it has tried to travel for two seconds in vain, or is in a trap."""
    goal, position = seat.mind.memory.intent.course.goal, world.scene.bodies[who].position
    if goal == NOWHERE or goal == seat.mind.percept.node:
        seat.travelling_for = 0
        return
    slot = seat.travelling_for % STUCK_DECISIONS
    nodes = seat.mind.routes.graph.nodes
    is_trapped = nodes[seat.mind.percept.node].is_trap and not nodes[goal].is_trap
    is_held = is_trapped or distance(seat.trail[slot], position) < _STUCK_WITHIN
    if seat.travelling_for >= STUCK_DECISIONS and is_held:
        emit(world, EventKind.STUCK, who, who, 0, DECISION_MS)
    seat.trail[slot] = position
    seat.travelling_for += 1


@kernel
def has_winner(match: MatchState) -> bool:
    for who in range(len(match.seats) if match.score_limit > 0 else 0):
        if team_points(match.world, who) >= match.score_limit:
            return True
    return False


@kernel
def _is_any_dead(world: World, players: int) -> bool:
    for who in range(world.scene.body_count if players else 0):
        if has_bit(players, who) and not world.players[who].alive:
            return True
    return False


@usual_program
def advance(match: MatchState, ticks: int, watched: int) -> None:
    """Play on for some ticks, while the players with a bit in `watched` live. Stopping changes nothing."""
    world = match.world
    if not match.has_started:
        _start(match)
    for _ in range(ticks):
        if world.time >= match.ends_at or has_winner(match) or _is_any_dead(world, watched):
            break
        if match.server_view.is_on:
            catch_up(world, match.server_view)
        deciding = world.time % DECISION_MS == 0
        if deciding:
            perceive(match)
        for who in range(len(match.seats)):
            seat, player = match.seats[who], world.players[who]
            seat.is_awake = seat.is_awake and player.alive
            if seat.brain == Brain.OUTSIDE or not player.alive or world.time < seat.starts_at:
                continue
            if deciding:
                _decide(match, who)
                _watch_for_sticking(world, seat, who)
            if seat.is_awake:
                perceive_movers(world, seat.mind)
                player.command = drive(seat.mind, world.time)
        if match.server_view.is_on:
            foresee(world, match.server_view)
        else:
            play_tick(world)
            take_steps(match)
