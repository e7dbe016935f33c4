"""What a port needs to know of senses and actions, beyond the one line that defines each."""

from evoarena.exporting.rule_planning import slot_name
from evoarena.sim.bots.mind import Action
from evoarena.sim.bots.rule_list.interpreter import USUAL_STYLE
from evoarena.sim.bots.rule_list.orders import SETTINGS, WEAPON_VALUE

_OR_ABSENT = "Absent if there is none."
_BY_ARCTAN = "A distance of d units is given as 2 atan(d / {}) / pi."

SENSES = {
    "health": "Health over normal health, which is 100 points under the bundled rules, and at most 1.",
    "ammo": "0 for a weapon that uses none.",
    "ammoForWeapon": "Also 0 for a weapon that the game lacks.",
    "pain": "In points, of which normal health is 100. It is 0 at a life's first decision, and can pass 1.",
    "time": "It runs on through deaths.",
    "nearestAmmo": _OR_ABSENT,
    "nearestArmor": _OR_ABSENT,
    "nearestHealth": _OR_ABSENT,
    "nearestWeapon": _OR_ABSENT,
    "nearestPowerup": _OR_ABSENT,
    "nearestMate": _OR_ABSENT,
    "bestHealth": _OR_ABSENT,
    "bestArmor": f"There or not; of equal ones, that which can be had soonest. {_OR_ABSENT}",
    "bestPowerup": f"There or not; of equal ones, that which can be had soonest. {_OR_ABSENT}",
    "nearestEnemy": (
        "An enemy is forgotten when either dies, or when the bot comes within 100 units of where it was last "
        f"known. {_OR_ABSENT}"
    ),
    "see": (
        "In the field of view, with a free line; a player only after the reaction time, and an item only "
        "while it is there, within 1500 units. 0 if absent."
    ),
    "seeAnyEnemy": "In the field of view, with a free line from eye to eye, after the reaction time.",
    "distanceTo": f"{_BY_ARCTAN.format(500)} A player is where it was last seen or heard.",
    "timeUntil": (
        "Seconds over 30. An item that was seen taken is expected on time; one found missing, in half its "
        "respawn time."
    ),
    "flag": "The team is MINE or ENEMY. Absent in a mode without flags.",
    "teamFlagBase": "The team is MINE or ENEMY. Absent in a mode without flags.",
    "hasFlag": "0 if absent.",
    "isFlagInState": "The state is HOME, HELD or DROPPED. 0 if the flag is absent.",
    "role": "0 for a bot that plays alone.",
    "missile_offset": _BY_ARCTAN.format(100),
    "path_offset": _BY_ARCTAN.format(100),
    "goal_distance": _BY_ARCTAN.format(2000),
    "left_ray": f"At waist height, up to 1000 units. {_BY_ARCTAN.format(200)}",
    "front_ray": f"Along the path, to a wall. {_BY_ARCTAN.format(200)}",
    "right_ray": f"From the path, to a wall. {_BY_ARCTAN.format(200)}",
    "escape_ahead": (
        "The way out is square to the missile's line, away from where that will pass if the bot runs on. "
        "For a miss of d units its length is 1 - 2 atan(d / 100) / pi."
    ),
    "escape_right": "The other part of the same way out as for escape_ahead, from -1 to 1.",
}

ACTIONS = {
    Action.STAY: "Stand still. A behaviour whose object is absent comes to this too.",
    Action.WANDER: "Tour the map's items in a random order. Carry on with the same tour when chosen again.",
    Action.GO_TO: "Take the quickest way to the target, looking ahead. Do not shoot.",
    Action.RUN_AWAY: "Run straight away from the target, as far as walls allow. Do not shoot.",
    Action.TURN_LEFT: "Turn on the spot, half a turn in half a second.",
    Action.ATTACK: (
        "Draw the decision's weapon if it names one that is loaded, or else the best for the range. While "
        "the target is in sight, circle it, change side every 0.3 to 1.1 s and at walls, and drift to the "
        "decision's distance, or the weapon's best if that is 0. Lead the target by a missile's flight time, "
        "and fire once within 5.7 degrees. While it is out of sight, go to where it was last known."
    ),
    Action.HOLD: (
        "Go to the target, and within 150 units of it face the nearest known enemy or else look all round. "
        "Shoot at any enemy in sight, on the way too, but pursue none."
    ),
}

# The same for a rule list, whose actions are only for the legs.
MOVES = {
    Action.STAY: "Stand still, and aim along the way by which the enemy would come.",
    Action.WANDER: ACTIONS[Action.WANDER],
    Action.GO_TO: "Take the quickest way to the target.",
    Action.RUN_AWAY: "Back straight away from the target. At a wall, sidestep.",
    Action.HOLD: "Go to within 150 units of the target. There, sidestep in a fight, or else stand and aim.",
    Action.FETCH: (
        "Go for the item with the most worth for each second that it takes, or else tour the map. Health and "
        "armour are worth the points that they add, and health up to 2.5 times that when the bot is nearly "
        "dead. A powerup is worth 150. With powers from 0 to 1, a new weapon is worth 20 times its power, "
        "and 100 times what it adds to the bot's; 250 times if that is under 0.6. Ammunition is worth up to "
        "40 times its weapon's power."
    ),
    Action.FIGHT: "Circle the target while it is in sight, and otherwise go to where it was last known.",
    Action.TAKE_COVER: "Go to a place within 640 units that the target cannot see, or else back away.",
}

# Each number of the style but the weapons' values: its name, its usual value, and what it means.
STYLE = [
    (slot_name(one.slot), float(USUAL_STYLE[one.slot]), f"{phrase.capitalize().format('X')}. {one.meaning}")
    for phrase, one in SETTINGS.items()
    if one.values and phrase != WEAPON_VALUE
]
