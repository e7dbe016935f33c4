"""NEAT (Stanley and Miikkulainen 2002): networks that grow from nothing, in species."""

from evoarena.search.optimisers.neat.search import NetworkShape, network_optimiser
from evoarena.search.optimisers.neat.settings import NeatSettings

__all__ = ["NeatSettings", "NetworkShape", "network_optimiser"]
