"""Finding what is wrong with a map by playing it. `procedure.py` has the order of the work."""
