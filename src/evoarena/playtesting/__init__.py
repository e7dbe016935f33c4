"""Finding what is wrong with a map by playing it. `session.py` has the order of the work."""
