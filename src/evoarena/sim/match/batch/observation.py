"""What a policy is shown: the layout, and how it is filled from a mind, which is all that any brain has."""

from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import clamp
from evoarena.compiled.records import Array, Record
from evoarena.compiled.vectors import Vec, dot, flat, left_of, length, unit
from evoarena.sim.bots.knowledge import carries_a_flag, closest_item, closest_player, position_of
from evoarena.sim.bots.mind import (
    ABSENT,
    DECISION_MS,
    FARTHEST_THREAT,
    FIRST_FLAG,
    FIRST_PLACE,
    RAY_COUNT,
    RAY_LENGTH,
    Mind,
)
from evoarena.sim.engine.body import SWIMMING, has_bit
from evoarena.sim.engine.rulebook import FlagState
from evoarena.sim.navigation.graph import KIND_COUNT, Graph
from evoarena.sim.rules.schema import MAX_POWERUPS, MAX_WEAPONS

LISTED = 3  # enemies, and as many mates

_FAR = 2000.0  # u that are shown as 1
MUCH = 200.0  # points of health, armour or damage that are shown as 1
_LONG_AGO_MS = 10_000  # the age of news that is shown as 1


class Vector(Record):
    ahead: Annotated[float, "The level part along the player's view"]
    left: Annotated[float, "The level part across it"]
    up: Annotated[float, "The upward part"]


class PlaceObservation(Record):
    known: Annotated[float, "1 if there is such a thing to the player's knowledge; else all its values are 0"]
    direction: Annotated[Vector, "To where it is believed to be, of length 1"]
    distance: Annotated[float, "In a straight line; 1 at 2,000 units"]


class Other(Record):
    place: Annotated[PlaceObservation, "Exact if seen, rough if heard, and else remembered"]
    seen: Annotated[float, "1 if in sight"]
    heard: Annotated[float, "1 if heard"]
    age: Annotated[float, "Of the last news; 1 at 10 s"]
    velocity: Annotated[Vector, "At the last news, if that was a sighting; 1 at twice the running speed"]
    facing: Annotated[float, "If seen, from -1 for looking away to 1 for looking at the player"]
    firing: Annotated[float, "1 if seen or heard to fire"]
    weapon_power: Annotated[float, "If seen or a mate; 1 for the best weapon on the map"]
    health: Annotated[float, "Of a mate; 1 at 200"]
    has_flag: Annotated[float, "1 if it carries one"]


class MissileObservation(Record):
    place: Annotated[PlaceObservation, "Where it is"]
    heading: Annotated[Vector, "Of length 1"]
    time_left: Annotated[float, "Until it is nearest; 1 at 2 s"]


class FlagObservation(Record):
    place: Annotated[
        PlaceObservation, "Its stand, its last known place, or else the stand that it is bound for"
    ]
    base: Annotated[PlaceObservation, "Its stand"]
    held: Annotated[float, "1 while it is carried"]
    dropped: Annotated[float, "1 while it lies away from its stand"]


