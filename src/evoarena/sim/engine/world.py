"""The whole state of a game, and the events from which its statistics derive."""

import enum
from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import SHARED, Array, Record, Value
from evoarena.compiled.rng import Rng, scramble
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.body import Command, Inventory
from evoarena.sim.engine.rulebook import MAX_ITEMS, MAX_PLAYERS, NOBODY, FlagState, PerWeapon, Rulebook
from evoarena.sim.rules.schema import MAX_ITEM_CLASSES, MAX_WEAPONS

MAX_MISSILES = 512
MAX_DROPS = 32  # a power of two
_DETAILS = 64  # the room for an event's detail in its hash
_KINDS = 16  # and for its kind


class Cause(enum.IntEnum):
    """What did some damage. Numbers below these are weapons."""

    FALL = MAX_WEAPONS
    LAVA = MAX_WEAPONS + 1
    SLIME = MAX_WEAPONS + 2
    DROWNING = MAX_WEAPONS + 3
    HURT_VOLUME = MAX_WEAPONS + 4
    VOID = MAX_WEAPONS + 5
    CRUSH = MAX_WEAPONS + 6
    TELEFRAG = MAX_WEAPONS + 7


class EventKind(enum.IntEnum):
    SPAWN = 0
    SHOT = 1  # detail: the weapon
    DAMAGE = 2  # to the subject; detail: the cause
    DEATH = 3  # of the subject; detail: the cause; amount: what it adds to the actor's score
    PICKUP = 4  # detail: the item type
    JUMP = 5
    LANDING = 6
    LAUNCH = 7
    TELEPORT = 8
    STUCK = 9  # amount: for how many ms
    GUARDING = 10  # near the own flag's stand; amount: for how many ms
    FLAG_RESET = 11  # it went home by itself; the subject dropped it; detail, here and below: the flag's team
    FLAG_DROP = 12
    FLAG_TAKE = 13
    FLAG_RETURN = 14  # amount, here and below: what it adds to the actor's score
    CAPTURE = 15


class Event(Value):
    kind: EventKind
    time: int
    actor: int  # for what the map did, the player that it happened to
    subject: int
    detail: int
    amount: int
    position: Vec  # of the subject


class Tally(Record):
    score: int
    frags: int
    deaths: int
    suicides: int
    deaths_by_map: int
    damage_dealt: int
    damage_taken: int
    stuck_ms: int
    captures: int
    flag_takes: int
    flag_returns: int
    guarding_ms: int
    shots: PerWeapon
    kills: Annotated[Array[int], MAX_WEAPONS + len(Cause)]
    pickups: Annotated[Array[int], MAX_ITEM_CLASSES]


class Player(Record):
    team: int
    alive: bool
    inventory: Inventory
    command: Command
    died_at: int
    protected_until: int
    lowering: bool
    weapon_wait_ms: int
    fired_at: int
    sprinted_at: int
    reloading: bool
    extra_spread: float
    breath_ends: int
    gasps: int
    burned_at: int
    pushed_by: int
    pushed_at: int
    hurt_at: int
    hurt_from: Vec  # the direction, as the screen shows it
    noise_at: int
    picked_up_at: int


class Missile(Record):
    position: Vec
    velocity: Vec
    source: Vec  # where it was launched, or last bounced
    weapon: int
    owner: int
    power: float
    expires: int
    bounces: int
    resting: bool


class Drop(Record):
    """An item that a dead player left."""

    position: Vec
    low: Vec  # of the box in which soles touch it
    high: Vec
    type: int
    amount: int
    expires: int


class Flag(Record):
    state: FlagState
    changed_at: int
    carrier: int  # or NOBODY
    dropped_by: int
    position: Vec


class World(Record):
    scene: Scene
    rules: Annotated[Rulebook, SHARED]
    time: int  # ms
    rng: Rng
    spawned_at: int  # when anybody last did
    players: Annotated[Array[Player], MAX_PLAYERS]
    item_returns: Annotated[Array[int], MAX_ITEMS]  # an item is there from this time on
    missiles: Annotated[Array[Missile], MAX_MISSILES]
    missile_count: int
    drops: Annotated[Array[Drop], MAX_DROPS]
    drop_count: int  # how many there have been; the oldest is overwritten
    drops_gone: int  # so many of the first are gone for sure
    flags: Annotated[Array[Flag], 2]
    tallies: Annotated[Array[Tally], MAX_PLAYERS]
    event_hash: int
    event_count: int
    log: Array[Event]  # as many of the events as it has room for


@kernel
def are_enemies(world: World, one: int, other: int) -> bool:
    return world.players[one].team != world.players[other].team


@kernel
def is_hazard(cause: int) -> bool:
    """Whether the cause of a death is the map: a pit, a liquid, a fall or crushing."""
    return Cause.FALL <= cause <= Cause.CRUSH


@kernel
def _count(world: World, event: Event) -> None:
    actor, subject = world.tallies[event.actor], world.tallies[event.subject]
    hostile = are_enemies(world, event.actor, event.subject)
    if event.kind == EventKind.SHOT:
        actor.shots[event.detail] += 1
    elif event.kind == EventKind.DAMAGE:
        subject.damage_taken += event.amount
        actor.damage_dealt += event.amount if hostile else 0
    elif event.kind == EventKind.DEATH:
        subject.deaths += 1
        subject.deaths_by_map += 1 if is_hazard(event.detail) else 0
        actor.score += event.amount
        if hostile:
            actor.frags += 1
            actor.kills[event.detail] += 1
        elif event.actor == event.subject:
            actor.suicides += 1
    elif event.kind == EventKind.PICKUP:
        actor.pickups[event.detail] += 1
    elif event.kind == EventKind.STUCK:
        actor.stuck_ms += event.amount
    elif event.kind == EventKind.GUARDING:
        actor.guarding_ms += event.amount
    elif event.kind >= EventKind.FLAG_TAKE:
        actor.score += event.amount
        actor.flag_takes += 1 if event.kind == EventKind.FLAG_TAKE else 0
        actor.flag_returns += 1 if event.kind == EventKind.FLAG_RETURN else 0
        actor.captures += 1 if event.kind == EventKind.CAPTURE else 0


@kernel
def emit(world: World, kind: EventKind, actor: int, subject: int, detail: int, amount: int) -> None:
    """Count, hash and perhaps log an event, and make its noise. All that happens passes through here."""
    actor = subject if actor == NOBODY else actor
    event = Event(kind, world.time, actor, subject, detail, amount, world.scene.bodies[subject].position)
    _count(world, event)
    packed = (((amount * _DETAILS + detail) * MAX_PLAYERS + actor) * MAX_PLAYERS + subject) * _KINDS + kind
    world.event_hash = scramble(scramble(world.event_hash + world.time) + packed)
    if not EventKind.STUCK <= kind <= EventKind.FLAG_RESET:
        world.players[subject].noise_at = world.time
    if world.event_count < len(world.log):
        world.log[world.event_count] = event
    world.event_count += 1
