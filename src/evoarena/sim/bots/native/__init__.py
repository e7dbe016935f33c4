"""`native`: a state machine after the Unreal Tournament bot that Mora et al. (2010) tuned."""

from evoarena.sim.bots.native.parameters import (
    DEFAULT_GENES,
    MAX_REPORT_DELAY,
    PARAMETERS,
    NativeBrain,
    Parameters,
    parameters_from,
)

__all__ = ["DEFAULT_GENES", "MAX_REPORT_DELAY", "PARAMETERS", "NativeBrain", "Parameters", "parameters_from"]
