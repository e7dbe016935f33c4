"""The senses that only rule lists have. They read what the bot has made of its enemy and its weapons."""

from evoarena.sim.bots.appraisal import (
    enemy_power,
    enemy_stack,
    is_looking_away,
    numbers,
    odds,
    saw_enemy_within,
    stack,
    top_power,
)
from evoarena.sim.bots.knowledge import carries_a_flag, has_defenders_role, is_startled, range_to
from evoarena.sim.bots.mind import ABSENT, FIRST_FLAG, FIRST_ITEM, Mind
from evoarena.sim.bots.radio import nearest_caller
from evoarena.sim.bots.tree.definition import RULES, Flag, Item, Location, Player, WeaponType, primitives_of
from evoarena.sim.engine.rulebook import FlagState
from evoarena.trees import LARGEST_NUMBER

_FIGHT_SECONDS = 0.5  # out of sight, after which a fight is over

sense = primitives_of(RULES, only_in_rules=True)
flag_sense = primitives_of("flags", only_in_rules=True)
magazine_sense = primitives_of("magazines", only_in_rules=True)
team_sense = primitives_of("team", only_in_rules=True)
radio_sense = primitives_of("radio", only_in_rules=True)


@sense("theEnemy", says="the enemy")
def the_enemy(mind: Mind) -> Player:
    """The nearest enemy in sight, else the nearest known. It keeps to one until another is much nearer."""
    return mind.memory.enemy


@sense("isInFight", switch=True, says="it is in a fight|it is not in a fight")
def is_in_fight(mind: Mind) -> float:
    """The enemy is in its line of fire, or was within the last half second."""
    return 1.0 if saw_enemy_within(mind, _FIGHT_SECONDS) else 0.0


@sense("knowsOfEnemy", switch=True, says="it knows of an enemy|it knows of no enemy")
def knows_of_enemy(mind: Mind) -> float:
    """It has seen or heard a living enemy in the last 7.5 s."""
    return 1.0 if mind.memory.enemy != ABSENT else 0.0


@sense("wasJustHit", switch=True, says="it was just hit|it was not just hit")
def was_just_hit(mind: Mind) -> float:
    """A player has hurt it within the last half second."""
    return 1.0 if is_startled(mind.percept) else 0.0


@sense("isMissileComing", switch=True, says="a missile is coming|no missile is coming")
def is_missile_coming(mind: Mind) -> float:
    """It sees an enemy's missile that will pass close by within 2 s."""
    return 1.0 if mind.percept.threat.is_seen else 0.0


@sense("isEnemyLookingAway", switch=True, says="the enemy looks away|the enemy does not look away")
def is_enemy_looking_away(mind: Mind) -> float:
    """The enemy is in sight, and is turned over 45 degrees away from it."""
    return 1.0 if mind.memory.enemy != ABSENT and is_looking_away(mind, mind.memory.enemy) else 0.0


@sense("enemyHolds", switch=True, says="the enemy holds {0}|the enemy does not hold {0}")
def enemy_holds(mind: Mind, weapon: WeaponType) -> float:
    """The enemy was last seen with this weapon."""
    enemy = mind.memory.enemy
    return 1.0 if ABSENT not in (enemy, weapon) and mind.memory.foes[enemy].weapon == weapon else 0.0


@sense("ownHealth", says="its health", values=range(10, 200, 10))
def own_health(mind: Mind) -> float:
    """It is counted in points."""
    return float(mind.percept.inventory.health)


@sense("ownArmour", says="its armour", values=range(10, 200, 10))
def own_armour(mind: Mind) -> float:
    """It is counted in points."""
    return float(mind.percept.inventory.armour)


@sense("ownHealthAndArmour", says="its health plus armour", values=range(20, 300, 10))
def own_health_and_armour(mind: Mind) -> float:
    """It is counted in points."""
    return float(stack(mind))


@sense("ownFirepower", says="its firepower", values=range(10, 100, 5), unit="%")
def own_firepower(mind: Mind) -> float:
    """The worth of its best loaded weapon, where the one that it values most on the map has 100."""
    return 100 * mind.memory.power / top_power(mind)


