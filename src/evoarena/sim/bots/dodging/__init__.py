"""Dodgers: they take over a bot's legs while a missile is coming, whatever its brain."""

from evoarena.sim.bots.dodging.models import HEADING, MODELS, SIDESTEP, Dodger, DodgerTable, Model, model_of

__all__ = ["HEADING", "MODELS", "SIDESTEP", "Dodger", "DodgerTable", "Model", "model_of"]
