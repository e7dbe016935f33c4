"""Several populations that evolve side by side, as one optimiser."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from evoarena.search.optimisers.optimiser import Genome, Optimiser, Scores


@dataclass(frozen=True)
class Sided(Generic[Genome]):
    """A genome, with the name of its population."""

    side: str
    genome: Genome


def side_of(genome: object) -> str:
    """The name of a genome's population. It is empty if the optimiser has only one."""
    return genome.side if isinstance(genome, Sided) else ""


def seed_of_side(seed: int, side: str) -> int:
    """A seed for each population, so that they do not begin as copies of each other."""
    return int.from_bytes(hashlib.sha256(f"side {seed} {side}".encode()).digest()[:4])


class Populations(Generic[Genome]):
    """A generation is one of each side's, in turn. Each side hears only of its own scores."""

    def __init__(self, sides: Mapping[str, Optimiser[Genome]]) -> None:
        self._sides = dict(sides)
        self.learns = all(optimiser.learns for optimiser in sides.values())
        self.parsimony = max(optimiser.parsimony for optimiser in sides.values())

    def ask(self) -> Sequence[Sided[Genome]]:
        return [Sided(side, genome) for side, optimiser in self._sides.items() for genome in optimiser.ask()]

    def tell(self, scores: Scores) -> None:
        start = 0
        for optimiser in self._sides.values():
            end = start + len(optimiser.ask())
            optimiser.tell(scores[start:end])
            start = end

    def state(self) -> Any:
        return {side: optimiser.state() for side, optimiser in self._sides.items()}

    def restore(self, state: Any) -> None:
        for side, optimiser in self._sides.items():
            optimiser.restore(state[side])

    def carry_over(self, state: Any, best_first: Sequence[Sided[Genome]]) -> None:
        for side, optimiser in self._sides.items():
            optimiser.carry_over(state[side], [one.genome for one in best_first if one.side == side])

    def favourites(self) -> Sequence[Sided[Genome]]:
        return [Sided(side, one) for side, optimiser in self._sides.items() for one in optimiser.favourites()]

    def encode(self, genome: Sided[Genome]) -> Any:
        return {"side": genome.side, "genome": self._sides[genome.side].encode(genome.genome)}

    def decode(self, data: Any) -> Sided[Genome]:
        return Sided(data["side"], self._sides[data["side"]].decode(data["genome"]))

    def size(self, genome: Sided[Genome]) -> int:
        return self._sides[genome.side].size(genome.genome)

    def cuts(self, genome: Sided[Genome]) -> Iterable[Sided[Genome]]:
        return (Sided(genome.side, cut) for cut in self._sides[genome.side].cuts(genome.genome))
