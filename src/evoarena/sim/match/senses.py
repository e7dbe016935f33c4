"""Filling each seat's percept with what its player can see and hear, and nothing else."""

from evoarena.compiled.kernels import SHORTCUTS, inlined_kernel, kernel
from evoarena.compiled.rng import Rng, either_way
from evoarena.compiled.vectors import ZERO, Vec, distance, dot, left_of, length, overlap, unit
from evoarena.sim.bots.mind import ABSENT, DECISION_MS, RAY_COUNT, RAY_LENGTH, FlagView, Glimpse, Mind
from evoarena.sim.engine.arena import Scene, mover_bit
from evoarena.sim.engine.body import UNSEEN_MOVER, centre, eye
from evoarena.sim.engine.collision import ray, trace_map
from evoarena.sim.engine.items import item_position
from evoarena.sim.engine.movers import is_idle, view_mover
from evoarena.sim.engine.powerups import powers
from evoarena.sim.engine.rulebook import TICK_MS, FlagState
from evoarena.sim.engine.sight import Line, line_between, line_between_eyes
from evoarena.sim.engine.world import World, are_enemies
from evoarena.sim.match.audibility import forget_places, sound_reaches
from evoarena.sim.match.state import MatchState, Seat, Sighting
from evoarena.sim.navigation.following import node_under
from evoarena.sim.navigation.graph import KIND_COUNT, Graph
from evoarena.sim.navigation.search import UNREACHED

STEP_MS = 320  # between footsteps; each is heard until the next is due

_BLINK_MS = 1000  # a player who is out of view for less need not be noticed afresh
_MUZZLE_FLASH_MS = 500  # for how long a shot gives an invisible player away
_HEARING_ERROR = 0.15  # of the distance, each way
_AT_HAND = 100.0  # u within which an item is noticed whichever way the player looks
_DISPLAY_MS = 1000  # between updates of where the mates are
_MOVER_SIGHT = Vec(1500.0, 1500.0, 1500.0)  # u; only the legs use what is known of movers


@kernel
def is_in_view(mind: Mind, line: Vec) -> bool:
    """Whether a direction lies in the field of view. Signed squares keep the order and need no root."""
    ahead, edge = dot(line, mind.percept.body.look), mind.reflexes.view_cos
    return ahead * abs(ahead) >= edge * abs(edge) * dot(line, line)


@inlined_kernel
def catches_the_eye(mind: Mind, line: Vec) -> bool:
    """Whether an item or a flag at that offset from the eye is noticed, if nothing is in the way."""
    return (dot(line, line) < _AT_HAND * _AT_HAND) | is_in_view(mind, line)


@inlined_kernel
def has_noticed(mind: Mind, sighting: Sighting, in_view: bool, time: int) -> bool:
    """Whether a player has been in view for as long as the bot needs to react."""
    if in_view:
        if time - sighting.last_in_view > _BLINK_MS:
            sighting.first_in_view = time
        sighting.last_in_view = time
    return in_view and time - sighting.first_in_view >= mind.reflexes.reaction_ms


@kernel
def as_heard(rng: Rng, position: Vec, gap: float) -> Vec:
    """Where a sound seems to come from."""
    east = either_way(rng)
    return position + Vec(east, either_way(rng), 0.0) * (gap * _HEARING_ERROR)


@kernel
def could_see(world: World, mind: Mind, other: int, line: Vec) -> bool:
    inventory = world.players[other].inventory
    shows = world.time - world.players[other].fired_at < _MUZZLE_FLASH_MS
    return is_in_view(mind, line) and (shows or length(line) < powers(world.rules, inventory).seen_within)


@kernel
def take_steps(match: MatchState) -> None:
    """Make the footsteps that are due after a tick. The keys decide that, and not the speed."""
    world = match.world
    for who in range(len(match.seats)):
        seat, body, command = match.seats[who], world.scene.bodies[who], world.players[who].command
        is_due, has_key_down = world.time >= seat.step_ends, command.forward != 0.0 or command.right != 0.0
        if is_due and has_key_down and body.on_ground and not body.crouched:
            keeps_pace = world.time - seat.step_ends < TICK_MS
            seat.step_ends = (seat.step_ends if keeps_pace else world.time) + STEP_MS


