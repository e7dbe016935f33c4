"""The functions of the thesis's deathmatch, which every tree can be made of."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import PI, atan2, clamp, sin
from evoarena.sim.bots.knowledge import closest_enemy, closest_item, has_ammunition, is_in_sight, range_to
from evoarena.sim.bots.mind import ABSENT, Action, Behaviour, Mind, NodeState, doing
from evoarena.sim.bots.tree.definition import (
    Ammo,
    Armor,
    Health,
    Location,
    Player,
    Viewable,
    Weapon,
    WeaponType,
    primitives_of,
)
from evoarena.sim.engine.body import has_bit
from evoarena.sim.engine.rulebook import ItemKind
from evoarena.trees import ADD, COMPLEMENT, LARGEST_NUMBER, MULTIPLY

ACTIVE = 0.1  # the suitability that `sequentialArbiter` compares with
IDLE = Behaviour(Action.STAY, ABSENT, 0.0, ABSENT, 0)

_FULL_PAIN = 30.0  # points of health at which `pain` gives 1
_HALF_DISTANCE = 500.0  # u at which `distanceTo` gives 0.5
_SPIKE_MS = 5000  # in which a spike fades

primitive = primitives_of("basic")


@kernel
def _held(number: float) -> float:
    return clamp(number, -LARGEST_NUMBER, LARGEST_NUMBER)


@kernel
def upon(action: Action, thing: int, suitability: float) -> Behaviour:
    return IDLE if thing == ABSENT else doing(action, thing, suitability)


@primitive("stay", says="stands still")
def stay(suitability: float) -> Behaviour:
    """Stand still."""
    return doing(Action.STAY, ABSENT, suitability)


@primitive("wanderAround", says="tours the map")
def wander_around(suitability: float) -> Behaviour:
    """Tour the map's items, and carry on with the same tour when chosen again."""
    return doing(Action.WANDER, ABSENT, suitability)


@primitive("goTo", says="goes to {0}")
def go_to(place: Location, suitability: float) -> Behaviour:
    """Take the quickest way to a place."""
    return upon(Action.GO_TO, place, suitability)


@primitive("pickHealth", says="fetches {0}")
def pick_health(item: Health, suitability: float) -> Behaviour:
    """Fetch a health item."""
    return go_to(item, suitability)


@primitive("pickAmmo", says="fetches {0}")
def pick_ammo(item: Ammo, suitability: float) -> Behaviour:
    """Fetch ammunition."""
    return go_to(item, suitability)


@primitive("pickWeapon", says="fetches {0}")
def pick_weapon(item: Weapon, suitability: float) -> Behaviour:
    """Fetch a weapon."""
    return go_to(item, suitability)


@primitive("pickArmor", says="fetches {0}")
def pick_armor(item: Armor, suitability: float) -> Behaviour:
    """Fetch armour."""
    return go_to(item, suitability)


@primitive("runAwayFromPlayer", says="runs away from {0}")
def run_away_from_player(player: Player, suitability: float) -> Behaviour:
    """Run straight away from a player, as far as walls allow."""
    return upon(Action.RUN_AWAY, player, suitability)


@primitive("turnLeft", says="turns on the spot")
def turn_left(suitability: float) -> Behaviour:
    """Turn on the spot, half a turn in half a second."""
    return doing(Action.TURN_LEFT, ABSENT, suitability)


@primitive("attackPlayer", says="attacks {0}")
def attack_player(mind: Mind, player: Player, suitability: float) -> Behaviour:
    """Draw the best weapon for the range and fight, or pursue an enemy out of sight. Needs ammunition."""
    can_fight = player != ABSENT and mind.percept.players[player].is_enemy and has_ammunition(mind)
    return doing(Action.ATTACK, player, suitability) if can_fight else IDLE


@primitive("highestActivation")
def highest_activation(first: Behaviour, second: Behaviour) -> Behaviour:
    """The more suitable of the two; the first on a tie."""
    return first if first.suitability >= second.suitability else second


@primitive("suitabilityWeighter")
def suitability_weighter(behaviour: Behaviour, weight: float) -> Behaviour:
    """The behaviour, with its suitability multiplied by the weight."""
    suitability = _held(behaviour.suitability * weight)
    return Behaviour(behaviour.action, behaviour.target, suitability, behaviour.weapon, behaviour.distance)


@primitive("sequentialArbiter")
def sequential_arbiter(first: Behaviour, second: Behaviour) -> Behaviour:
    """The first if its suitability is over 0.1 or the second's is under 0.1; else the second."""
    return first if first.suitability > ACTIVE or second.suitability < ACTIVE else second


@primitive("health", (0, 1), says="it is healthy|it is hurt")
def health(mind: Mind) -> float:
    """Own health: 1 at normal health or more."""
    return min(mind.percept.inventory.health / mind.rules.health.normal, 1.0)


