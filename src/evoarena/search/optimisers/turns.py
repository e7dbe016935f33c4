"""Two halves of a genome that evolve by turns, each judged with the best of the other so far.

A score then says something about the half that varies, which it would not if both changed at once.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from evoarena.search.optimisers.optimiser import Optimiser, Scores, species_in
from evoarena.search.optimisers.selection import Standings

First = TypeVar("First")
Second = TypeVar("Second")


@dataclass(frozen=True)
class Pair(Generic[First, Second]):
    first: First
    second: Second | None  # None until one has been tried


class TakingTurns(Generic[First, Second]):
    """An optimiser of pairs. Each half gets its `turns` generations in a row; the first gives the size."""

    def __init__(
        self,
        first: Optimiser[First],
        second: Optimiser[Second],
        turns: tuple[int, int],
        partner: Second | None = None,
    ) -> None:
        self._first, self._second, self._turns = first, second, turns
        self._done = 0
        self._best = Pair(first.ask()[0], partner)
        self.learns = (first.learns and turns[0] > 0) or (second.learns and turns[1] > 0)
        self.parsimony = first.parsimony
        self.species_sizes: Mapping[int, int] = {}

    def ask(self) -> Sequence[Pair[First, Second]]:
        if self._is_firsts_turn:
            return [replace(self._best, first=one) for one in self._first.ask()]
        return [replace(self._best, second=one) for one in self._second.ask()]

    def tell(self, scores: Scores) -> None:
        if self._is_firsts_turn:
            self._best = replace(self._best, first=_best_after(self._first, scores))
        else:
            self._best = replace(self._best, second=_best_after(self._second, scores))
        self.species_sizes = species_in(self._first if self._is_firsts_turn else self._second)
        self._done += 1

    def state(self) -> Any:
        halves = {"first": self._first.state(), "second": self._second.state()}
        return halves | {"done": self._done, "best": self.encode(self._best)}

    def restore(self, state: Any) -> None:
        self._first.restore(state["first"])
        self._second.restore(state["second"])
        self._done, self._best = state["done"], self.decode(state["best"])

    def carry_over(self, state: Any, best_first: Sequence[Pair[First, Second]]) -> None:
        self._first.carry_over(state["first"], [one.first for one in best_first])
        self._second.carry_over(state["second"], [one.second for one in best_first if one.second is not None])
        self._done, self._best = state["done"], self.decode(state["best"])

    def favourites(self) -> Sequence[Pair[First, Second]]:
        firsts = [replace(self._best, first=one) for one in self._first.favourites()]
        seconds = [replace(self._best, second=one) for one in self._second.favourites()]
        by_turns = itertools.chain.from_iterable(itertools.zip_longest(firsts, seconds))
        return list(dict.fromkeys(filter(None, by_turns)))

    def encode(self, genome: Pair[First, Second]) -> list[Any]:
        second = None if genome.second is None else self._second.encode(genome.second)
        return [self._first.encode(genome.first), second]

    def decode(self, data: list[Any]) -> Pair[First, Second]:
        return Pair(self._first.decode(data[0]), None if data[1] is None else self._second.decode(data[1]))

    def size(self, genome: Pair[First, Second]) -> int:
        return self._first.size(genome.first)

    def cuts(self, genome: Pair[First, Second]) -> Iterable[Pair[First, Second]]:
        return (replace(genome, first=cut) for cut in self._first.cuts(genome.first))

    @property
    def _is_firsts_turn(self) -> bool:
        return self._done % sum(self._turns) < self._turns[0]


def _best_after(optimiser: Optimiser[First], scores: Scores) -> First:
    """Tell an optimiser the scores, and give its favourite, or else the genome that scored best."""
    asked = optimiser.ask()
    optimiser.tell(scores)
    standings = Standings(scores[:, :, 0].tolist(), list(map(optimiser.size, asked)))
    return next(iter(optimiser.favourites()), asked[standings.best_first[0]])
