"""Optimisers, the loop of ask, judge and tell, the store and the workers. None of them knows a game."""
