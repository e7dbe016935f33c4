"""Optimisers. They hand out genomes and take scores back; they know no game and do no I/O."""

from evoarena.evolution.breeding import Domain
from evoarena.evolution.neat import NeatSettings, Shape, network_optimiser
from evoarena.evolution.optimiser import Optimiser, Scores
from evoarena.evolution.settings import SearchSettings
from evoarena.evolution.tree_search import GeneticProgramming, RandomSearch, tree_optimiser
from evoarena.evolution.turns import Pair, TakingTurns
from evoarena.evolution.vectors import Chromosome, VectorSettings, vector_optimiser

__all__ = [
    "Chromosome",
    "Domain",
    "GeneticProgramming",
    "NeatSettings",
    "Optimiser",
    "Pair",
    "RandomSearch",
    "Scores",
    "SearchSettings",
    "Shape",
    "TakingTurns",
    "VectorSettings",
    "network_optimiser",
    "tree_optimiser",
    "vector_optimiser",
]
