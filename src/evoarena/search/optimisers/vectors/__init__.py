"""Optimisers for chromosomes: vectors of a fixed length, with every gene in [0, 1]."""

from evoarena.search.optimisers.vectors.factory import vector_optimiser
from evoarena.search.optimisers.vectors.genes import Chromosome
from evoarena.search.optimisers.vectors.settings import VectorSettings

__all__ = ["Chromosome", "VectorSettings", "vector_optimiser"]
