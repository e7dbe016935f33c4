"""NEAT (Stanley and Miikkulainen 2002): networks that grow from nothing, in species."""

from evoarena.evolution.neat.search import Neat, RandomNetworks, Shape, network_optimiser
from evoarena.evolution.neat.settings import NeatSettings

__all__ = ["Neat", "NeatSettings", "RandomNetworks", "Shape", "network_optimiser"]
