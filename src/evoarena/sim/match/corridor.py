"""Kadlec's dodging trial: a run from one spawn point to another, where a sentry fires rockets."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import atan2, clamp
from evoarena.compiled.records import Array, Record
from evoarena.compiled.rng import below, either_way, seed_rng
from evoarena.compiled.snapshots import Snapshot, restore
from evoarena.compiled.vectors import ZERO, Vec, cross, distance, dot, flat, unit
from evoarena.sim.bots.aiming import LONGEST_LEAD, drift_aim
from evoarena.sim.bots.dodging.steering import Steering, off_trajectory, right_of
from evoarena.sim.bots.mind import ABSENT, DECISION_MS, Intent, Lane, Mind
from evoarena.sim.bots.motor import drive
from evoarena.sim.engine.game import play_tick, start_game
from evoarena.sim.engine.rulebook import NEVER
from evoarena.sim.engine.spawning import spawn_at
from evoarena.sim.engine.vicinity import trace_body
from evoarena.sim.engine.world import World
from evoarena.sim.match.dodging import dodge
from evoarena.sim.match.extra_senses import perceive_missiles
from evoarena.sim.match.senses import cast_rays
from evoarena.sim.match.state import MatchState
from evoarena.sim.navigation.following import HALT

RUNNER = 0  # its seat
SENTRY = 1  # its seat
FINISH = 0.95  # the share of the way that counts as arriving

_HUGGING = 2.8  # radii along a side ray, which leaves one radius between the body and the wall
_WALL_HIT_MS = 500  # within which a second hit does not count
_ENDLESS = 1_000_000  # rockets and health, for the sentry
_START_SPREAD = 25.0  # u to each side


class TrialCount(Record):
    """What was counted in one trial."""

    progress: float
    ms: int
    damage_taken: int
    health: int
    wall_hits: int
    last_wall_hit: int
    decisions: int
    offset: float  # this and those below are sums over the decisions
    hugging: int
    turning: float
    under_fire: int
    evasion: float


class CorridorTrials(Record):
    start: Vec
    goal: Vec
    weapon: int
    period_ms: int
    ends_at: int  # ms
    steering: Steering
    seeds: Array[int]
    counts: Array[TrialCount]  # one for each seed, and all zero
    trail: Array[Vec]  # the runner's place at each decision of the last trial, as far as there is room
    state: Snapshot  # of the match and of its seats, from before it began
    seats: Snapshot


@kernel
def _line_up(match: MatchState, trials: CorridorTrials, seed: int) -> None:
    world, runner, sentry = match.world, match.seats[RUNNER].mind, match.seats[SENTRY].mind
    seed_rng(runner.memory.rng, seed, RUNNER)
    seed_rng(sentry.memory.rng, seed, SENTRY)
    ahead = unit(flat(trials.goal - trials.start))
    aside = right_of(ahead) * (_START_SPREAD * either_way(runner.memory.rng))
    spawn_at(world, RUNNER, trials.start + aside, ahead)
    spawn_at(world, SENTRY, trials.goal, ZERO - ahead)
    start_game(world, seed)
    inventory = world.players[SENTRY].inventory
    inventory.owned, inventory.weapon = 1 << trials.weapon, trials.weapon
    inventory.ammo[trials.weapon] = inventory.health = _ENDLESS
    runner.memory.lane, runner.memory.dodge = Lane(trials.start, ahead, trials.goal, 0), ahead
    runner.memory.intent = Intent(HALT, ABSENT, ahead, False, world.players[RUNNER].inventory.weapon, False)
    runner.memory.is_dodging = sentry.memory.is_dodging = True  # so that neither follows the graph


@kernel
def _take_aim(world: World, sentry: Mind, ahead: Vec, weapon: int, is_due: bool) -> None:
    """Aim the sentry. It never loses sight of the runner, and does not lead it into a wall."""
    seen, body = sentry.memory.tracks[RUNNER], world.scene.bodies[RUNNER]
    across = right_of(ahead)
    sideways, room = across * dot(body.velocity, across), 1.0
    if is_due:
        flight = distance(body.position, sentry.percept.body.position) / world.rules.weapons[weapon].speed
        lead = sideways * min(flight, LONGEST_LEAD)
        room = trace_body(world.scene, RUNNER, body.position, body.position + lead).fraction
    seen.position, seen.noted_at = body.position, world.time
    seen.velocity = body.velocity - sideways * (1 - room)
    sentry.memory.intent = Intent(HALT, RUNNER, ZERO, is_due, weapon, False)
    drift_aim(sentry)


@kernel
def _decide(world: World, runner: Mind, trials: CorridorTrials, count: TrialCount) -> None:
    """Make one decision of the runner. Here the dodger steers all the time, missile or none."""
    percept, lane, before = runner.percept, runner.memory.lane, runner.memory.dodge
    perceive_missiles(world, runner, RUNNER)
    cast_rays(world, runner, lane.ahead)
    dodge(world, runner, trials.steering, True)
    now = runner.memory.dodge
    if count.decisions < len(trials.trail):
        trials.trail[count.decisions] = percept.body.position
    count.decisions += 1
    count.offset += dot(percept.body.position - lane.start, right_of(lane.ahead))
    count.hugging += 1 if min(percept.rays[0], percept.rays[2]) < _HUGGING * world.rules.physics.radius else 0
    count.turning += abs(atan2(cross(before, now).z, dot(before, now)))
    if percept.threat.is_seen:
        count.under_fire += 1
        count.evasion += dot(now - lane.ahead * dot(now, lane.ahead), unit(off_trajectory(runner)))


@kernel
def _note_tick(world: World, trials: CorridorTrials, count: TrialCount) -> None:
    body, way = world.scene.bodies[RUNNER], flat(trials.goal - trials.start)
    count.progress = clamp(dot(body.position - trials.start, way) / (FINISH * dot(way, way)), 0.0, 1.0)
    if body.hit_wall and world.time - count.last_wall_hit >= _WALL_HIT_MS:
        count.wall_hits, count.last_wall_hit = count.wall_hits + 1, world.time


@kernel
def _run_trial(match: MatchState, trials: CorridorTrials, count: TrialCount) -> None:
    world, runner, sentry = match.world, match.seats[RUNNER].mind, match.seats[SENTRY].mind
    next_shot, count.last_wall_hit = below(sentry.memory.rng, trials.period_ms), -NEVER
    while world.time < trials.ends_at and world.players[RUNNER].alive and count.progress < 1.0:
        if world.players[SENTRY].fired_at >= next_shot:
            next_shot += trials.period_ms
        if world.time % DECISION_MS == 0:
            _decide(world, runner, trials, count)
            _take_aim(world, sentry, runner.memory.lane.ahead, trials.weapon, world.time >= next_shot)
        world.players[RUNNER].command = drive(runner, world.time)
        if sentry.memory.intent.fire or world.players[SENTRY].command.fire:  # it turns fast enough to rest
            world.players[SENTRY].command = drive(sentry, world.time)
        play_tick(world)
        _note_tick(world, trials, count)
    count.ms, count.damage_taken = world.time, world.tallies[RUNNER].damage_taken
    count.health = world.players[RUNNER].inventory.health


@kernel
def run_trials(match: MatchState, trials: CorridorTrials) -> None:
    """Run a trial for each seed. It resets the match itself, as a call from Python would cost too much."""
    for index in range(len(trials.seeds)):
        restore(trials.state)
        restore(trials.seats)
        _line_up(match, trials, trials.seeds[index])
        _run_trial(match, trials, trials.counts[index])
