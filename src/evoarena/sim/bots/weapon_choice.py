"""Choosing a weapon by range, for any rule set."""

import math
from collections.abc import Iterable

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import as_numpy
from evoarena.sim.bots.aiming import usual_error
from evoarena.sim.bots.mind import Mind, WeaponTable
from evoarena.sim.engine.body import is_loaded
from evoarena.sim.engine.rulebook import TICK_MS, ItemKind, Rulebook, Weapon
from evoarena.sim.navigation.graph import NOWHERE, Graph

_BAND = 100.0  # u of distance that share a row of the table
_BANDS = 24  # the last serves all greater distances
_FIGHTING_BANDS = range(1, 8)  # among which a weapon's best range is sought
_ACROSS = 0.4  # of its speed, at which a target usually crosses the line of fire
_DODGE = 0.4  # of its speed, by which a target ends up away from where it was expected
_FREE_SHOTS = 0.5  # a second: a slow weapon's first shot costs no waiting
_CONTACT = 0.25  # the share of the time that a hand-to-hand weapon touches an enemy who moves
_RELOADS = 0.5  # the share of reloads that fall within a fight
_LEAST_POWER = 0.05  # so that any weapon counts for something

LOYALTY = 1.25  # another weapon must be this much better to be worth the switch
DISTANCES = [(band + 0.5) * _BAND for band in range(_BANDS)]
HAND_TO_HAND = 100.0  # u; a weapon with a shorter best range is carried straight to the enemy
Worths = list[list[float]]  # for each of `DISTANCES`, of each weapon


def estimated_worths(rules: Rulebook) -> Worths:
    weapons = [rules.weapons[index] for index in range(len(rules.weapons))]
    return [[_worth(rules, weapon, distance) for weapon in weapons] for distance in DISTANCES]


def best_ranges(rules: Rulebook, table: Worths) -> list[float]:
    """For each weapon, the distance at which it has most of an edge over the others."""
    ranges = []
    for index in range(len(rules.weapons)):
        edge = max(_FIGHTING_BANDS, key=lambda band: table[band][index] / (math.fsum(table[band]) + 1e-9))
        ranges.append(min((edge + 0.5) * _BAND, 0.6 * (rules.weapons[index].range or math.inf)))
    return ranges


def strengths(table: Worths) -> list[float]:
    """Each weapon's worth over the usual ranges."""
    return [math.fsum(worths) for worths in zip(*(table[band] for band in _FIGHTING_BANDS), strict=True)]


def given_weapons(rules: Rulebook) -> list[int]:
    """Those that a player can spawn with."""
    loadouts = [rules.loadouts[index] for index in range(len(rules.loadouts))]
    return [index for index in range(len(rules.weapons)) if any(one.ammo[index] >= 0 for one in loadouts)]


@kernel
def power_beside(strength: float, best: float) -> float:
    """A weapon's power, where the best on the map has 1."""
    return max(strength / best if strength < best else 1.0, _LEAST_POWER)


def make_weapon_table(rules: Rulebook, graph: Graph, table: Worths) -> WeaponTable:
    best_range, means = best_ranges(rules, table), strengths(table)
    available = set(_within_reach(rules, graph))
    best = max((means[index] for index in available), default=0.0)
    power = [power_beside(mean, best) for mean in means]
    worths, bits = [worth for row in table for worth in row], sum(1 << index for index in available)
    return WeaponTable(worth=worths, best_range=best_range, power=power, available=bits)


def with_tastes(
    table: WeaponTable, weapons: list[str], tastes: Iterable[tuple[str, float, float]]
) -> WeaponTable:
    """The table with fixed worths and powers for the weapons named. The others are a last resort."""
    given = {name: (worth, power) for name, worth, power in tastes}
    worths, powers = zip(*(given.get(name, (1.0, _LEAST_POWER)) for name in weapons), strict=True)
    reaches = as_numpy(table.worth).reshape(_BANDS, -1) > 0
    worth = (reaches * worths).ravel()
    return WeaponTable(
        worth=worth, best_range=table.best_range, power=list(powers), available=table.available
    )


