"""Optimisers. They hand out genomes and take scores back; they know no game and do no I/O."""

from evoarena.evolution.breeding import Domain
from evoarena.evolution.optimiser import Optimiser, Scores
from evoarena.evolution.settings import SearchSettings
from evoarena.evolution.tree_search import GeneticProgramming, RandomSearch, tree_optimiser
from evoarena.evolution.vectors import Chromosome, VectorSettings, vector_optimiser

__all__ = [
    "Chromosome",
    "Domain",
    "GeneticProgramming",
    "Optimiser",
    "RandomSearch",
    "Scores",
    "SearchSettings",
    "VectorSettings",
    "tree_optimiser",
    "vector_optimiser",
]
