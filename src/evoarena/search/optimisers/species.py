"""Species of trees that are made of the same parts, and choosing parents with fitness shared among them."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from evoarena.search.optimisers.selection import Standings
from evoarena.trees import Node


def distance(one: Node, other: Node) -> float:
    """The share of two trees' parts that only one has. A part is a function with one of its arguments."""
    return _apart(_parts(one), _parts(other))


def _parts(tree: Node) -> set[tuple[str, str]]:
    return {("", tree.name)} | {(node.name, child.name) for node in tree.walk() for child in node.children}


def _apart(one: set[tuple[str, str]], other: set[tuple[str, str]]) -> float:
    return len(one ^ other) / len(one | other)


def species_of(trees: Sequence[Node], best_first: Sequence[int], reach: float) -> list[list[int]]:
    """Each tree, the best first, joins the first species whose founder is within `reach`, or founds one."""
    parts, species = list(map(_parts, trees)), list[list[int]]()
    for index in best_first:
        home = next(
            (members for members in species if _apart(parts[members[0]], parts[index]) <= reach), None
        )
        if home is None:
            species.append([index])
        else:
            home.append(index)
    return species


def select_with_sharing(
    standings: Standings, species: list[list[int]], count: int, select: Callable[[Standings, int], list[int]]
) -> list[int]:
    """Choose parents. Species compete by their members' shared fitness, so being large earns nothing."""
    shared = [
        [
            math.fsum(trial) / len(members)
            for trial in zip(*(standings.trials[one] for one in members), strict=True)
        ]
        for members in species
    ]
    places = Counter(select(Standings(shared, [standings.sizes[members[0]] for members in species]), count))
    parents = []
    for number, members in enumerate(species):
        own = Standings([standings.trials[one] for one in members], [standings.sizes[one] for one in members])
        parents += [members[index] for index in select(own, places[number])] if places[number] else []
    return parents
