"""Evolve readable bots for arena shooters, and let them playtest your maps."""
