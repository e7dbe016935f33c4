"""Feed-forward neural networks, for any inputs and outputs."""

from evoarena.networks.network import MAX_HIDDEN, MAX_NEURONS, Network, NetworkLink, network_of
from evoarena.networks.tables import equations, network_from_tables, tables_of

__all__ = [
    "MAX_HIDDEN",
    "MAX_NEURONS",
    "Network",
    "NetworkLink",
    "equations",
    "network_from_tables",
    "network_of",
    "tables_of",
]