@magazine_sense("ownMagazine", says="its magazine", values=range(10, 100, 10), unit="%")
def own_magazine(mind: Mind) -> float:
    """How full the magazine of the weapon in hand is, from 0 to 100. It is 100 for a weapon without one."""
    inventory = mind.percept.inventory
    size = mind.rules.weapons[inventory.weapon].magazine
    return 100.0 if size == 0 else 100 * (size - inventory.spent[inventory.weapon]) / size


@sense("enemyFirepower", says="the enemy's firepower", values=range(10, 100, 5), unit="%")
def enemy_firepower(mind: Mind) -> float:
    """The worth of the weapon that the enemy was last seen with, or else its own. 0 without an enemy."""
    return 0.0 if mind.memory.enemy == ABSENT else 100 * enemy_power(mind) / top_power(mind)


@sense("enemyHealth", says="the enemy's likely health", values=range(20, 125, 10))
def enemy_health(mind: Mind) -> float:
    """1.25 times normal health, less the damage that it has lately done to the enemy. 0 without an enemy."""
    return 0.0 if mind.memory.enemy == ABSENT else enemy_stack(mind)


@sense("chanceInFight", says="its chance in a fight", values=range(15, 90, 5), unit="%")
def chance_in_fight(mind: Mind) -> float:
    """Its share of both sides' health and armour times firepower, from 0 to 100. 100 without an enemy."""
    return 100.0 if mind.memory.enemy == ABSENT else 50 + 50 * odds(mind)


@sense("unitsTo", says="the distance to {0}", values=range(100, 2001, 100), unit="units")
def units_to(mind: Mind, place: Location) -> float:
    """It is measured in a straight line. What is absent is a billion units away."""
    return LARGEST_NUMBER if place == ABSENT else range_to(mind, place)


@sense("secondsUntil", says="the wait for {0}", values=range(1, 16), unit="s")
def seconds_until(mind: Mind, item: Item) -> float:
    """0 for an item that it believes to be there, and a billion for one that is absent."""
    if item == ABSENT:
        return LARGEST_NUMBER
    return max(mind.memory.beliefs[item - FIRST_ITEM].back_at - mind.percept.time, 0) / 1000


@sense("ownLead", says="its lead", values=range(-4, 7))
def own_lead(mind: Mind) -> float:
    """Its side's score less the best other side's. With flags, only captures count."""
    return float(mind.percept.lead)


@sense("secondsLeft", says="the time left", values=range(5, 61, 5), unit="s")
def seconds_left(mind: Mind) -> float:
    """It runs out when the match ends."""
    return mind.percept.left_ms / 1000


@team_sense("marginInNumbers", says="its margin in numbers", values=range(-2, 3))
def margin_in_numbers(mind: Mind) -> float:
    """The mates within 700 units, less the enemies in sight other than the one that it fights."""
    return float(numbers(mind))


@team_sense("isDefender", switch=True, says="it is a defender|it is not a defender")
def is_defender(mind: Mind) -> float:
    """It is the third or the sixth player of its team."""
    return 1.0 if has_defenders_role(mind) else 0.0


@flag_sense("flagWithMate", says="its own carrier")
def flag_with_mate(mind: Mind) -> Flag:
    """The enemy's flag while a mate carries it."""
    theirs = 1 - mind.percept.team
    is_held = mind.rules.has_flags and mind.percept.flags[theirs].state == FlagState.HELD
    return FIRST_FLAG + theirs if is_held and not carries_a_flag(mind, mind.percept.seat) else ABSENT


@flag_sense("stolenFlag", says="its stolen flag")
def stolen_flag(mind: Mind) -> Flag:
    """Its own flag while that is carried or lies dropped."""
    own = mind.percept.team
    is_away = mind.rules.has_flags and mind.percept.flags[own].state != FlagState.HOME
    return FIRST_FLAG + own if is_away else ABSENT


@radio_sense("mateInNeed", says="the mate who calls for help")
def mate_in_need(mind: Mind) -> Player:
    """The nearest mate who has reported an enemy in sight in the last 1.5 s. Both must talk."""
    return nearest_caller(mind)
