"""The size of the world, which maps and rule files must agree on."""

METRE = 32.0  # map units
