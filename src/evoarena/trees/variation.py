"""Ways to vary a tree. Parents that are well typed and within the limits have such children."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import NamedTuple

from evoarena.trees.chance import below, in_random_order
from evoarena.trees.growth import Grower
from evoarena.trees.language import LITERAL, MAX_DEPTH, MAX_NODES, Node, TreeLanguage, Type, literal


class Limits(NamedTuple):
    depth: int = MAX_DEPTH
    nodes: int = MAX_NODES


class Operators(NamedTuple):
    """Variations that know one language, by name. Each gives None if it finds nothing to work on."""

    mutations: Mapping[str, Callable[[Grower, Random, Node, Limits], Node | None]]
    crossovers: Mapping[str, Callable[[TreeLanguage, Random, Node, Node, Limits], tuple[Node, Node] | None]]


class Slot(NamedTuple):
    """A place in a tree: the way to it from the root, what stands there, and what could instead."""

    path: list[int]
    node: Node
    wanted: Type
    max_depth: int
    max_nodes: int

    def takes(self, node: Node, language: TreeLanguage) -> bool:
        in_limits = node.size <= self.max_nodes and node.depth <= self.max_depth
        return in_limits and language.type_of(node).fits(self.wanted)


def crossover(
    language: TreeLanguage, rng: Random, mother: Node, father: Node, limits: Limits
) -> tuple[Node, Node]:
    """Swap two random subtrees, each of which fits the other's slot. If none do, the parents return."""
    for hers in random_slots(language, rng, mother, limits):
        for his in random_slots(language, rng, father, limits):
            swaps_whole_trees = not hers.path and not his.path
            if not swaps_whole_trees and hers.takes(his.node, language) and his.takes(hers.node, language):
                return replaced(mother, hers.path, his.node), replaced(father, his.path, hers.node)
    return mother, father


def mutate(grower: Grower, rng: Random, tree: Node, limits: Limits, depth: int) -> Node:
    """Regrow a random subtree, at most as deep as `depth` or as the old one, whichever is deeper.

    A tree that was given may hold what the grower cannot make. If that is drawn, the tree returns.
    """
    slot = _slot(grower.language, tree, below(rng, tree.size), limits)
    depth = min(max(depth, slot.node.depth), slot.max_depth)
    if (smallest := grower.smallest(slot.wanted, depth)) is None or smallest.size > slot.max_nodes:
        return tree
    return replaced(tree, slot.path, grower.grow(rng, slot.wanted, depth, slot.max_nodes))


def graft(grower: Grower, rng: Random, tree: Node, limits: Limits, depth: int) -> Node:
    """Put a new node over a random subtree, with its other arguments grown at most `depth` deep.

    Unlike regrowing, this adds to a tree and loses nothing of it. If nothing fits, the tree returns.
    """
    language = grower.language
    for slot in random_slots(language, rng, tree, limits):
        kept = language.type_of(slot.node)
        stocks = [
            (primitive, place)
            for primitive in grower.usable.values()
            for place, parameter in enumerate(primitive.parameters)
            if primitive.result.fits(slot.wanted) and kept.fits(parameter)
        ]
        if stocks:
            primitive, place = stocks[below(rng, len(stocks))]
            if all(grower.smallest(parameter, depth) for parameter in primitive.parameters):
                arguments = [
                    grower.grow(rng, parameter, depth, MAX_NODES) for parameter in primitive.parameters
                ]
                arguments[place] = slot.node
                if slot.takes(grown := Node(primitive.name, tuple(arguments)), language):
                    return replaced(tree, slot.path, grown)
    return tree


def cuts(language: TreeLanguage, tree: Node) -> Iterator[Node]:
    """Plainer trees: one subtree gives way to a part of itself, or a computed number to 0 or 1."""
    for position in range(tree.size):
        slot = _slot(language, tree, position, Limits())
        *parts, _ = slot.node.walk()
        constants = [] if slot.node.name == LITERAL else [literal(1.0), literal(0.0)]
        for stand_in in (*constants, *parts):
            if slot.takes(stand_in, language):
                yield replaced(tree, slot.path, stand_in)


def random_slots(language: TreeLanguage, rng: Random, tree: Node, limits: Limits) -> Iterator[Slot]:
    return (_slot(language, tree, position, limits) for position in in_random_order(rng, range(tree.size)))


def _slot(language: TreeLanguage, tree: Node, position: int, limits: Limits) -> Slot:
    """The slot of the node at `position`, counting each parent before its children."""
    path: list[int] = []
    node, wanted = tree, language.root
    while position > 0:
        position -= 1
        branch = 0
        while position >= node.children[branch].size:
            position -= node.children[branch].size
            branch += 1
        path.append(branch)
        node, wanted = node.children[branch], language.primitives[node.name].parameters[branch]
    return Slot(path, node, wanted, limits.depth - len(path), limits.nodes - tree.size + node.size)


def replaced(tree: Node, path: list[int], subtree: Node) -> Node:
    if not path:
        return subtree
    children = list(tree.children)
    children[path[0]] = replaced(children[path[0]], path[1:], subtree)
    return Node(tree.name, tuple(children))