def without_weapon(table: WeaponTable, weapon: int) -> WeaponTable:
    """The table for a player who neither seeks nor draws that weapon."""
    worth, power = as_numpy(table.worth).reshape(_BANDS, -1).copy(), as_numpy(table.power).copy()
    worth[:, weapon], power[weapon] = 0.0, _LEAST_POWER
    return WeaponTable(
        worth=worth.ravel(), best_range=table.best_range, power=power, available=table.available
    )


def _within_reach(rules: Rulebook, graph: Graph) -> list[int]:
    """The weapons that a player can have on this map."""
    landmarks = (graph.landmarks[index] for index in range(len(graph.landmarks)))
    items = [rules.item_types[landmark.type] for landmark in landmarks if landmark.node != NOWHERE]
    return given_weapons(rules) + [item.of for item in items if item.kind == ItemKind.WEAPON]


def _chance(size: float, miss: float) -> float:
    return size / math.sqrt(size * size + miss * miss)


def _worth(rules: Rulebook, weapon: Weapon, distance: float) -> float:
    """A weapon's rough damage a second at that distance, less what the shooter does to itself."""
    physics, radius = rules.physics, weapon.splash_radius
    reach = weapon.range or weapon.speed * weapon.lifetime_ms / 1000
    if distance > reach + 2 * physics.radius or weapon.gravity * distance > weapon.speed * weapon.speed:
        return 0.0
    scatter = distance * (weapon.spread + weapon.spread_limit) / 2
    flight = distance / max(weapon.speed, weapon.top_speed) if weapon.speed else 0.0
    miss = distance * usual_error(weapon, 0.0, _ACROSS * physics.speed / distance)
    sideways = miss + scatter / 2 + _DODGE * physics.speed * flight
    upward = miss / 2 + scatter / 2 + weapon.gravity * flight * flight / 8
    direct = _chance(physics.radius, sideways) * _chance(physics.height / 2, upward)
    near = 0.0 if weapon.bounces or not radius else _chance(radius / 2, sideways)
    own = max(1 - distance / radius, 0) * rules.combat.self_damage if radius else 0
    damage = direct * weapon.damage + (max(near - direct, 0) / 2 - 2 * own) * weapon.splash_damage
    damage *= _CONTACT if weapon.fires_on_contact else 1.0
    reloading_ms = _RELOADS * weapon.reload_ms / max(weapon.magazine, 1)
    shots = 1000 / (max(weapon.refire_ms, TICK_MS) + reloading_ms) + _FREE_SHOTS
    return max(damage, 1e-3) * weapon.pellets * shots


@kernel
def weapon_worth(mind: Mind, weapon: int, distance: float) -> float:
    band = min(int(distance / _BAND), _BANDS - 1)
    return mind.weapon_table.worth[band * len(mind.rules.weapons) + weapon] * (
        1.0 + mind.quirks.liking[weapon]
    )


@kernel
def weapon_power(mind: Mind, weapon: int) -> float:
    """What a weapon is worth to this player over the usual ranges, where the best on the map has about 1."""
    return mind.weapon_table.power[weapon] * (1.0 + mind.quirks.liking[weapon])


@kernel
def preferred_weapon(mind: Mind, distance: float, missile_factor: float, loyalty: float) -> int:
    """The best loaded weapon if missiles count so many times. The one held or being drawn is favoured."""
    best, most = mind.percept.inventory.weapon, -1.0
    for weapon in range(len(mind.rules.weapons)):
        if is_loaded(mind.rules, mind.percept.inventory, weapon):
            worth = weapon_worth(mind, weapon, distance)
            worth *= missile_factor if mind.rules.weapons[weapon].speed > 0.0 else 1.0
            worth *= loyalty if weapon == mind.memory.intent.weapon else 1.0
            if worth > most:
                best, most = weapon, worth
    return best


@kernel
def best_weapon(mind: Mind, distance: float) -> int:
    return preferred_weapon(mind, distance, 1.0, LOYALTY)
