"""What a policy chooses, and the intent that this is for the motor that all brains share."""

import enum
from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import PI, TURN, cos, sin
from evoarena.compiled.records import Record
from evoarena.compiled.vectors import ZERO, Vec, flat, left_of, unit
from evoarena.sim.bots.aiming import drift_aim
from evoarena.sim.bots.behaviours import tour
from evoarena.sim.bots.knowledge import node_of, range_to
from evoarena.sim.bots.mind import ABSENT, FIRST_FLAG, FIRST_PLACE, Intent, Lane, Mind
from evoarena.sim.bots.weapon_choice import best_weapon
from evoarena.sim.engine.body import is_loaded
from evoarena.sim.match.batch.observation import LISTED, Shown
from evoarena.sim.navigation.following import HALT, Course
from evoarena.sim.rules.schema import MAX_WEAPONS

_SLIGHT_TURN = PI / 12  # radians in one decision
_SHARP_TURN = PI / 4


class Move(enum.IntEnum):
    """Stand, run straight relative to the view, or follow the route to a thing in the observation."""

    STAY = 0
    FORWARD = 1
    FORWARD_LEFT = 2
    LEFT = 3
    BACK_LEFT = 4
    BACK = 5
    BACK_RIGHT = 6
    RIGHT = 7
    FORWARD_RIGHT = 8
    TO_HEALTH = 9  # these five in the order of `ItemKind`
    TO_ARMOUR = 10
    TO_WEAPON = 11
    TO_AMMO = 12
    TO_POWERUP = 13
    TO_ENEMY = 14
    TO_MATE = 15
    TO_OWN_FLAG = 16
    TO_ENEMY_FLAG = 17
    TO_OWN_BASE = 18
    WANDER = 19


class Turn(enum.IntEnum):
    """By 15 degrees, or sharply by 45."""

    NONE = 0
    LEFT = 1
    RIGHT = 2
    SHARP_LEFT = 3
    SHARP_RIGHT = 4


class Choice(Record):
    move: Annotated[Move, "A `Move`. With nothing to go to, the player stays"]
    turn: Annotated[Turn, "A `Turn`. With none, a player on a route looks along it. Aiming overrides it"]
    aim: Annotated[int, "0 at nobody, or 1 to 3 at `enemies[0]` to `enemies[2]`, if known"]
    fire: Annotated[int, "1 to fire while aiming, once on target and in range"]
    jump: Annotated[int, "1 to jump, if on the ground"]
    weapon: Annotated[int, "1 to 16 for that of the rule file, if loaded; else the best for the aim's range"]


OPTIONS = (len(Move), len(Turn), 1 + LISTED, 2, 2, 1 + MAX_WEAPONS)  # of each field of a choice


@kernel
def _rotated(ahead: Vec, angle: float) -> Vec:
    return unit(ahead * cos(angle) + left_of(ahead) * sin(angle))


@kernel
def _goal(mind: Mind, shown: Shown, move: Move, enemy: int) -> int:
    team = mind.percept.team
    if Move.TO_HEALTH <= move <= Move.TO_POWERUP:
        return shown.items[move - Move.TO_HEALTH]
    if move == Move.TO_ENEMY:
        return shown.enemies[0] if enemy == ABSENT else enemy
    if move == Move.TO_MATE:
        return shown.mates[0]
    if not (mind.rules.has_flags and Move.TO_OWN_FLAG <= move <= Move.TO_OWN_BASE):
        return ABSENT
    if move == Move.TO_OWN_BASE:
        return FIRST_PLACE + team
    return FIRST_FLAG + (team if move == Move.TO_OWN_FLAG else 1 - team)


@kernel
def _course(mind: Mind, shown: Shown, move: Move, enemy: int) -> Course:
    if move == Move.WANDER:
        return tour(mind)
    goal = _goal(mind, shown, move, enemy)
    return HALT if goal == ABSENT else Course(node_of(mind, goal), ZERO)


@kernel
def _look(ahead: Vec, turn: Turn) -> Vec:
    if turn == Turn.NONE:
        return ZERO
    angle = _SHARP_TURN if turn >= Turn.SHARP_LEFT else _SLIGHT_TURN
    return _rotated(ahead, angle if turn in (Turn.LEFT, Turn.SHARP_LEFT) else -angle)


@kernel
def _weapon(mind: Mind, number: int, enemy: int) -> int:
    inventory = mind.percept.inventory
    if 1 <= number <= len(mind.rules.weapons) and is_loaded(mind.rules, inventory, number - 1):
        return number - 1
    return inventory.weapon if enemy == ABSENT else best_weapon(mind, range_to(mind, enemy))


@kernel
def intend(mind: Mind, shown: Shown, choice: Choice) -> None:
    """Set the intent from a choice. Only an enemy is fired at, so that no policy escapes the aim error."""
    memory, ahead = mind.memory, unit(flat(mind.percept.body.look))
    enemy = shown.enemies[choice.aim - 1] if choice.aim > 0 else ABSENT
    # Only a dodge takes the motor off the graph, so running straight is one.
    memory.is_dodging = Move.FORWARD <= choice.move <= Move.FORWARD_RIGHT
    if memory.is_dodging:
        memory.dodge = _rotated(ahead, (choice.move - Move.FORWARD) * (TURN / 8))
        memory.lane = Lane(ZERO, ahead, ZERO, 0)
    course, weapon = _course(mind, shown, choice.move, enemy), _weapon(mind, choice.weapon, enemy)
    fires = choice.fire == 1 and enemy != ABSENT
    memory.intent = Intent(course, enemy, _look(ahead, choice.turn), fires, weapon, choice.jump == 1)
    if enemy != ABSENT:
        drift_aim(mind)
