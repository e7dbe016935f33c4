"""Optimisers for chromosomes: vectors of a fixed length, with every gene in [0, 1]."""

from evoarena.evolution.vectors.factory import vector_optimiser
from evoarena.evolution.vectors.genes import Chromosome
from evoarena.evolution.vectors.settings import VectorSettings

__all__ = ["Chromosome", "VectorSettings", "vector_optimiser"]
