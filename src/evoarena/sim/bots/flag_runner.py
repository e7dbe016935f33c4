"""`flag-runner`, the reference bot for capture the flag: algorithm 3 of Kadlec's thesis, as a tree.

Its last resort is ours, and acts only in modes without flags.
"""

TREE = """
sequentialArbiter(attackPlayer(nearestEnemy(), seeAnyEnemy()),
sequentialArbiter(goTo(flag(MINE), see(flag(MINE)) * isFlagInState(flag(MINE), DROPPED)),
sequentialArbiter(goTo(teamFlagBase(MINE), doIhaveAflag()),
sequentialArbiter(goTo(flag(ENEMY), see(flag(ENEMY))),
sequentialArbiter(goTo(teamFlagBase(ENEMY), 1),
wanderAround(1))))))
"""
