"""What a rule can order: a move for the legs, or one number of the style."""

from collections.abc import Iterable
from typing import NamedTuple

from evoarena.sim.bots.mind import Action
from evoarena.sim.bots.style import FIRST_ITEM_VALUE, FIRST_WEAPON_VALUE, Style
from evoarena.sim.bots.tree.definition import RULES
from evoarena.sim.engine.rulebook import ItemKind
from evoarena.trees import Node


class Move(NamedTuple):
    action: Action
    meaning: str
    about: Node | None = None  # its object, unless the phrase leaves a gap for one
    group: str = RULES


class Setting(NamedTuple):
    slot: int  # in `Memory.style`
    usual: float  # as it is written, like `values`
    values: Iterable[float]  # that evolution tries; a rule may have any from the least to the greatest
    meaning: str
    group: str = RULES


_ENEMY = Node("theEnemy")

MOVES = {
    "fetch the best item": Move(
        Action.FETCH, "Go for the item that is worth most for the time that it takes, or else tour the map."
    ),
    "fight the enemy": Move(
        Action.FIGHT, "Circle an enemy in sight at the fighting range, and go after one that is not.", _ENEMY
    ),
    "chase the enemy": Move(Action.GO_TO, "Take the quickest way to where the enemy was last known.", _ENEMY),
    "retreat": Move(Action.RUN_AWAY, "Back straight away from the enemy, as far as walls allow.", _ENEMY),
    "take cover": Move(
        Action.TAKE_COVER, "Go to a place nearby that is hidden from the enemy, or else retreat.", _ENEMY
    ),
    "go to {0}": Move(Action.GO_TO, "Take the quickest way there."),
    "hold {0}": Move(
        Action.HOLD, "Go to within 150 units, and aim where the enemy would appear. Sidestep in a fight."
    ),
    "tour the map": Move(Action.WANDER, "Visit the map's items in a random order."),
    "stand still": Move(Action.STAY, "Make no sound, and aim where the enemy would appear."),
    "escort its carrier": Move(
        Action.HOLD, "Keep beside the mate who has the enemy's flag.", Node("flagWithMate"), "flags"
    ),
    "intercept the thief": Move(
        Action.GO_TO,
        "Go for its own flag while that is away. If it does not know where, it tries the enemy's base.",
        Node("stolenFlag"),
        "flags",
    ),
    "defend its base": Move(
        Action.HOLD, "Hold its own flag's stand.", Node("teamFlagBase", (Node("MINE"),)), "flags"
    ),
}

_VALUES = 0, 10, 25, 35, 50, 70, 100, 140, 200, 280, 400, 600, 1000  # %
_SHARES = range(0, 101, 10)  # %
_ITEM_KINDS = {
    ItemKind.HEALTH: "health",
    ItemKind.ARMOUR: "armour",
    ItemKind.WEAPON: "weapons",
    ItemKind.AMMO: "ammunition",
    ItemKind.POWERUP: "powerups",
}
WEAPON_VALUE = "value {0} at {1}%"
HOLD_FIRE = "hold fire"
TALK = "talk to its mates"

SETTINGS = {
    "shoot at an enemy within {0} units": Setting(
        Style.FIRE_RANGE,
        3000,
        (300, 600, 1000, 1500, 2000, 3000, 10_000),
        "It shoots whatever its legs do.",
    ),
    HOLD_FIRE: Setting(Style.FIRE_RANGE, 0, (), "It also reloads a magazine that is well spent."),
    "keep shooting for {0} s after losing sight": Setting(
        Style.LINGER_TIME,
        0.3,
        (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3),
        "It aims where the enemy was heading.",
    ),
    "watch for a hidden enemy within {0} units": Setting(
        Style.WATCH_RANGE,
        800,
        (0, 200, 400, 600, 800, 1000, 1300, 1600, 2000, 3000),
        "On the move, it faces one that it has just seen or heard.",
    ),
    "value missile weapons at {0}%": Setting(
        Style.MISSILE_VALUE, 100, _VALUES, "It draws those more or less readily."
    ),
    WEAPON_VALUE: Setting(
        FIRST_WEAPON_VALUE, 100, _VALUES, "It draws and fetches that more or less readily."
    ),
    "value the weapon in hand at {0}%": Setting(
        Style.WEAPON_LOYALTY, 125, (100, 110, 125, 150, 200, 300, 500), "A change of weapons takes time."
    ),
    "fight at {0}% of the weapon's best range": Setting(
        Style.FIGHT_RANGE, 100, (10, 20, 35, 50, 70, 100, 140, 200, 300), "It drifts there while it circles."
    ),
    "change sides every {0} s": Setting(
        Style.STRAFE_TIME,
        0.7,
        (0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5),
        "That is a mean. It also turns at walls.",
    ),
    "jump at {0}% of the changes": Setting(
        Style.JUMP_CHANCE, 0, _SHARES, "The changes are those of side in a fight."
    ),
    "dodge {0}% of the missiles": Setting(
        Style.DODGE_CHANCE, 90, _SHARES, "It can dodge only those that it sees coming."
    ),
    "weave {0}% under fire": Setting(
        Style.WEAVING, 0, _SHARES, "It zigzags where less of its way than this runs across the enemy's sight."
    ),
    **{
        f"value {word} at {{0}}%": Setting(
            FIRST_ITEM_VALUE + kind, 100, _VALUES, "This multiplies the worth of such items."
        )
        for kind, word in _ITEM_KINDS.items()
    },
    "grab items within {0} units": Setting(
        Style.GRAB_RANGE,
        0,
        (0, 100, 200, 300, 450, 600, 800, 1100, 1500),
        "It breaks off any other move for one that is worth 20 points of health.",
    ),
    "favour items within {0} units": Setting(
        Style.AT_HAND,
        250,
        (0, 100, 250, 500, 800, 1200, 2000, 4000),
        "It counts 0.3 s for swerving to these, and 1.5 s for setting off to any other.",
    ),
    "ignore items worth under {0} health": Setting(
        Style.LEAST_WORTH,
        0,
        (0, 5, 10, 15, 25, 40, 60, 100),
        "It counts all worth in points of health.",
    ),
    "wait up to {0} s for an item": Setting(
        Style.PATIENCE,
        2.5,
        (0, 0.5, 1, 1.5, 2.5, 4, 6, 10),
        "It sets off to be there when that returns.",
    ),
    "value denying items at {0}%": Setting(
        Style.DENIAL,
        0,
        (0, 25, 50, 100, 150, 200, 300, 500),
        "This share of their amount is added to the worth of health and armour, however it values them.",
    ),
    "shun items within {0} units of the enemy": Setting(
        Style.FEAR_RANGE, 0, (0, 200, 400, 600, 900, 1300, 2000), "It still takes those that it is nearer to."
    ),
    "leave items to a needier mate within {0} units": Setting(
        Style.SHARING_RANGE,
        400,
        (0, 200, 400, 600, 1000, 1500),
        "The distance is that from the mate to the item.",
        "team",
    ),
    TALK: Setting(
        Style.SILENCE,
        0,
        (),
        "Mates that talk learn each other's enemies, claims to items and the times at which items return.",
        "radio",
    ),
}

# The parts of the style for which no rule has a number.
FIXED = {Style.TARGET_LOYALTY: 1.5, Style.SHARING_GAP: 25, Style.GOOD_WEAPON: 0.6, Style.SILENCE: 1}


def scale_of(phrase: str) -> float:
    """What a setting's number is divided by."""
    return 100.0 if "%" in phrase else 1.0
