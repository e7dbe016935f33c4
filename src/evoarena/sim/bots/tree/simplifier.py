"""Making a tree smaller without changing any decision that it could ever make.

Every rewrite is exact in floating point, so the simplified bot plays the very same match.
"""

import functools

from evoarena.sim.bots.tree.bounds import HIGHEST, SEQUENTIAL, WEIGHTER, bounds, is_primary, is_switch
from evoarena.sim.bots.tree.definition import DEFINITIONS
from evoarena.sim.bots.tree.primitives.basic import ACTIVE
from evoarena.trees import ADD, COMPLEMENT, MULTIPLY, NUMBER, Node, literal

_ZERO = literal(0.0)
_ONE = literal(1.0)
_FETCHES = {
    "nearestHealth": "pickHealth",
    "nearestAmmo": "pickAmmo",
    "nearestWeapon": "pickWeapon",
    "nearestArmor": "pickArmor",
    "nearestPowerup": "pickPowerup",
}


@functools.lru_cache(maxsize=4096)  # a search asks several times for each tree
def simplify(tree: Node) -> Node:
    while (simpler := _as_decision(_rewrite(tree))) != tree:
        tree = simpler
    return tree


def _as_decision(tree: Node) -> Node:
    """The tree simplified as a root, where only the action matters and not how suitable it is."""
    if tree.name == WEIGHTER:
        return _as_decision(tree.children[0])
    if is_primary(tree):
        return Node(tree.name, (*tree.children[:-1], _ONE))
    if tree.name == SEQUENTIAL:
        return Node(SEQUENTIAL, tuple(map(_as_switch, tree.children)))
    return tree


def _as_switch(behaviour: Node) -> Node:
    """The behaviour with a suitability of 0 or 1, if that is always on one side of `ACTIVE`."""
    if not is_primary(behaviour):
        return behaviour
    low, high = bounds(behaviour.children[-1])
    settled = _ONE if low > ACTIVE else _ZERO if high < ACTIVE else behaviour.children[-1]
    return Node(behaviour.name, (*behaviour.children[:-1], settled))


@functools.lru_cache(maxsize=50_000)
def _rewrite(node: Node) -> Node:
    """A simpler expression with the same value, suitability included."""
    if node.name not in DEFINITIONS:
        return node
    if (children := tuple(map(_rewrite, node.children))) != node.children:
        node = Node(node.name, children)
    if DEFINITIONS[node.name].primitive.result == NUMBER:
        return _rewrite_number(node)
    if node.name == HIGHEST:
        return _rewrite_highest(node)
    if node.name == SEQUENTIAL:
        first, second = node.children
        (first_low, first_high), (second_low, second_high) = bounds(first), bounds(second)
        if first == second or first_low > ACTIVE or second_high < ACTIVE:
            return first
        return second if first_high <= ACTIVE <= second_low else node
    if node.name == WEIGHTER:
        return _rewrite_weighter(node)
    if node.name == "goTo" and node.children[0].name in _FETCHES:
        return Node(_FETCHES[node.children[0].name], node.children)
    return node


def _rewrite_number(node: Node) -> Node:
    low, high = bounds(node)
    if low == high:
        return literal(low + 0.0)  # adding zero turns -0.0 into 0.0
    if node.name == "see" and node.children[0].name == "nearestEnemy":
        return Node("seeAnyEnemy")
    if node.name == COMPLEMENT and node.children[0].name == COMPLEMENT and is_switch(node):
        return node.children[0].children[0]
    for kept, other in (node.children, node.children[::-1]) if len(node.children) == 2 else ():
        if _absorbs(node.name, kept, other):
            return kept
    return node


def _absorbs(operation: str, kept: Node, other: Node) -> bool:
    """Whether the operation on the two always gives `kept`."""
    if operation == ADD:
        return other == _ZERO
    if operation == MULTIPLY:
        return other == _ONE or (other == kept and is_switch(kept))
    if operation not in ("min", "max"):
        return False
    if other == kept or (kept.name == operation and other in kept.children):
        return True
    smaller, larger = (kept, other) if operation == "min" else (other, kept)
    return bounds(smaller)[1] <= bounds(larger)[0]


def _rewrite_weighter(node: Node) -> Node:
    behaviour, weight = node.children
    if weight == _ONE:
        return behaviour
    if is_primary(behaviour):
        suitability = _rewrite_number(Node(MULTIPLY, (behaviour.children[-1], weight)))
        folded = Node(behaviour.name, (*behaviour.children[:-1], suitability))
        return folded if folded.size < node.size else node
    return node


def _rivals(node: Node) -> list[Node]:
    """The behaviours under nested `highestActivation`s. The earliest of the most suitable wins."""
    return [rival for child in node.children for rival in _rivals(child)] if node.name == HIGHEST else [node]


def _rewrite_highest(node: Node) -> Node:
    rivals = _rivals(node)
    losers = {
        index
        for index, rival in enumerate(rivals)
        if any(_never_beats(rival, earlier, loses_ties=True) for earlier in rivals[:index])
        or any(_never_beats(rival, later, loses_ties=False) for later in rivals[index + 1 :])
    }
    return _without(node, losers, 0) or node


def _never_beats(rival: Node, other: Node, loses_ties: bool) -> bool:
    high, low = bounds(rival)[1], bounds(other)[0]
    if high < low or (loses_ties and (high == low or rival == other)):
        return True
    # The same behaviour on the same object idles at the same times, so only the suitabilities compete.
    is_same = is_primary(rival) and (rival.name, rival.children[:-1]) == (other.name, other.children[:-1])
    return loses_ties and is_same and bounds(rival.children[-1])[1] <= bounds(other.children[-1])[0]


def _without(node: Node, losers: set[int], first: int) -> Node | None:
    """The same nesting of arbiters without the losers. `first` numbers the first rival under `node`."""
    if node.name != HIGHEST:
        return None if first in losers else node
    left = _without(node.children[0], losers, first)
    right = _without(node.children[1], losers, first + len(_rivals(node.children[0])))
    return Node(HIGHEST, (left, right)) if left and right else left or right
