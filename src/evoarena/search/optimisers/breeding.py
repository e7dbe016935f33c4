"""From parents to children: which functions may be used, and which variation happens when."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from evoarena.common.errors import InputError, suggestion
from evoarena.search.optimisers.settings import SearchSettings
from evoarena.trees import Grower, Limits, Node, Operators, TreeLanguage, crossover, graft, mutate
from evoarena.trees.chance import pick

_GUIDED = 0.5  # the share of variations that the domain's operators make, if any are chosen
_MOST_RETRIES = 10  # of a change in dead code


@dataclass(frozen=True)
class Domain:
    """What a search may know of its trees beyond their types."""

    canonical: Callable[[Node], Node] = lambda tree: tree  # trees with the same form count as twins
    operators: Operators = field(default_factory=lambda: Operators({}, {}))
    groups: Mapping[str, bool] = field(default_factory=dict)  # of primitives: whether each is of use here


def grower_for(language: TreeLanguage, settings: SearchSettings, groups: Mapping[str, bool]) -> Grower:
    """A grower of the primitives that `functions` and `leave_out` allow, by name or by group."""
    known = [*groups, *language.primitives, *(one.group for one in language.primitives.values() if one.group)]
    wanted = _among("functions", settings.functions, known) or {p.group for p in language.primitives.values()}
    wanted -= {name for name in groups if not groups[name]}
    unwanted = _among("leave_out", settings.leave_out, known)
    usable = [
        name
        for name, primitive in language.primitives.items()
        if not unwanted & {name.lower(), primitive.group} and wanted & {name.lower(), primitive.group}
    ]
    return Grower(language, usable)


def _among(key: str, names: Iterable[str], known: Sequence[str]) -> set[str]:
    found = {name.lower() for name in names}
    for name in sorted(found - {name.lower() for name in known}):
        raise InputError(f"{key} names '{name}', which trees do not have. {suggestion(name, known)}")
    return found


class Breeder:
    def __init__(self, grower: Grower, settings: SearchSettings, domain: Domain) -> None:
        self._grower = grower
        self._settings = settings
        self._canonical = domain.canonical
        self._limits = Limits(settings.max_depth, settings.max_nodes)
        mutations, crossovers = domain.operators
        chosen = _among("operators", settings.operators, [*mutations, *crossovers])
        self._mutations = [operator for name, operator in mutations.items() if name in chosen]
        self._crossovers = [operator for name, operator in crossovers.items() if name in chosen]

    def children(self, parents: list[Node], rng: Random) -> list[Node]:
        """A child for each parent. Neighbours mate."""
        crossed = list(parents)
        for first in range(0, len(parents) - 1, 2):
            if rng.random() < self._settings.crossover:
                crossed[first : first + 2] = self._crossed(parents[first], parents[first + 1], rng)
        return [self._finished(parent, child, rng) for parent, child in zip(parents, crossed, strict=True)]

    def _crossed(self, mother: Node, father: Node, rng: Random) -> tuple[Node, Node]:
        arguments = self._grower.language, rng, mother, father, self._limits
        is_guided = self._crossovers and rng.random() < _GUIDED
        return (pick(rng, self._crossovers)(*arguments) if is_guided else None) or crossover(*arguments)

    def _finished(self, parent: Node, child: Node, rng: Random) -> Node:
        settings, roll = self._settings, rng.random()
        if roll < settings.mutation:
            child = self._mutated(child, roll < settings.mutation * settings.grafting, rng)
        for _ in range(_MOST_RETRIES if settings.spare_dead_code and child != parent else 0):
            if self._canonical(child) != self._canonical(parent):
                break
            child = self._mutated(parent, rng.random() < settings.grafting, rng)
        return child

    def _mutated(self, tree: Node, grafts: bool, rng: Random) -> Node:
        arguments = self._grower, rng, tree, self._limits
        is_guided = self._mutations and rng.random() < _GUIDED
        guided = pick(rng, self._mutations)(*arguments) if is_guided else None
        return guided or (graft if grafts else mutate)(*arguments, self._settings.first_depth)