class Observation(Record):
    alive: Annotated[float, "1; while the player is dead, all values are 0"]
    health: Annotated[float, "1 at 200"]
    armour: Annotated[float, "1 at 200"]
    x: Annotated[float, "From -1 to 1 across the places where a player can go"]
    y: Annotated[float, "Likewise"]
    z: Annotated[float, "Above the lowest of them; 1 at 2,000 units"]
    look_x: Annotated[float, "The view as a vector of length 1, in the map's axes"]
    look_y: Annotated[float, "Likewise"]
    look_z: Annotated[float, "Likewise"]
    velocity: Annotated[Vector, "1 at twice the running speed"]
    on_ground: Annotated[float, "1 if standing"]
    swimming: Annotated[float, "1 if swimming"]
    has_flag: Annotated[float, "1 if carrying one"]
    pain: Annotated[float, "Health lost since the last step; 1 at 200"]
    hurt_from: Annotated[Vector, "The direction of a hit since the last step"]
    damage_dealt: Annotated[float, "Since the last step; 1 at 200"]
    rays: Annotated[Array[float], RAY_COUNT, "Free way 45° left, ahead and 45° right; 1 at 1,000 units"]
    in_hand: Annotated[Array[float], MAX_WEAPONS, "1 for the weapon in hand, in the order of the rule file"]
    ammo: Annotated[Array[float], MAX_WEAPONS, "Of each that is owned; 1 if it is full or needs none"]
    magazine_spent: Annotated[float, "The share of it, under rules with reloading"]
    powerups: Annotated[Array[float], MAX_POWERUPS, "1 for each in effect, in the order of the rule file"]
    enemies: Annotated[Array[Other], LISTED, "Those in sight first, and then the nearest"]
    mates: Annotated[Array[Other], LISTED, "Likewise"]
    missile: Annotated[MissileObservation, "The enemy's missile in view that will soonest pass close by"]
    items: Annotated[
        Array[PlaceObservation],
        KIND_COUNT,
        "The health, armour, weapon, ammunition and powerup of use that is nearest",
    ]
    flags: Annotated[Array[FlagObservation], 2, "The own team's and the enemy's, in capture the flag"]


class Shown(Record):
    """What the last observation stood for, which the next action refers to."""

    enemies: Annotated[Array[int], LISTED]  # things, or ABSENT
    mates: Annotated[Array[int], LISTED]
    items: Annotated[Array[int], KIND_COUNT]
    damage_dealt: int  # so far


@kernel
def share_of(value: float, whole: float) -> float:
    return clamp(value / whole, -1.0, 1.0)


@kernel
def across_the_map(graph: Graph, position: Vec) -> Vec:
    """A position as shares of the map's size."""
    half = Vec(graph.columns, graph.rows, 0.0) * (graph.column_size / 2)
    offset = position - graph.origin - half
    return Vec(share_of(offset.x, half.x), share_of(offset.y, half.y), share_of(offset.z, _FAR))


@kernel
def _show_vector(vector: Vector, ahead: Vec, value: Vec) -> None:
    vector.ahead = clamp(dot(value, ahead), -1.0, 1.0)
    vector.left = clamp(dot(value, left_of(ahead)), -1.0, 1.0)
    vector.up = clamp(value.z, -1.0, 1.0)


@kernel
def _show_velocity(vector: Vector, mind: Mind, ahead: Vec, velocity: Vec) -> None:
    _show_vector(vector, ahead, velocity * (0.5 / mind.rules.physics.speed))


@kernel
def _show_place(place: PlaceObservation, mind: Mind, ahead: Vec, position: Vec) -> None:
    line = position - mind.percept.body.position
    place.known, place.distance = 1.0, share_of(length(line), _FAR)
    _show_vector(place.direction, ahead, unit(line))


@kernel
def _show_body(view: Observation, mind: Mind, ahead: Vec) -> None:
    percept, body, graph = mind.percept, mind.percept.body, mind.routes.graph
    view.alive, view.has_flag = 1.0, carries_a_flag(mind, percept.seat)
    view.health = share_of(percept.inventory.health, MUCH)
    view.armour = share_of(percept.inventory.armour, MUCH)
    place = across_the_map(graph, body.position)
    view.x, view.y, view.z = place.x, place.y, place.z
    view.look_x, view.look_y, view.look_z = body.look.x, body.look.y, body.look.z
    _show_velocity(view.velocity, mind, ahead, body.velocity)
    view.on_ground, view.swimming = body.on_ground, body.water_level >= SWIMMING
    view.pain = share_of(mind.memory.pain, MUCH)
    if percept.time - percept.hurt_at < DECISION_MS:
        _show_vector(view.hurt_from, ahead, percept.hurt_from)
    for index in range(RAY_COUNT):
        view.rays[index] = percept.rays[index] / RAY_LENGTH


