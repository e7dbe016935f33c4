"""Functions beyond the thesis: more ways to fight and to use items, and senses for a team."""

from evoarena.compiled.maths import clamp
from evoarena.sim.bots.knowledge import closest_item, closest_mate, greatest_item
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
from evoarena.sim.bots.tree.primitives import attack_player, go_to, upon
from evoarena.sim.engine.rulebook import ItemKind

_NEAREST, _FARTHEST = 50.0, 2000.0  # u that a bot can wish to fight at
_LONG_WAIT_MS = 30_000

tactic, team_sense = primitives_of("tactics"), primitives_of("team")


@tactic("attackWith", says="attacks {0}, preferring {1}")
def attack_with(
    mind: Mind, player: Player, weapon: WeaponType, reach: float, suitability: float
) -> Behaviour:
    """As `attackPlayer`, with this weapon while it is loaded, at a range in thousands of units (0.05-2)."""
    plain = attack_player(mind, player, suitability)
    wanted = int(clamp(1000 * reach, _NEAREST, _FARTHEST))
    return Behaviour(plain.action, plain.target, plain.suitability, weapon, wanted)


@tactic("holdPlace", says="makes for {0} and keeps watch")
def hold_place(place: Location, suitability: float) -> Behaviour:
    """Go to a place and keep watch there. Shoot at any enemy in sight, on the way too, but pursue none."""
    return upon(Action.HOLD, place, suitability)


@tactic("pickPowerup", says="fetches {0}")
def pick_powerup(item: Powerup, suitability: float) -> Behaviour:
    """Fetch a powerup."""
    return go_to(item, suitability)


@tactic("nearestPowerup", says="the nearest powerup")
def nearest_powerup(mind: Mind) -> Powerup:
    """The soonest reached powerup that is believed to be there."""
    return closest_item(mind, ItemKind.POWERUP)


@tactic("hasPowerup", switch=True, says="it has a powerup|it has no powerup")
def has_powerup(mind: Mind) -> float:
    """1 while the bot has any powerup."""
    return 1.0 if mind.percept.inventory.powered != 0 else 0.0


@tactic("bestHealth", says="the largest health")
def best_health(mind: Mind) -> Health:
    """The largest health item, there or not; of equal ones, that which can be had soonest."""
    return greatest_item(mind, ItemKind.HEALTH)


@tactic("bestArmor", says="the largest armour")
def best_armor(mind: Mind) -> Armor:
    """The largest armour, likewise."""
    return greatest_item(mind, ItemKind.ARMOUR)


@tactic("bestPowerup", says="the best powerup")
def best_powerup(mind: Mind) -> Powerup:
    """The longest-lasting powerup, likewise."""
    return greatest_item(mind, ItemKind.POWERUP)


@tactic("timeUntil", (0, 1), says="{0} will be away for long|{0} is there or due")
def time_until(mind: Mind, item: Item) -> float:
    """Until the item is expected back: 0 if it is believed to be there, 1 from 30 s on or if absent."""
    if item == ABSENT:
        return 1.0
    return clamp(
        (mind.memory.beliefs[item - FIRST_ITEM].back_at - mind.percept.time) / _LONG_WAIT_MS, 0.0, 1.0
    )


@team_sense("nearestMate", says="the nearest mate")
def nearest_mate(mind: Mind) -> Player:
    """The nearest living team-mate, by sight, sound or the team display."""
    return closest_mate(mind)


@team_sense("role", (0, 1), says="it is among its team's last players|it is among its team's first players")
def role(mind: Mind) -> float:
    """The bot's place in its team, for the whole match: 0 for the first, evenly up to 1 for the last."""
    return mind.percept.rank / max(mind.percept.team_size - 1, 1)
