"""The pool of a search for rule lists: its rules, and the evidence on each.

A list's success is how often it is chosen as a parent, scaled to a mean of 0 and a standard deviation of 1.
A rule's effect is what it adds to that, and its standing is its effect in standard errors.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from evoarena.trees import Node, TreeLanguage
from evoarena.trees.rule_lists.growth import Scale, numbers_in, place_on, value_at, with_numbers

_PRIOR_WEIGHT = 25.0  # of an expected effect, which is thus good to 0.2
_MEMORY = 6000  # lists, after which evidence has faded to about a third
_FIRST_SPREAD = 0.35  # the standard deviation of a number, as a share of its scale
_LAST_SPREAD = 0.2
_SETTLING = 1500  # uses of a rule, after which the spread is halfway down
_STEP = 35  # of the gradient, over the rule's uses so far
_FIRST_USES = 700  # added to those, so that the first steps are not too long


@dataclass
class PooledRule:
    rule: Node
    language: TreeLanguage
    places: list[float]  # where each of its numbers is best drawn from, from 0 to 1 on its scale
    gain: float  # its effect times `weight`
    weight: float = _PRIOR_WEIGHT  # of the evidence: the inverse of the effect's variance
    uses: int = 0  # how many lists have had it
    _forms: dict[tuple[float, ...], Node] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._scales: list[Scale] = [scale for _, scale in numbers_in(self.rule, self.language)]
        self.shape = with_numbers(self.rule, self.language, itertools.repeat(0.0))

    @classmethod
    def new(cls, rule: Node, language: TreeLanguage, effect: float, is_tuned: bool = False) -> Self:
        """A rule that is expected to have that effect. Tuned numbers are varied less."""
        places = [place_on(scale, value) for value, scale in numbers_in(rule, language)]
        return cls(rule, language, places, effect * _PRIOR_WEIGHT, uses=_SETTLING * is_tuned)

    @property
    def standing(self) -> float:
        return self.gain / math.sqrt(self.weight)

    @property
    def spread(self) -> float:
        return _LAST_SPREAD + (_FIRST_SPREAD - _LAST_SPREAD) * _SETTLING / (_SETTLING + self.uses)

    def moved(self, offsets: Sequence[float] = ()) -> Node:
        """The rule with each number so far from its place; without offsets, at its place."""
        places = map(float.__add__, self.places, offsets) if offsets else self.places
        numbers = tuple(map(value_at, self._scales, places))
        if numbers not in self._forms:
            self._forms[numbers] = with_numbers(self.rule, self.language, iter(numbers))
        return self._forms[numbers]

    def learn(self, uses: Sequence[tuple[Sequence[float], float]], lists: int) -> None:
        """Take the offsets and the success of each list that had the rule, in a generation of so many lists.

        Its numbers move toward those of the better lists, as in an evolution strategy.
        """
        kept, total = _MEMORY / (_MEMORY + lists), math.fsum(success for _, success in uses)
        self.gain = kept * self.gain + total
        self.weight = kept * self.weight + len(uses) * (1 - len(uses) / lists)
        self.uses += len(uses)
        for at, place in enumerate(self.places):
            pull = math.fsum(offsets[at] * (success - total / len(uses)) for offsets, success in uses)
            self.places[at] = min(max(place + _STEP * pull / (_FIRST_USES + self.uses), 0.0), 1.0)