@primitive("ammo", (0, 1), says="its weapon is well loaded|its weapon runs low")
def ammo(mind: Mind) -> float:
    """Ammunition for the weapon in hand, as a share of the most that can be carried."""
    return ammo_for_weapon(mind, mind.percept.inventory.weapon)


@primitive("ammoForWeapon", (0, 1), says="it has much ammunition for {0}|it has little for {0}")
def ammo_for_weapon(mind: Mind, weapon: WeaponType) -> float:
    """Ammunition for a weapon, as a share of the most that can be carried; 0 if it uses none."""
    if weapon == ABSENT or mind.rules.weapons[weapon].max_ammo == 0:
        return 0.0
    return min(mind.percept.inventory.ammo[weapon] / mind.rules.weapons[weapon].max_ammo, 1.0)


@primitive("hasWeapon", switch=True, says="it has {0}|it lacks {0}")
def has_weapon(mind: Mind, weapon: WeaponType) -> float:
    """1 if the bot owns the weapon."""
    return 1.0 if weapon != ABSENT and has_bit(mind.percept.inventory.owned, weapon) else 0.0


@primitive("hasLoadedWeapon", switch=True, says="it can shoot|it cannot shoot")
def has_loaded_weapon(mind: Mind) -> float:
    """1 if any weapon but a hand-to-hand one can fire."""
    return 1.0 if has_ammunition(mind) else 0.0


@primitive("pain", (0, LARGEST_NUMBER), says="it is being hit|it is not being hit")
def pain(mind: Mind) -> float:
    """Health lost since the last decision, over 30."""
    return mind.memory.pain / _FULL_PAIN


@primitive("time", (0, LARGEST_NUMBER), says="it is late in the match|it is early in the match")
def time(mind: Mind) -> float:
    """Seconds since the match began."""
    return mind.percept.time / 1000


@primitive("nearestAmmo", says="the nearest ammunition")
def nearest_ammo(mind: Mind) -> Ammo:
    """The soonest reached ammunition for an owned weapon that is believed to be there."""
    return closest_item(mind, ItemKind.AMMO)


@primitive("nearestArmor", says="the nearest armour")
def nearest_armor(mind: Mind) -> Armor:
    """The soonest reached armour that the bot can take and believes to be there."""
    return closest_item(mind, ItemKind.ARMOUR)


@primitive("nearestHealth", says="the nearest health")
def nearest_health(mind: Mind) -> Health:
    """The soonest reached health that the bot can take and believes to be there."""
    return closest_item(mind, ItemKind.HEALTH)


@primitive("nearestWeapon", says="the nearest weapon")
def nearest_weapon(mind: Mind) -> Weapon:
    """The soonest reached weapon that the bot lacks or has half emptied, and believes to be there."""
    return closest_item(mind, ItemKind.WEAPON)


@primitive("nearestEnemy", says="the nearest enemy")
def nearest_enemy(mind: Mind) -> Player:
    """The nearest enemy in sight; else the nearest that was seen or heard in the last 7.5 s."""
    return closest_enemy(mind)


@primitive("see", switch=True, says="it sees {0}|it does not see {0}")
def see(mind: Mind, thing: Viewable) -> float:
    """1 if the thing is in sight."""
    return 1.0 if is_in_sight(mind, thing) else 0.0


@primitive("seeAnyEnemy", switch=True, says="it sees an enemy|it sees no enemy")
def see_any_enemy(mind: Mind) -> float:
    """1 if an enemy is in sight."""
    return see(mind, closest_enemy(mind))


@primitive("distanceTo", (-1, 1), says="{0} is far away|{0} is near")
def distance_to(mind: Mind, place: Location) -> float:
    """The straight distance by an arctangent: 0 here, 0.5 at 500 units, 1 far away; -1 if absent."""
    return -1.0 if place == ABSENT else atan2(range_to(mind, place), _HALF_DISTANCE) / (PI / 2)


@primitive(ADD)
def add(a: float, b: float) -> float:
    """The sum."""
    return _held(a + b)


@primitive(MULTIPLY)
def multiply(a: float, b: float) -> float:
    """The product; "and" for values of 0 and 1."""
    return _held(a * b)


@primitive(COMPLEMENT)
def complement(x: float) -> float:
    """One less the number; "not" for values of 0 and 1."""
    return _held(1.0 - x)


@primitive("sin", (-1, 1))
def sine(x: float) -> float:
    """The sine of an angle in radians."""
    return clamp(sin(x), -1.0, 1.0)


@primitive("min")
def minimum(a: float, b: float) -> float:
    """The smaller; "and" for values of 0 and 1."""
    return a if a < b else b


@primitive("max")
def maximum(a: float, b: float) -> float:
    """The larger; "or" for values of 0 and 1."""
    return a if a > b else b


@primitive("spike", (0, 1))
def spike(mind: Mind, state: NodeState, x: float) -> float:
    """1 while the number is over 0.5, then falling evenly to 0 in 5 s."""
    if x > 0.5:
        state.until = mind.percept.time + _SPIKE_MS
    return max(state.until - mind.percept.time, 0) / _SPIKE_MS
