import pytest

from evoarena.sim.bots.tree.definition import DEFINITIONS, PLUGGED, primitives_of


@pytest.fixture
def define():
    """Adds primitives until the test ends. The interpreter never meets them, so nothing is compiled."""
    before = set(DEFINITIONS)
    yield primitives_of(PLUGGED)
    for name in DEFINITIONS.keys() - before:
        del DEFINITIONS[name]
