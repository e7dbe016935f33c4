"""Optimisers. They hand out genomes and take scores back; they know no game and do no I/O."""

from evoarena.search.optimisers.breeding import Domain
from evoarena.search.optimisers.neat import NeatSettings, NetworkShape, network_optimiser
from evoarena.search.optimisers.optimiser import Optimiser
from evoarena.search.optimisers.rule_search import RuleSearch
from evoarena.search.optimisers.settings import SearchSettings
from evoarena.search.optimisers.tree_search import tree_optimiser
from evoarena.search.optimisers.turns import Pair, TakingTurns
from evoarena.search.optimisers.vectors import Chromosome, VectorSettings, vector_optimiser

__all__ = [
    "Chromosome",
    "Domain",
    "NeatSettings",
    "NetworkShape",
    "Optimiser",
    "Pair",
    "RuleSearch",
    "SearchSettings",
    "TakingTurns",
    "VectorSettings",
    "network_optimiser",
    "tree_optimiser",
    "vector_optimiser",
]
