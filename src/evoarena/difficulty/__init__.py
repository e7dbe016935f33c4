"""Opponents of a chosen strength: `opponents`."""
