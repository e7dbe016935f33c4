"""Random rules, and the numbers in a rule."""

from collections.abc import Iterator
from random import Random

from evoarena.trees.chance import pick
from evoarena.trees.growth import Grower
from evoarena.trees.language import LITERAL, NUMBER, Node, TreeLanguage, Type, literal
from evoarena.trees.rule_lists.grammar import CONDITION, MEASURE, MOVE, NOT, OVER, SETTING, UNDER, Rule

_DEPTH = 3  # of a condition or an order, which is enough for "the distance to its own flag"
_MOVES = 0.4  # the share of random rules that order a move
_UNCONDITIONAL = 0.6  # the share of settings that always apply
_TWO_CONDITIONS = 0.35  # the share of the other rules that have two
_COMPARISONS = 0.6  # the share of conditions that compare a measure

Scale = tuple[float, ...]  # the values that a number may take, rising


def random_rule(grower: Grower, rng: Random) -> Rule:
    is_move = rng.random() < _MOVES or not grower.smallest(SETTING, _DEPTH)
    order = _grown(grower, rng, MOVE if is_move else SETTING)
    count = 0 if not is_move and rng.random() < _UNCONDITIONAL else 1 + (rng.random() < _TWO_CONDITIONS)
    conditions = (random_condition(grower, rng) for _ in range(count))
    return Rule(tuple(dict.fromkeys(filter(None, conditions))), order)


def random_condition(grower: Grower, rng: Random) -> Node | None:
    """None if the grower has nothing of the kind that was drawn."""
    kind = MEASURE if rng.random() < _COMPARISONS else CONDITION
    if not grower.smallest(kind, _DEPTH):
        return None
    sense = _grown(grower, rng, kind)
    if kind == CONDITION:
        return pick(rng, (sense, Node(NOT, (sense,))))
    limit = literal(float(pick(rng, grower.language.primitives[sense.name].values)))
    return Node(pick(rng, (UNDER, OVER)), (sense, limit))


def _grown(grower: Grower, rng: Random, wanted: Type) -> Node:
    node = grower.grow(rng, wanted, _DEPTH)
    primitive = grower.language.primitives[node.name]
    if wanted == SETTING and primitive.parameters[-1:] == (NUMBER,):
        return Node(node.name, (*node.children[:-1], literal(float(pick(rng, primitive.values)))))
    return node


def _scale_of(node: Node, language: TreeLanguage) -> Scale:
    """The scale of a node's last argument, if that is a threshold or a setting's number; else empty."""
    if node.name in (UNDER, OVER):
        return language.primitives[node.children[0].name].values
    return language.primitives[node.name].values if language.type_of(node) == SETTING else ()


def numbers_in(node: Node, language: TreeLanguage) -> list[tuple[float, Scale]]:
    """Each number under a node, with its scale. That includes the number, even one that a user chose."""
    found = ((one.children[-1].value, scale) for one in node.walk() if (scale := _scale_of(one, language)))
    return [(value, scale if value in scale else tuple(sorted((*scale, value)))) for value, scale in found]


def with_numbers(node: Node, language: TreeLanguage, numbers: Iterator[float]) -> Node:
    """The node with the next of these in the place of each of `numbers_in`."""
    if node.name == LITERAL or not node.children:
        return node
    children = [with_numbers(child, language, numbers) for child in node.children]
    if _scale_of(node, language):
        children[-1] = literal(float(next(numbers)))
    return Node(node.name, tuple(children))


def place_on(scale: Scale, value: float) -> float:
    """Where a value lies on a scale, from 0 to 1."""
    return scale.index(value) / max(len(scale) - 1, 1)


def value_at(scale: Scale, place: float) -> float:
    return scale[round(min(max(place, 0.0), 1.0) * (len(scale) - 1))]