@kernel
def _show_belongings(view: Observation, mind: Mind) -> None:
    inventory, weapons = mind.percept.inventory, mind.rules.weapons
    view.in_hand[inventory.weapon] = 1.0
    for index in range(len(weapons)):
        if has_bit(inventory.owned, index):
            is_endless = weapons[index].ammo_per_shot == 0
            full = max(weapons[index].max_ammo, 1)
            view.ammo[index] = 1.0 if is_endless else share_of(inventory.ammo[index], full)
    if weapons[inventory.weapon].magazine > 0:
        view.magazine_spent = share_of(inventory.spent[inventory.weapon], weapons[inventory.weapon].magazine)
    for index in range(MAX_POWERUPS if inventory.powered else 0):
        view.powerups[index] = has_bit(inventory.powered, index)


@kernel
def _show_player(view: Other, mind: Mind, ahead: Vec, who: int) -> None:
    contact, track = mind.percept.players[who], mind.memory.tracks[who]
    _show_place(view.place, mind, ahead, track.position)
    _show_velocity(view.velocity, mind, ahead, track.velocity)
    view.seen, view.heard, view.firing = contact.seen, contact.heard, contact.is_firing
    view.age = share_of(mind.percept.time - track.noted_at, _LONG_AGO_MS)
    view.has_flag = carries_a_flag(mind, who)
    if contact.seen:
        view.facing = share_of(dot(contact.look, unit(mind.percept.body.position - track.position)), 1.0)
    if contact.seen or not contact.is_enemy:
        view.weapon_power = mind.weapon_table.power[contact.weapon]
    if not contact.is_enemy:
        view.health = share_of(contact.health, MUCH)


@kernel
def _show_players(views: Array[Other], listed: Array[int], mind: Mind, ahead: Vec, is_enemy: bool) -> None:
    passed_over = 0
    for rank in range(LISTED):
        who = listed[rank] = closest_player(mind, is_enemy, passed_over)
        if who != ABSENT:
            _show_player(views[rank], mind, ahead, who)
            passed_over |= 1 << who


@kernel
def _show_missile(view: MissileObservation, mind: Mind, ahead: Vec) -> None:
    threat = mind.percept.threat
    if threat.is_seen:
        _show_place(view.place, mind, ahead, threat.position)
        _show_vector(view.heading, ahead, unit(threat.velocity))
        view.time_left = share_of(threat.seconds_left, FARTHEST_THREAT)


@kernel
def _show_flag(view: FlagObservation, mind: Mind, ahead: Vec, team: int) -> None:
    _show_place(view.place, mind, ahead, position_of(mind, FIRST_FLAG + team))
    _show_place(view.base, mind, ahead, position_of(mind, FIRST_PLACE + team))
    state = mind.percept.flags[team].state
    view.held, view.dropped = state == FlagState.HELD, state == FlagState.DROPPED


@kernel
def observe(view: Observation, shown: Shown, mind: Mind) -> None:
    """Fill in the observation of a living player. `view` must be all zero."""
    percept, ahead = mind.percept, unit(flat(mind.percept.body.look))
    _show_body(view, mind, ahead)
    _show_belongings(view, mind)
    view.damage_dealt = share_of(percept.damage_dealt - shown.damage_dealt, MUCH)
    _show_players(view.enemies, shown.enemies, mind, ahead, True)
    _show_players(view.mates, shown.mates, mind, ahead, False)
    _show_missile(view.missile, mind, ahead)
    for kind in range(KIND_COUNT):
        item = shown.items[kind] = closest_item(mind, kind)  # type: ignore[arg-type]
        if item != ABSENT:
            _show_place(view.items[kind], mind, ahead, position_of(mind, item))
    for side in range(2 if mind.rules.has_flags else 0):
        _show_flag(view.flags[side], mind, ahead, percept.team ^ side)
