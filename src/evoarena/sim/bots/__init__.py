"""Sense, decide, act: all that goes on inside a bot. Nothing here can see the true state of a match."""