@kernel
def line_of(match: MatchState, one: int, other: int) -> Line:
    """The line between the eyes of two players, whichever of them asks."""
    first, second = min(one, other), max(one, other)
    return line_between_eyes(match.world.scene, match.seats[first].sightings[second].blocker, first, second)


@kernel
def _earshot_of(match: MatchState, who: int) -> float:
    """How far the sounds that a player makes now carry."""
    world, combat = match.world, match.world.rules.combat
    noise = combat.hearing if world.time - world.players[who].noise_at < DECISION_MS else 0.0
    steps = combat.footstep_hearing if world.time < match.seats[who].step_ends else 0.0
    return max(noise, steps) if world.scene.bodies[who].solid else 0.0


@kernel
def _hears(match: MatchState, who: int, other: int) -> bool:
    """Whether a player hears another within earshot. A real server has itself left out those who are not."""
    world = match.world
    if match.server_view.is_on or sound_reaches(match.acoustics, world.scene, other, who):
        return True
    # A derived table is made from samples, and so may have missed a line of sight.
    return match.acoustics.table.is_derived and line_of(match, who, other) != Line.BLOCKED


@inlined_kernel
def _perceive_player(match: MatchState, who: int, other: int, line: Line, gap: float) -> None:
    """Update one contact. The line counts as blocked if the player does not look along it."""
    world, seat, body = match.world, match.seats[who], match.world.scene.bodies[other]
    contact, sighting = seat.mind.percept.players[other], seat.sightings[other]
    contact.is_enemy, contact.alive = are_enemies(world, who, other), world.players[other].alive
    contact.seen = has_noticed(seat.mind, sighting, line != Line.BLOCKED, world.time)
    contact.is_shielded = contact.seen and line == Line.SHIELDED
    contact.heard = gap < match.seats[other].earshot and _hears(match, who, other)
    if contact.seen:
        contact.position, contact.velocity = body.position, body.velocity
    elif contact.heard:
        contact.position = as_heard(seat.mind.memory.rng, body.position, gap)


@kernel
def _perceive_pair(match: MatchState, one: int, other: int) -> None:
    world, bodies = match.world, match.world.scene.bodies
    line, one_sees, other_sees = Line.BLOCKED, False, False
    if bodies[one].solid and bodies[other].solid:
        start, end = eye(world.rules.physics, bodies[one]), eye(world.rules.physics, bodies[other])
        one_sees = could_see(world, match.seats[one].mind, other, end - start)
        other_sees = could_see(world, match.seats[other].mind, one, start - end)
        if one_sees or other_sees:
            line = line_of(match, one, other)
    gap = distance(bodies[one].position, bodies[other].position)
    _perceive_player(match, one, other, line if one_sees else Line.BLOCKED, gap)
    _perceive_player(match, other, one, line if other_sees else Line.BLOCKED, gap)


@kernel
def _perceive_items(match: MatchState, mind: Mind) -> None:
    world, percept, count = match.world, mind.percept, 0
    in_sight, viewpoint = match.sightlines.nodes[percept.node], eye(world.rules.physics, percept.body)
    has_snatched = mind.routes.graph.nodes[percept.node].is_twin
    for index in range(in_sight.first, in_sight.end):
        item = match.sightlines.items[index]
        line = item_position(world.scene, world.scene.arena.items[item]) - viewpoint
        percept.glimpses[count] = Glimpse(item, world.item_returns[item] <= world.time)
        is_passed = has_snatched and mind.routes.graph.landmarks[item].node == percept.node
        count += 1 if is_passed | catches_the_eye(mind, line) else 0
    percept.glimpse_count = count


