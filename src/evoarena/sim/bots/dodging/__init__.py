"""Dodgers, which take over a bot's movement while a missile is coming, whatever its brain."""

from evoarena.sim.bots.dodging.models import (
    MODELS,
    SIDESTEP,
    Dodger,
    DodgerTable,
    Model,
    model_of,
    outputs_of,
)

__all__ = ["MODELS", "SIDESTEP", "Dodger", "DodgerTable", "Model", "model_of", "outputs_of"]
