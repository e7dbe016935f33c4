"""Random trees of a given type (Kadlec 2008, algorithm 2, with subtypes and a limit on size).

The thesis tries the primitives in random order and backtracks from those that cannot be completed.
Drawing among those that can gives the same trees with the same chances, and wastes no work.
"""

from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter
from random import Random
from typing import NamedTuple

from evoarena.trees.chance import below, pick
from evoarena.trees.language import LITERAL, MAX_NODES, NUMBER, Node, TreeLanguage, Type, literal

# A number is drawn as often as this many primitives together; otherwise constants would be rare.
LITERAL_WEIGHT = 4


class _Option(NamedTuple):
    """A primitive that can be completed within some depth, and the smallest way to do so."""

    size: int
    smallest: Node
    parameters: tuple[Type, ...]
    leaves: tuple[Node, ...] = ()  # if it stands for many


_by_size = attrgetter("size")


class Grower:
    """Makes trees of one language. Keep it between trees: it remembers what fits where."""

    def __init__(self, language: TreeLanguage, usable: Iterable[str] | None = None) -> None:
        """It uses only the `usable` primitives, by default all."""
        self.language = language
        self.usable = {
            name: language.primitives[name] for name in (language.primitives if usable is None else usable)
        }
        self._known_options: dict[tuple[str, int], list[_Option]] = {}

    def smallest(self, wanted: Type, depth: int) -> Node | None:
        """A tree with the fewest nodes among those that fit `wanted` within `depth`, if there is any."""
        options = self._options(wanted, depth)
        return options[0].smallest if options else None

    def grow(self, rng: Random, wanted: Type, depth: int, nodes: int = MAX_NODES) -> Node:
        """A random tree that fits `wanted`, at most `depth` deep and with at most `nodes` nodes."""
        options = self._options(wanted, depth)
        affordable = bisect_right(options, nodes, key=_by_size)
        if not affordable:
            raise ValueError(f"No {wanted.name} fits within depth {depth} and {nodes} nodes.")
        size, smallest, parameters, leaves = options[below(rng, affordable)]
        if leaves:
            return pick(rng, leaves)
        if smallest.name == LITERAL:
            return literal(below(rng, 101) / 100)
        if not parameters:
            return smallest
        spare = nodes - size
        children = []
        for parameter, least in zip(parameters, smallest.children, strict=True):
            child = self.grow(rng, parameter, depth - 1, least.size + spare)
            spare -= child.size - least.size
            children.append(child)
        return Node(smallest.name, tuple(children))

    def _options(self, wanted: Type, depth: int) -> list[_Option]:
        key = wanted.name, depth
        if key not in self._known_options:
            self._known_options[key] = self._find_options(wanted, depth) if depth > 0 else []
        return self._known_options[key]

    def _find_options(self, wanted: Type, depth: int) -> list[_Option]:
        options = [_Option(1, literal(0.5), ())] * LITERAL_WEIGHT if NUMBER.fits(wanted) else []
        fitting = [pair for pair in sorted(self.usable.items()) if pair[1].result.fits(wanted)]
        if leaves := tuple(Node(name) for name, primitive in fitting if primitive.is_one_of_many):
            options.append(_Option(1, leaves[0], (), leaves))
        for name, primitive in fitting:
            if primitive.is_one_of_many:
                continue
            arguments = [self.smallest(parameter, depth - 1) for parameter in primitive.parameters]
            children = tuple(argument for argument in arguments if argument is not None)
            if len(children) == len(arguments):
                tree = Node(name, children)
                options.append(_Option(tree.size, tree, primitive.parameters))
        return sorted(options, key=_by_size)
