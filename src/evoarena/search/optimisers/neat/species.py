"""Sorting networks into species, and deciding how many children each of those gets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from evoarena.search.optimisers.neat.genes import Genes, distance
from evoarena.search.optimisers.selection import Standings, apportioned

_SPARED = 2  # the best species, which outlast any stagnation


@dataclass
class Species:
    number: int
    example: Genes  # its best of the last generation
    record: float | None = None  # the best fitness that it ever had
    idle: int = 0  # generations since then
    members: list[int] = field(default_factory=list)  # the best first


def sorted_in(
    population: Sequence[Genes], standings: Standings, earlier: list[Species], reach: float, next_number: int
) -> list[Species]:
    """Each network joins the oldest species that is within reach, or founds one. The best species leads."""
    species = [Species(one.number, one.example, one.record, one.idle) for one in earlier]
    species.sort(key=lambda one: one.number)
    shapes = [_shape(one.example) for one in species]
    for index in standings.best_first:
        genes, own = population[index], _shape(population[index])
        alike = (one for one, shape in zip(species, shapes, strict=True) if (own ^ shape).bit_count() < reach)
        home = next((one for one in alike if distance(genes, one.example) < reach), None)
        if home is None:
            home = Species(next_number + len(species) - len(earlier), genes)
            species.append(home)
            shapes.append(own)
        home.members.append(index)
    living = [one for one in species if one.members]
    for one in living:
        one.example, best = population[one.members[0]], standings.fitness[one.members[0]]
        one.record, one.idle = (
            (best, 0) if one.record is None or best > one.record else (one.record, one.idle + 1)
        )
    rank = {index: place for place, index in enumerate(standings.best_first)}
    return sorted(living, key=lambda one: rank[one.members[0]])


def _shape(genes: Genes) -> int:
    """A bit for each link. Unmatched links alone put most species out of reach, and are quick to count."""
    return sum(1 << number for number in genes)


def thriving(species: list[Species], patience: int) -> list[Species]:
    return [one for place, one in enumerate(species) if place < _SPARED or one.idle < patience]


def places_for(species: list[Species], standings: Standings) -> list[int]:
    """Each species' children, by its members' shared fitness above the worst. The best gets one at least."""
    worst = min(standings.fitness)
    means = [
        math.fsum(standings.fitness[i] - worst for i in one.members) / len(one.members) for one in species
    ]
    places = apportioned(means if any(means) else [1.0] * len(means), len(standings.fitness))
    if places[0] == 0:
        places[places.index(max(places))] -= 1
        places[0] = 1
    return places
