"""Genomes as lists of links with a history, and what that history is for: crossing and comparing them."""

from collections.abc import Iterable
from random import Random
from typing import Any, NamedTuple

_STAYS_OFF = 0.75  # the chance that a child's link is off if either parent's is
_WEIGHT_GAP = 0.4  # what a unit of mean difference in weight counts for, where an unmatched link counts 1


class LinkGene(NamedTuple):
    source: int
    target: int
    weight: float
    is_on: bool


# By innovation number. Even with the links that are off, it has no cycle.
Genes = dict[int, LinkGene]


class Innovations:
    """Numbers new links and neurons. The same change gets the same number in any genome and generation."""

    def __init__(self, first_hidden: int, links: Iterable[Any] = (), splits: Iterable[Any] = ()) -> None:
        """`first_hidden` is the first number that is free for a new neuron."""
        self._first_hidden = first_hidden
        self._links = {(source, target): number for number, (source, target) in enumerate(links)}
        self._splits = {link: number for number, link in enumerate(splits)}

    def of_link(self, source: int, target: int) -> int:
        return self._links.setdefault((source, target), len(self._links))

    def neuron_in(self, link: int) -> int:
        """The number of the neuron that splits the link with that innovation number."""
        return self._first_hidden + self._splits.setdefault(link, len(self._splits))

    def state(self) -> dict[str, Any]:
        """The arguments that make it again."""
        links, splits = list(map(list, self._links)), list(self._splits)
        return {"first_hidden": self._first_hidden, "links": links, "splits": splits}

    def packed(self, genes: Genes) -> list[list[Any]]:
        return [[number, gene.weight, gene.is_on] for number, gene in genes.items()]

    def unpacked(self, genomes: Iterable[list[list[Any]]]) -> list[Genes]:
        ends = list(self._links)
        return [{n: LinkGene(ends[n][0], ends[n][1], weight, on) for n, weight, on in one} for one in genomes]


def crossed(rng: Random, fitter: Genes, other: Genes) -> Genes:
    """A child. Matching links come from either parent, and disjoint or excess ones from the fitter."""
    child = dict(fitter)
    for number, gene in fitter.items():
        if match := other.get(number):
            chosen = gene if rng.random() < 0.5 else match
            is_on = (gene.is_on and match.is_on) or rng.random() >= _STAYS_OFF
            child[number] = chosen if chosen.is_on == is_on else chosen._replace(is_on=is_on)
    return child


def distance(one: Genes, other: Genes) -> float:
    """The NEAT paper's distance between two genomes, with its coefficients for small genomes."""
    matches, gaps = 0, 0.0
    for number, gene in one.items():
        if match := other.get(number):
            matches += 1
            gaps += abs(gene.weight - match.weight)
    return len(one) + len(other) - 2 * matches + _WEIGHT_GAP * gaps / max(matches, 1)