@kernel
def _sees(world: World, seat: Seat, sighting: Sighting, point: Vec) -> bool:
    viewpoint = eye(world.rules.physics, seat.mind.percept.body)
    is_noticed = catches_the_eye(seat.mind, point - viewpoint)
    return is_noticed and line_between(world.scene, sighting.blocker, viewpoint, point) != Line.BLOCKED


@kernel
def perceive_flags(world: World, seat: Seat) -> None:
    """Update the flags: their states and carriers from the score board, and the rest by sight."""
    percept = seat.mind.percept
    for team in range(len(world.scene.arena.bases)):
        flag, sighting = world.flags[team], seat.flag_sightings[team]
        seen = sees_stand = _sees(world, seat, sighting, world.scene.arena.bases[team])
        if flag.state == FlagState.HELD:
            seen = flag.carrier == percept.seat or percept.players[flag.carrier].seen
        elif flag.state == FlagState.DROPPED:
            seen = _sees(world, seat, sighting, flag.position)
        position = flag.position if seen else ZERO
        percept.flags[team] = FlagView(flag.state, flag.changed_at, flag.carrier, seen, position, sees_stand)


@kernel
def free_share(scene: Scene, start: Vec, end: Vec) -> float:
    return trace_map(scene, ray(start, end)).fraction


@kernel
def cast_rays(world: World, mind: Mind, ahead: Vec) -> None:
    start = centre(world.rules.physics, mind.percept.body)
    for index in range(RAY_COUNT):
        end = start + unit(ahead + left_of(ahead) * (1 - index)) * RAY_LENGTH
        mind.percept.rays[index] = RAY_LENGTH * free_share(world.scene, start, end)


@kernel
def _nearest_landmark(graph: Graph, node: int) -> int:
    best, least = ABSENT, UNREACHED
    for kind in range(KIND_COUNT):
        nearest = graph.nearest[node * KIND_COUNT + kind]
        if nearest.costs[0] < least:
            best, least = nearest.items[0], nearest.costs[0]
    return best


@kernel
def _update_team_display(match: MatchState, who: int) -> None:
    """Show this player to its mates."""
    world, mind = match.world, match.seats[who].mind
    is_due = world.time % _DISPLAY_MS == 0 and world.scene.bodies[who].solid
    whereabouts = _nearest_landmark(mind.routes.graph, mind.percept.node) if is_due else ABSENT
    for mate in range(len(match.seats)):
        if not are_enemies(world, who, mate):
            match.seats[mate].mind.percept.players[who].whereabouts = whereabouts


@kernel
def perceive_movers(world: World, mind: Mind) -> None:
    """Update the views of movers. One at rest looks as it did, unless the player steps on or off it."""
    scene, percept, body = world.scene, mind.percept, mind.percept.body
    idle = scene.idle_movers if SHORTCUTS and body.ground_model <= 0 else 0
    unchanged, percept.idle_movers = idle & percept.idle_movers, idle
    for index in range(len(scene.arena.movers) if unchanged != -1 else 0):
        mover = scene.arena.movers[index]
        if unchanged & mover_bit(mover):
            continue
        rests = is_idle(mover, scene.movers[index])
        is_near = overlap(body.position - _MOVER_SIGHT, body.position + _MOVER_SIGHT, mover.low, mover.high)
        percept.movers[index] = view_mover(scene, index, body) if rests or is_near else UNSEEN_MOVER


@kernel
def perceive(match: MatchState) -> None:
    world = match.world
    forget_places(match.acoustics)
    for who in range(len(match.seats)):
        match.seats[who].earshot = _earshot_of(match, who)
    for who in range(len(match.seats)):
        for other in range(who + 1, len(match.seats)):
            _perceive_pair(match, who, other)
        mind, player = match.seats[who].mind, world.players[who]
        if world.scene.bodies[who].solid:
            percept = mind.percept
            percept.time, percept.hurt_at, percept.hurt_from = world.time, player.hurt_at, player.hurt_from
            percept.node = node_under(mind.routes.graph, percept.body, mind.memory.follower)
            _perceive_items(match, mind)
        if mind.percept.team_size > 1:
            _update_team_display(match, who)
