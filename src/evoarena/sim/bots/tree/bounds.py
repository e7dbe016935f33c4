"""The least and the most that a number, or a behaviour's suitability, can be.

Rounding never reorders sums or products, so bounds worked out in floating point hold exactly.
"""

import functools
import itertools
from collections.abc import Callable

from evoarena.sim.bots.tree.definition import BEHAVIOUR, DEFINITIONS, Bounds
from evoarena.sim.bots.tree.primitives import basic
from evoarena.trees import ADD, COMPLEMENT, LITERAL, MULTIPLY, Node

HIGHEST = "highestActivation"
SEQUENTIAL = "sequentialArbiter"
WEIGHTER = "suitabilityWeighter"

# Pure functions whose extremes lie where their arguments' do.
_MONOTONE: dict[str, Callable[..., float]] = {
    ADD: basic.add,
    MULTIPLY: basic.multiply,
    COMPLEMENT: basic.complement,
    "min": basic.minimum,
    "max": basic.maximum,
    HIGHEST: basic.maximum,
    WEIGHTER: basic.multiply,
}


def is_primary(node: Node) -> bool:
    """Whether the node is a behaviour and no arbiter. Its last argument is then its suitability."""
    definition = DEFINITIONS.get(node.name)
    gives_behaviour = definition is not None and definition.primitive.result == BEHAVIOUR
    return gives_behaviour and node.name not in (HIGHEST, SEQUENTIAL, WEIGHTER)


def is_switch(node: Node) -> bool:
    """Whether a number is always 0 or 1."""
    if node.name == LITERAL:
        return node.value in (0.0, 1.0)
    if node.name in (MULTIPLY, COMPLEMENT, "min", "max"):
        return all(map(is_switch, node.children))
    return DEFINITIONS[node.name].is_switch


@functools.lru_cache(maxsize=50_000)
def bounds(node: Node) -> Bounds:
    if node.name == LITERAL:
        return node.value, node.value
    if is_primary(node):
        low, high = bounds(node.children[-1])
        may_idle = len(node.children) > 1  # for want of its object
        return (min(low, 0.0), max(high, 0.0)) if may_idle else (low, high)
    if node.name == SEQUENTIAL:
        (first_low, first_high), (_, second_high) = map(bounds, node.children)
        return first_low, max(first_high, second_high)
    if node.name in _MONOTONE:
        corners = itertools.product(*map(bounds, node.children))
        extremes = list(itertools.starmap(_MONOTONE[node.name], corners))
        return min(extremes), max(extremes)
    if node.name in ("spike", "sin"):
        return _bounds_of_curve(node.name, *bounds(node.children[0]))
    return DEFINITIONS[node.name].bounds


def _bounds_of_curve(name: str, low: float, high: float) -> Bounds:
    if name == "spike":
        return (1.0 if low > 0.5 else 0.0), (1.0 if high > 0.5 else 0.0)
    if low == high:
        return basic.sine(low), basic.sine(low)
    return (0.0 if low >= 0 and high <= 3 else -1.0), 1.0
