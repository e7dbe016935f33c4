"""The graph of where a player can go: finding it by trial, and following it."""
