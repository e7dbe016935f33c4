"""`hunter`, the reference bot: the rules of Pogamut's example, acted out by the behaviours that trees use."""

import enum

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import below
from evoarena.sim.bots.behaviours import has_way_to
from evoarena.sim.bots.knowledge import (
    closest_enemy,
    closest_item,
    has_ammunition,
    is_in_sight,
    is_startled,
    is_worth_fetching,
    node_of,
    range_to,
    type_of,
)
from evoarena.sim.bots.mind import ABSENT, FIRST_ITEM, Action, Behaviour, Mind, doing
from evoarena.sim.engine.body import has_bit
from evoarena.sim.engine.rulebook import ItemKind

_WOUNDED = 0.75  # of normal health
_GRAB_RANGE = 500.0  # u within which an item in sight is taken up


class _Need(enum.IntEnum):
    """Why an item is being fetched, the most pressing first."""

    NEW_WEAPON = 0
    ARMOUR = 1
    HEALTH = 2
    AMMO = 3
    HEAL = 4
    ROAM = 5
    NONE = 6


@kernel
def _target(mind: Mind) -> int:
    """The enemy to fight: the present one while it is in sight, else the nearest that is known."""
    last = mind.memory.behaviour
    is_engaged = last.action == Action.ATTACK and is_in_sight(mind, last.target)
    return last.target if is_engaged else closest_enemy(mind)


@kernel
def _grab_rank(mind: Mind, item: int) -> int:
    kind = type_of(mind, item)
    if kind.kind == ItemKind.WEAPON:
        return _Need.AMMO if has_bit(mind.percept.inventory.owned, kind.of) else _Need.NEW_WEAPON
    if kind.kind == ItemKind.ARMOUR or kind.kind == ItemKind.POWERUP:
        return _Need.ARMOUR
    return _Need.HEALTH if kind.kind == ItemKind.HEALTH else _Need.AMMO


@kernel
def _grab(mind: Mind) -> None:
    """Make an item in sight the goal, if it is more pressing than the present item goal."""
    memory = mind.memory
    for index in range(mind.percept.glimpse_count):
        item = mind.percept.glimpses[index].item
        if is_worth_fetching(mind, item) and range_to(mind, FIRST_ITEM + item) < _GRAB_RANGE:
            rank = _grab_rank(mind, item)
            if rank < memory.item_goal_rank:
                memory.item_goal, memory.item_goal_rank = FIRST_ITEM + item, rank


@kernel
def _anything_but_ammo(mind: Mind) -> int:
    chosen, count = ABSENT, 0
    for item in range(len(mind.routes.graph.landmarks)):
        kind = type_of(mind, item).kind
        is_healthy = kind == ItemKind.HEALTH and mind.percept.inventory.health >= mind.rules.health.normal
        if kind != ItemKind.AMMO and not is_healthy and is_worth_fetching(mind, item):
            count += 1
            chosen = FIRST_ITEM + item if below(mind.memory.rng, count) == 0 else chosen
    return chosen


@kernel
def _is_open(mind: Mind, goal: int) -> bool:
    is_wanted = goal != ABSENT and is_worth_fetching(mind, goal - FIRST_ITEM)
    return is_wanted and (has_way_to(mind, node_of(mind, goal)) or is_in_sight(mind, goal))


@kernel
def _fetch_items(mind: Mind) -> Behaviour:
    memory = mind.memory
    if not _is_open(mind, memory.item_goal):
        memory.item_goal, memory.item_goal_rank = ABSENT, _Need.NONE
    _grab(mind)
    is_wounded = mind.percept.inventory.health < _WOUNDED * mind.rules.health.normal
    if is_wounded and memory.item_goal_rank > _Need.HEAL:
        health = closest_item(mind, ItemKind.HEALTH)
        if health != ABSENT:
            memory.item_goal, memory.item_goal_rank = health, _Need.HEAL
    if memory.item_goal == ABSENT:
        memory.item_goal, memory.item_goal_rank = _anything_but_ammo(mind), _Need.ROAM
    return doing(Action.WANDER if memory.item_goal == ABSENT else Action.GO_TO, memory.item_goal, 1.0)


@kernel
def decide_as_hunter(mind: Mind) -> Behaviour:
    """The behaviour of the first rule that applies: engage, turn when hit, pursue, or fetch an item."""
    enemy = _target(mind)
    can_fight = enemy != ABSENT and has_ammunition(mind)
    if can_fight and is_in_sight(mind, enemy):
        return doing(Action.ATTACK, enemy, 1.0)
    if is_startled(mind.percept) and not is_in_sight(mind, enemy):
        return doing(Action.TURN_LEFT, ABSENT, 1.0)
    return doing(Action.ATTACK, enemy, 1.0) if can_fight else _fetch_items(mind)
