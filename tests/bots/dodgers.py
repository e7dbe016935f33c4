"""Networks whose behaviour is plain."""

import math

from evoarena.networks import network_from_tables
from evoarena.sim.bots.dodging.models import APPEAL, HEADING, MODELS


def network(model=2, **weights):
    return network_from_tables(MODELS[model], HEADING, {"heading": weights}, str)


def turning(degrees):
    """The weight that makes a steady output of that angle to the right."""
    output = (degrees / 180 + 1) / 2
    return network(bias=math.log(output / (1 - output)) / 4.9)


def rating(**weights):
    return network_from_tables(MODELS[4], APPEAL, {"appeal": weights}, str)


CAREFUL = rating(clearance=0.3, harm=-0.3, room=0.01)
