"""Drawing, crossing and mutating chromosomes. The results are the same on every machine."""

from collections.abc import Iterable
from itertools import islice
from random import Random

from evoarena.trees.chance import below, gaussian, in_random_order

Chromosome = tuple[float, ...]


def clipped(genes: Iterable[float]) -> Chromosome:
    """The nearest chromosome, made of plain floats."""
    return tuple(min(1.0, max(0.0, float(gene))) for gene in genes)


def uniform(rng: Random, length: int) -> Chromosome:
    return tuple(rng.random() for _ in range(length))


def neighbour(rng: Random, centre: Chromosome, spread: float) -> Chromosome:
    """`centre` with Gaussian noise of standard deviation `spread` on every gene."""
    return clipped(gene + spread * gaussian(rng) for gene in centre)


def crossover(rng: Random, mother: Chromosome, father: Chromosome) -> tuple[Chromosome, Chromosome]:
    """Two children, who have swapped the genes between two different cuts."""
    begin, end = sorted(islice(in_random_order(rng, range(len(mother) + 1)), 2))
    return (
        mother[:begin] + father[begin:end] + mother[end:],
        father[:begin] + mother[begin:end] + father[end:],
    )


def mutate(rng: Random, chromosome: Chromosome) -> Chromosome:
    """Add or subtract a uniform amount in [0, 1] at one gene."""
    genes, place = list(chromosome), below(rng, len(chromosome))
    genes[place] += 2 * rng.random() - 1
    return clipped(genes)
