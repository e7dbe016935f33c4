"""Running a rule list. Its senses are the steps of a tree, and its rules a table."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Array, Int32, Record, Value, dtype_of
from evoarena.sim.bots.appraisal import best_enemy, choose_weapon, study_foes
from evoarena.sim.bots.mind import ABSENT, Action, Behaviour, Mind, doing
from evoarena.sim.bots.rule_list.orders import FIXED, MOVES, SETTINGS, TALK, WEAPON_VALUE, scale_of
from evoarena.sim.bots.style import FIRST_ITEM_VALUE, FIRST_WEAPON_VALUE, STYLE_SIZE
from evoarena.sim.bots.tree.interpreter import Step, assemble_branches, decide_by_tree
from evoarena.sim.engine.body import has_bit
from evoarena.sim.navigation.graph import KIND_COUNT, NOWHERE
from evoarena.trees import Node
from evoarena.trees.rule_lists import NOT, OVER, UNDER, rules_of

_LEGS = STYLE_SIZE  # the slot of a move, beside those of the style
_NO_EFFECT = STYLE_SIZE + 1  # that of a rule on a weapon which the game lacks


class Test(Value):
    """A condition, which holds while a step's value lies between two bounds."""

    step: int
    low: float
    high: float


class Row(Value):
    """A rule."""

    end_test: Int32  # its tests begin where those of the rule before it end
    slot: Int32  # what it decides
    action: Action
    about: Int32  # the step that gives a move's object, or ABSENT if it needs none
    value: float  # of a setting


class RuleTable(Record):
    steps: Array[Step]
    tests: Array[Test]
    rows: Array[Row]


class Bounded(NamedTuple):
    """A condition as the sense that it asks, and the bounds between which that must lie."""

    sense: Node
    low: float
    high: float


def _usual_style() -> np.ndarray:
    style = np.ones(STYLE_SIZE)
    for phrase, setting in SETTINGS.items():
        if setting.values:
            style[setting.slot] = setting.usual / scale_of(phrase)
    style[list(FIXED)] = list(FIXED.values())
    return style


USUAL_STYLE = _usual_style()


def bounded(condition: Node) -> Bounded:
    if condition.name in (UNDER, OVER):
        sense, limit = condition.children[0], condition.children[1].value
        return (
            Bounded(sense, -math.inf, limit) if condition.name == UNDER else Bounded(sense, limit, math.inf)
        )
    if condition.name == NOT:
        return Bounded(condition.children[0], -math.inf, 0.5)
    return Bounded(condition, 0.5, math.inf)


def object_of(order: Node) -> Node | None:
    """What a move is about, if anything."""
    return (MOVES[order.name].about or next(iter(order.children), None)) if order.name in MOVES else None


def value_of(setting: Node) -> float:
    """The number that a setting puts into the style."""
    return setting.children[-1].value / scale_of(setting.name) if setting.children else 0.0


def senses_of(rule_list: Node) -> list[Node]:
    """All that its rules ask, in their order."""
    rules = rules_of(rule_list)
    asked = ([*(bounded(one).sense for one in rule.conditions), object_of(rule.order)] for rule in rules)
    return list(dict.fromkeys(sense for senses in asked for sense in senses if sense))


def assemble_rules(rule_list: Node, constants: Sequence[tuple[str, int]]) -> RuleTable:
    steps, step_of = assemble_branches(senses_of(rule_list), constants)
    tests, rows = list[tuple[int, float, float]](), list[tuple[float, ...]]()
    for conditions, order in rules_of(rule_list):
        tests += [(step_of[sense], low, high) for sense, low, high in map(bounded, conditions)]
        if order.name in MOVES:
            about = object_of(order)
            rows.append((len(tests), _LEGS, MOVES[order.name].action, step_of[about] if about else ABSENT, 0))
        else:
            rows.append((len(tests), slot_of(order, dict(constants)), Action.STAY, ABSENT, value_of(order)))
    return RuleTable(steps=steps, tests=np.array(tests, dtype_of(Test)), rows=np.array(rows, dtype_of(Row)))


def slot_of(setting: Node, things: dict[str, int]) -> int:
    if setting.name != WEAPON_VALUE:
        return SETTINGS[setting.name].slot
    weapon = things.get(setting.children[0].name, ABSENT)
    return _NO_EFFECT if weapon == ABSENT else FIRST_WEAPON_VALUE + weapon


@kernel
def _holds(mind: Mind, tests: Array[Test], first: int, end: int) -> bool:
    for index in range(first, end):
        test = tests[index]
        if not test.low < mind.memory.nodes[test.step].value.suitability < test.high:
            return False
    return True


@kernel
def _follow_rules(mind: Mind, table: RuleTable) -> Behaviour:
    """Set the style, and give the move. Of the rules for each, the first that applies decides."""
    memory, move, decided, first_test = mind.memory, doing(Action.STAY, ABSENT, 1.0), 1 << _NO_EFFECT, 0
    memory.acting_rules = 0
    for slot in range(STYLE_SIZE):
        memory.style[slot] = USUAL_STYLE[slot]
    for number in range(len(table.rows)):
        row = table.rows[number]
        target = ABSENT if row.about == ABSENT else memory.nodes[row.about].value.target
        is_open = not has_bit(decided, row.slot) and (row.about == ABSENT or target != ABSENT)
        if is_open and _holds(mind, table.tests, first_test, row.end_test):
            decided, memory.acting_rules = decided | 1 << row.slot, memory.acting_rules | 1 << number
            if row.slot == _LEGS:
                move = doing(row.action, target, 1.0)
            else:
                memory.style[row.slot] = row.value
        first_test = row.end_test
    return move


@kernel
def take_stock(mind: Mind) -> None:
    """Choose an enemy and a weapon, in the style of the last decision."""
    study_foes(mind)
    mind.memory.enemy = best_enemy(mind, ABSENT)
    choose_weapon(mind)


@kernel
def take_up(mind: Mind, move: Behaviour) -> None:
    """Adopt the tastes of the style, and drop the plans of another move."""
    memory = mind.memory
    for kind in range(KIND_COUNT):
        mind.quirks.greed[kind] = memory.style[FIRST_ITEM_VALUE + kind] - 1.0
    for weapon in range(len(mind.rules.weapons)):
        mind.quirks.liking[weapon] = memory.style[FIRST_WEAPON_VALUE + weapon] - 1.0
    if move.action != memory.behaviour.action:
        memory.fetching.rethink_at, memory.cover, memory.cover_sought_at = 0, NOWHERE, 0


@kernel
def decide_by_rules(mind: Mind, table: RuleTable) -> Behaviour:
    take_stock(mind)
    decide_by_tree(mind, table.steps)
    move = _follow_rules(mind, table)
    take_up(mind, move)
    return move


def talks(rule_list: Node) -> bool:
    """Whether it has a radio. It then listens all the time, and talks while a rule says so."""
    return any(rule.order.name == TALK for rule in rules_of(rule_list))
