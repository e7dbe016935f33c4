"""Choosing an enemy and a weapon, and sizing up the fight."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import dot, unit
from evoarena.sim.bots.knowledge import (
    can_shoot_at,
    carries_a_flag,
    is_in_sight,
    is_known,
    position_of,
    range_to,
)
from evoarena.sim.bots.mind import ABSENT, Mind
from evoarena.sim.bots.style import Style
from evoarena.sim.bots.weapon_choice import preferred_weapon, weapon_power
from evoarena.sim.engine.body import has_bit, is_loaded
from evoarena.sim.engine.powerups import powers
from evoarena.sim.engine.rulebook import NEVER

_UNSEEN = 1e6  # u added to a distance, so that an enemy in sight always comes first
_CARRIER_FIRST = 0.25  # times the distance of an enemy who has the flag
_HEALED_MS = 10_000  # out of sight, after which an enemy's wounds no longer count
_ASSUMED_STACK = 1.25  # times normal health: what an unhurt enemy is taken to have, armour included
_LEAST_STACK = 0.15  # times normal health: what a living enemy has, however often it was hit
_NEAR_MATE = 700.0  # u within which a mate counts in a fight
_FACING = 0.7  # the cosine within which an enemy is looking at the bot
_USUAL_RANGE = 400.0  # u, for which a weapon is held ready


@kernel
def forget_foes(mind: Mind) -> None:
    mind.memory.enemy = ABSENT
    for index in range(mind.percept.player_count):
        foe = mind.memory.foes[index]
        foe.weapon, foe.wounds, foe.seen_at = ABSENT, 0, -NEVER


@kernel
def study_foes(mind: Mind) -> None:
    """Note each enemy's weapon and wounds. A hit is heard, and is put down to the enemy aimed at."""
    percept, memory = mind.percept, mind.memory
    if memory.enemy != ABSENT:
        memory.foes[memory.enemy].wounds += percept.damage_dealt - memory.damage_dealt
    memory.damage_dealt = percept.damage_dealt
    for index in range(percept.player_count):
        contact, foe = percept.players[index], memory.foes[index]
        if not contact.alive:
            foe.weapon, foe.wounds = ABSENT, 0
        elif can_shoot_at(mind, index):
            foe.wounds = 0 if percept.time - foe.seen_at > _HEALED_MS else foe.wounds
            foe.weapon, foe.seen_at = contact.weapon, percept.time


@kernel
def best_enemy(mind: Mind, except_for: int) -> int:
    """The nearest enemy in sight, else the nearest known. The present one counts as nearer than it is."""
    best, least, loyalty = ABSENT, INFINITY, mind.memory.style[Style.TARGET_LOYALTY]
    for index in range(mind.percept.player_count):
        contact = mind.percept.players[index]
        if contact.is_enemy and index != except_for and is_known(mind, index):
            remoteness = range_to(mind, index) / (loyalty if index == mind.memory.enemy else 1.0)
            remoteness *= _CARRIER_FIRST if carries_a_flag(mind, index) else 1.0
            remoteness += 0.0 if can_shoot_at(mind, index) else _UNSEEN
            if remoteness < least:
                best, least = index, remoteness
    return best


@kernel
def saw_enemy_within(mind: Mind, seconds: float) -> bool:
    enemy = mind.memory.enemy
    return enemy != ABSENT and mind.percept.time - mind.memory.foes[enemy].seen_at <= 1000 * seconds


@kernel
def is_engaged(mind: Mind) -> bool:
    """Whether the bot's enemy is in sight, or was a moment ago."""
    return saw_enemy_within(mind, mind.memory.style[Style.LINGER_TIME])


@kernel
def choose_weapon(mind: Mind) -> None:
    """Note the power of the best loaded weapon, and which suits the enemy's distance and the bot's taste."""
    memory, distance = mind.memory, _USUAL_RANGE
    memory.power = 0.0
    for weapon in range(len(mind.rules.weapons)):
        if is_loaded(mind.rules, mind.percept.inventory, weapon):
            memory.power = max(memory.power, weapon_power(mind, weapon))
    if memory.enemy != ABSENT and (is_engaged(mind) or range_to(mind, memory.enemy) < _USUAL_RANGE):
        distance = range_to(mind, memory.enemy)
    missile_value, loyalty = memory.style[Style.MISSILE_VALUE], memory.style[Style.WEAPON_LOYALTY]
    memory.weapon = preferred_weapon(mind, distance, missile_value, loyalty)


@kernel
def top_power(mind: Mind) -> float:
    """The power of the weapon on this map that the bot values most."""
    most = 1e-9
    for weapon in range(len(mind.rules.weapons)):
        if has_bit(mind.weapon_table.available, weapon):
            most = max(most, weapon_power(mind, weapon))
    return most


@kernel
def stack(mind: Mind) -> int:
    return mind.percept.inventory.health + mind.percept.inventory.armour


@kernel
def enemy_stack(mind: Mind) -> float:
    """The health and armour that the bot's enemy is likely to have left."""
    normal, wounds = mind.rules.health.normal, mind.memory.foes[mind.memory.enemy].wounds
    return max(_ASSUMED_STACK * normal - wounds, _LEAST_STACK * normal)


@kernel
def enemy_power(mind: Mind) -> float:
    """The power of the enemy's weapon. One that has not been seen is taken to equal the bot's."""
    weapon = mind.memory.foes[mind.memory.enemy].weapon
    return mind.memory.power if weapon == ABSENT else weapon_power(mind, weapon)


@kernel
def odds(mind: Mind) -> float:
    """How much stronger the bot is than its enemy: 0 is even, and 1 or -1 a sure thing.

    A side's strength is what it can take times what it deals.
    """
    boost = powers(mind.rules, mind.percept.inventory)
    ours = stack(mind) * mind.memory.power * boost.damage_dealt / max(boost.damage_taken, 0.1)
    theirs = enemy_stack(mind) * enemy_power(mind)
    return (ours - theirs) / max(ours + theirs, 1e-9)


@kernel
def numbers(mind: Mind) -> int:
    """The number of mates nearby, less that of the other enemies in sight."""
    count = 0
    for index in range(mind.percept.player_count):
        contact = mind.percept.players[index]
        if contact.is_enemy:
            count -= 1 if contact.seen and index != mind.memory.enemy else 0
        elif is_known(mind, index) and range_to(mind, index) < _NEAR_MATE:
            count += 1
    return count


@kernel
def is_looking_away(mind: Mind, enemy: int) -> bool:
    line = unit(mind.percept.body.position - position_of(mind, enemy))
    return is_in_sight(mind, enemy) and dot(mind.percept.players[enemy].look, line) < _FACING
