"""Functions beyond the thesis: more ways to fight and to use items."""

from evoarena.compiled.maths import clamp
from evoarena.sim.bots.knowledge import closest_item, greatest_item
from evoarena.sim.bots.mind import ABSENT, FIRST_ITEM, Action, Behaviour, Mind
from evoarena.sim.bots.tree.definition import (
    Armor,
    Health,
    Item,
    Location,
    Player,
    Powerup,
    WeaponType,
    primitives_of,
)
from evoarena.sim.bots.tree.primitives.basic import attack_player, go_to, upon
from evoarena.sim.engine.rulebook import ItemKind

_NEAREST = 50.0  # u: the least distance that a bot can wish to fight at
_FARTHEST = 2000.0  # u: the greatest
_LONG_WAIT_MS = 30_000  # at which `timeUntil` gives 1

primitive = primitives_of("tactics")


@primitive("attackWith", says="attacks {0}, preferring {1}")
def attack_with(
    mind: Mind, player: Player, weapon: WeaponType, reach: float, suitability: float
) -> Behaviour:
    """As `attackPlayer`, with this weapon while it is loaded, at a range in thousands of units (0.05-2)."""
    plain = attack_player(mind, player, suitability)
    wanted = int(clamp(1000 * reach, _NEAREST, _FARTHEST))
    return Behaviour(plain.action, plain.target, plain.suitability, weapon, wanted)


@primitive("holdPlace", says="makes for {0} and keeps watch")
def hold_place(place: Location, suitability: float) -> Behaviour:
    """Go to a place and keep watch there. Shoot at any enemy in sight, on the way too, but pursue none."""
    return upon(Action.HOLD, place, suitability)


@primitive("pickPowerup", says="fetches {0}")
def pick_powerup(item: Powerup, suitability: float) -> Behaviour:
    """Fetch a powerup."""
    return go_to(item, suitability)


@primitive("nearestPowerup", says="the nearest powerup")
def nearest_powerup(mind: Mind) -> Powerup:
    """The soonest reached powerup that is believed to be there."""
    return closest_item(mind, ItemKind.POWERUP)


@primitive("hasPowerup", switch=True, says="it has a powerup|it has no powerup")
def has_powerup(mind: Mind) -> float:
    """1 while the bot has any powerup."""
    return 1.0 if mind.percept.inventory.powered != 0 else 0.0


@primitive("bestHealth", says="the largest health")
def best_health(mind: Mind) -> Health:
    """The largest health item, there or not; of equal ones, that which can be had soonest."""
    return greatest_item(mind, ItemKind.HEALTH)


@primitive("bestArmor", says="the largest armour")
def best_armor(mind: Mind) -> Armor:
    """The largest armour, there or not; of equal ones, that which can be had soonest."""
    return greatest_item(mind, ItemKind.ARMOUR)


@primitive("bestPowerup", says="the best powerup")
def best_powerup(mind: Mind) -> Powerup:
    """The longest-lasting powerup, there or not; of equal ones, that which can be had soonest."""
    return greatest_item(mind, ItemKind.POWERUP)


@primitive("timeUntil", (0, 1), says="{0} will be away for long|{0} is there or due")
def time_until(mind: Mind, item: Item) -> float:
    """The wait for the item: 0 if it is believed to be there, 1 from 30 s on or if it is absent."""
    if item == ABSENT:
        return 1.0
    wait_ms = mind.memory.beliefs[item - FIRST_ITEM].back_at - mind.percept.time
    return clamp(wait_ms / _LONG_WAIT_MS, 0.0, 1.0)
