"""The senses that only some brains ask for: missiles, weapons, mates' health, the radio and the score."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, dot
from evoarena.sim.bots.mind import (
    DECISION_MS,
    FARTHEST_THREAT,
    NO_REPORT,
    NO_THREAT,
    MateReport,
    Mind,
    Threat,
)
from evoarena.sim.engine.body import centre, eye
from evoarena.sim.engine.rulebook import NEVER
from evoarena.sim.engine.sight import is_visible
from evoarena.sim.engine.world import Missile, World, are_enemies
from evoarena.sim.match.senses import is_in_view
from evoarena.sim.match.state import REPORTS_KEPT, MatchState

_NEAR_MISS = 2.0  # player's radii beyond a missile's splash


@kernel
def as_threat(mind: Mind, weapon: int, launched_at: int, position: Vec, velocity: Vec, time: int) -> Threat:
    """A missile as a threat, if it is in view, will pass close by, and has had time to be noticed."""
    physics = mind.rules.physics
    if time - launched_at < mind.reflexes.reaction_ms:
        return NO_THREAT
    line = position - centre(physics, mind.percept.body)
    seconds = -dot(line, velocity) / max(dot(velocity, velocity), 1.0)
    miss = line + velocity * seconds
    reach = mind.rules.weapons[weapon].splash_radius + _NEAR_MISS * physics.radius
    if not 0.0 < seconds < FARTHEST_THREAT or dot(miss, miss) > reach * reach or not is_in_view(mind, line):
        return NO_THREAT
    return Threat(True, weapon, launched_at, seconds, position, velocity)


@kernel
def launch_time(world: World, missile: Missile) -> int:
    return missile.expires - world.rules.weapons[missile.weapon].lifetime_ms


@kernel
def perceive_missiles(world: World, mind: Mind, who: int) -> None:
    soonest, viewpoint = NO_THREAT, eye(world.rules.physics, mind.percept.body)
    for index in range(world.missile_count):
        missile = world.missiles[index]
        if are_enemies(world, who, missile.owner) and not missile.resting:
            launched_at = launch_time(world, missile)
            threat = as_threat(
                mind, missile.weapon, launched_at, missile.position, missile.velocity, world.time
            )
            is_sooner = threat.is_seen and (not soonest.is_seen or threat.seconds_left < soonest.seconds_left)
            if is_sooner and is_visible(world.scene, viewpoint, missile.position):
                soonest = threat
    mind.percept.threat = soonest


@kernel
def _perceive_details(match: MatchState, mind: Mind, other: int) -> None:
    world = match.world
    contact, player = mind.percept.players[other], world.players[other]
    contact.is_firing = (contact.seen or contact.heard) and world.time - player.fired_at < DECISION_MS
    if contact.seen:
        contact.look = world.scene.bodies[other].look
    if contact.seen or not contact.is_enemy:
        contact.weapon = player.inventory.weapon
    if not contact.is_enemy:
        contact.health, contact.armour = player.inventory.health, player.inventory.armour


@kernel
def report_slot(time: int) -> int:
    return (time // DECISION_MS) % REPORTS_KEPT


@kernel
def report_from(match: MatchState, mate: int) -> MateReport:
    """The report that arrives now. It takes a decision or more, so the order of the seats does not matter."""
    sender = match.seats[mate]
    sent_at = match.world.time - max(sender.report_delay_ms, DECISION_MS)
    report = sender.reports[report_slot(sent_at)] if sent_at >= 0 else NO_REPORT
    return report if report.time == sent_at else NO_REPORT


@kernel
def perceive_more(match: MatchState, who: int) -> None:
    world, seat = match.world, match.seats[who]
    percept = seat.mind.percept
    percept.damage_dealt = world.tallies[who].damage_dealt
    percept.picked_up_at = world.players[who].picked_up_at
    perceive_missiles(world, seat.mind, who)
    for other in range(len(match.seats)):
        if other != who:
            _perceive_details(match, seat.mind, other)
            if seat.communicates and not are_enemies(world, who, other):
                percept.reports[other] = report_from(match, other)


@kernel
def team_points(world: World, who: int) -> int:
    points = 0
    for mate in range(world.scene.body_count):
        if not are_enemies(world, who, mate):
            points += world.tallies[mate].captures if world.rules.has_flags else world.tallies[mate].score
    return points


@kernel
def lead_of(world: World, who: int) -> int:
    """The points of a player's side, less those of the best other side."""
    best = -NEVER
    for other in range(world.scene.body_count):
        if are_enemies(world, who, other):
            best = max(best, team_points(world, other))
    return team_points(world, who) - (0 if best == -NEVER else best)


@kernel
def perceive_score(match: MatchState, who: int) -> None:
    """Read the score board and the clock. A real game's client writes them into the percept itself."""
    if not match.server_view.is_on:
        percept = match.seats[who].mind.percept
        percept.lead, percept.left_ms = lead_of(match.world, who), match.ends_at - match.world.time
