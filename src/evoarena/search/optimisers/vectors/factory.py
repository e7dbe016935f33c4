"""From the name of a method to its optimiser."""

from collections.abc import Callable

from evoarena.search.optimisers.optimiser import Optimiser
from evoarena.search.optimisers.vectors.cma_es import CmaEs
from evoarena.search.optimisers.vectors.genes import Chromosome
from evoarena.search.optimisers.vectors.genetic import GeneticAlgorithm, RandomChromosomes
from evoarena.search.optimisers.vectors.nsga2 import Nsga2
from evoarena.search.optimisers.vectors.plugged import PluggedSearch
from evoarena.search.optimisers.vectors.settings import VectorSettings

_METHODS: dict[str, Callable[[VectorSettings, int, Chromosome, int], Optimiser[Chromosome]]] = {
    "ga": GeneticAlgorithm,
    "random": RandomChromosomes,
    "cmaes": CmaEs,
    "nsga2": Nsga2,
    "plugin": PluggedSearch,
}


def vector_optimiser(
    settings: VectorSettings, seed: int, start: Chromosome, objectives: int = 1
) -> Optimiser[Chromosome]:
    """The optimiser that `settings.method` names, or an InputError if its library is not installed.

    `start` is a known good chromosome, and gives the length. Scores will have `objectives` columns:
    NSGA-II weighs them all, and the other methods look only at the first.
    """
    return _METHODS[settings.method](settings, seed, start, objectives)
