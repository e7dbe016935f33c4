"""Dodgers, which take over a bot's movement while a missile is coming, whatever its brain."""

from evoarena.sim.bots.dodging.models import HEADING, MODELS, SIDESTEP, Dodger, DodgerTable, Model, model_of

__all__ = ["HEADING", "MODELS", "SIDESTEP", "Dodger", "DodgerTable", "Model", "model_of"]
