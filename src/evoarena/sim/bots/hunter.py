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
_GRAB_RANGE = 500.0  # u


class _Errand(enum.IntEnum):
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
    """The present target while it is in sight; else the nearest, in sight or remembered."""
    last = mind.memory.behaviour
    is_engaged = last.action == Action.ATTACK and is_in_sight(mind, last.target)
    return last.target if is_engaged else closest_enemy(mind)


@kernel
def _grab_rank(mind: Mind, item: int) -> int:
    kind = type_of(mind, item)
    if kind.kind == ItemKind.WEAPON:
        return _Errand.AMMO if has_bit(mind.percept.inventory.owned, kind.of) else _Errand.NEW_WEAPON
    if kind.kind == ItemKind.ARMOUR or kind.kind == ItemKind.POWERUP:
        return _Errand.ARMOUR
    return _Errand.HEALTH if kind.kind == ItemKind.HEALTH else _Errand.AMMO


@kernel
def _grab(mind: Mind) -> None:
    """Take up an item in sight if it is more pressing than the errand in hand."""
    memory = mind.memory
    for index in range(mind.percept.glimpse_count):
        item = mind.percept.glimpses[index].item
        if is_worth_fetching(mind, item) and range_to(mind, FIRST_ITEM + item) < _GRAB_RANGE:
            rank = _grab_rank(mind, item)
            if rank < memory.errand_rank:
                memory.errand, memory.errand_rank = FIRST_ITEM + item, rank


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
def _run_errands(mind: Mind) -> Behaviour:
    memory = mind.memory
    is_open = memory.errand != ABSENT and is_worth_fetching(mind, memory.errand - FIRST_ITEM)
    if not is_open or not (
        has_way_to(mind, node_of(mind, memory.errand)) or is_in_sight(mind, memory.errand)
    ):
        memory.errand, memory.errand_rank = ABSENT, _Errand.NONE
    _grab(mind)
    if (
        memory.errand_rank > _Errand.HEAL
        and mind.percept.inventory.health < _WOUNDED * mind.rules.health.normal
    ):
        health = closest_item(mind, ItemKind.HEALTH)
        if health != ABSENT:
            memory.errand, memory.errand_rank = health, _Errand.HEAL
    if memory.errand == ABSENT:
        memory.errand, memory.errand_rank = _anything_but_ammo(mind), _Errand.ROAM
    return doing(Action.WANDER if memory.errand == ABSENT else Action.GO_TO, memory.errand, 1.0)


@kernel
def decide_as_hunter(mind: Mind) -> Behaviour:
    """The first rule that applies: engage, turn when hit, pursue, then grab, heal or roam."""
    percept = mind.percept
    enemy = _target(mind)
    can_fight = enemy != ABSENT and has_ammunition(mind)
    if can_fight and is_in_sight(mind, enemy):
        return doing(Action.ATTACK, enemy, 1.0)
    was_shot = is_startled(percept)
    if was_shot and not is_in_sight(mind, enemy):
        return doing(Action.TURN_LEFT, ABSENT, 1.0)
    return doing(Action.ATTACK, enemy, 1.0) if can_fight else _run_errands(mind)
