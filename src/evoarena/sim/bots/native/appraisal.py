"""Choosing an enemy, and sizing up a fight with it."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import dot, unit
from evoarena.sim.bots.knowledge import (
    can_shoot_at,
    carries_a_flag,
    has_ammunition,
    is_in_sight,
    is_known,
    position_of,
    range_to,
)
from evoarena.sim.bots.mind import ABSENT, Mind
from evoarena.sim.bots.native.plan import Plan, Reason
from evoarena.sim.bots.weapon_choice import preferred_weapon, weapon_power
from evoarena.sim.engine.body import is_loaded
from evoarena.sim.engine.powerups import powers

_UNSEEN = 1e6  # u added to a distance, so that an enemy in sight always comes first
_CARRIER_FIRST = 0.25  # times the distance of an enemy who has the flag
_HEALED_MS = 10_000  # out of sight, after which an enemy's wounds no longer count
_ASSUMED_STACK = 1.25  # times normal health: what an unhurt enemy is taken to have, armour included
_LEAST_STACK = 0.15  # times normal health: what a living enemy has, however often it was hit
_NEAR_MATE = 700.0  # u within which a mate counts in a fight
_NUMBERS_WEIGHT = 0.2  # of edge, for each mate nearby and each further enemy in sight
_FACING = 0.7  # the cosine within which an enemy is looking at the bot
_HOPELESS = -0.4  # the edge below which a bot retreats
_HEARTENED = 0.15  # of edge more that a bot needs to end a retreat than to stay in a fight
_TASTE_SWAY = 0.6  # the strongest liking makes missiles count fourfold


@kernel
def stack(mind: Mind) -> int:
    return mind.percept.inventory.health + mind.percept.inventory.armour


@kernel
def is_engaged(mind: Mind, plan: Plan) -> bool:
    """Whether the bot's enemy is in sight, or was a moment ago."""
    linger_ms = 1000 * plan.tuning.linger_time
    return plan.enemy != ABSENT and mind.percept.time - plan.foes[plan.enemy].seen_at <= linger_ms


@kernel
def favourite_weapon(mind: Mind, plan: Plan, distance: float) -> int:
    """The best loaded weapon for the distance, given the bot's liking for missiles."""
    liking = _TASTE_SWAY * plan.tuning.missile_liking
    return preferred_weapon(mind, distance, (1.0 + liking) / (1.0 - liking))


@kernel
def own_power(mind: Mind) -> float:
    most = 0.0
    for weapon in range(len(mind.rules.weapons)):
        if is_loaded(mind.rules, mind.percept.inventory, weapon):
            most = max(most, weapon_power(mind, weapon))
    return most


@kernel
def study_foes(mind: Mind, plan: Plan) -> None:
    """Note each enemy's weapon and wounds. A hit is heard, and is put down to the enemy aimed at."""
    percept = mind.percept
    if plan.enemy != ABSENT:
        plan.foes[plan.enemy].wounds += percept.damage_dealt - plan.damage_dealt
    plan.damage_dealt = percept.damage_dealt
    for index in range(percept.player_count):
        contact, foe = percept.players[index], plan.foes[index]
        if not contact.alive:
            foe.weapon, foe.wounds = ABSENT, 0
        elif can_shoot_at(mind, index):
            foe.wounds = 0 if percept.time - foe.seen_at > _HEALED_MS else foe.wounds
            foe.weapon, foe.seen_at = contact.weapon, percept.time


@kernel
def best_enemy(mind: Mind, plan: Plan, except_for: int) -> int:
    """The nearest enemy in sight, else the nearest known. The present one counts as nearer than it is."""
    best, least = ABSENT, INFINITY
    for index in range(mind.percept.player_count):
        contact = mind.percept.players[index]
        if contact.is_enemy and index != except_for and is_known(mind, index):
            remoteness = range_to(mind, index) / (plan.tuning.target_loyalty if index == plan.enemy else 1.0)
            remoteness *= _CARRIER_FIRST if carries_a_flag(mind, index) else 1.0
            remoteness += 0.0 if can_shoot_at(mind, index) else _UNSEEN
            if remoteness < least:
                best, least = index, remoteness
    return best


@kernel
def _numbers(mind: Mind, plan: Plan) -> int:
    """The number of mates nearby, less that of the other enemies in sight."""
    count = 0
    for index in range(mind.percept.player_count):
        contact = mind.percept.players[index]
        if contact.is_enemy:
            count -= 1 if contact.seen and index != plan.enemy else 0
        elif is_known(mind, index) and range_to(mind, index) < _NEAR_MATE:
            count += 1
    return count


@kernel
def _is_looking_away(mind: Mind, enemy: int) -> bool:
    line = unit(mind.percept.body.position - position_of(mind, enemy))
    return is_in_sight(mind, enemy) and dot(mind.percept.players[enemy].look, line) < _FACING


@kernel
def edge_over_enemy(mind: Mind, plan: Plan) -> float:
    """How much stronger the bot is than its enemy: 0 is even, and 1 or -1 a sure thing.

    A side's strength is what it can take times what it deals. An unseen weapon is taken to equal the bot's.
    """
    foe, tuning, normal = plan.foes[plan.enemy], plan.tuning, mind.rules.health.normal
    boost = powers(mind.rules, mind.percept.inventory)
    ours = stack(mind) * plan.power * boost.damage_dealt / max(boost.damage_taken, 0.1)
    their_power = plan.power if foe.weapon == ABSENT else weapon_power(mind, foe.weapon)
    theirs = max(_ASSUMED_STACK * normal - foe.wounds, _LEAST_STACK * normal) * their_power
    opening = tuning.opening_weight if _is_looking_away(mind, plan.enemy) else 0.0
    odds = (ours - theirs) / max(ours + theirs, 1e-9)
    return odds + tuning.confidence + opening + _NUMBERS_WEIGHT * _numbers(mind, plan)


@kernel
def weakness(mind: Mind, plan: Plan, is_retreating: bool) -> Reason:
    """Why the bot is unfit to fight its enemy; UNCHANGED if it is fit."""
    if not has_ammunition(mind):
        return Reason.OUT_OF_AMMUNITION
    if mind.rules.has_flags:  # giving way costs more than a life
        return Reason.UNCHANGED
    if stack(mind) < plan.tuning.attack_health:
        return Reason.LOW_ON_HEALTH
    if plan.edge < _HOPELESS + (_HEARTENED if is_retreating else 0.0):
        return Reason.OUTMATCHED
    return Reason.UNCHANGED
