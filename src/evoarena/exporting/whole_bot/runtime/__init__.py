"""The Python that exists only to be translated: how a whole bot meets a game that is not the simulator.

Where the simulator has a node of its graph, an exported bot has the number of a *goal*. That is a thing, or
else `COVER` or `ANYWHERE`.
"""
