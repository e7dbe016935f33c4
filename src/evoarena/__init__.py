"""Evolve readable bots for arena shooters, and let them playtest your maps."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evoarena.api.bots import load_bot
    from evoarena.api.connecting import connect
    from evoarena.api.evolving import evolve, resume
    from evoarena.api.linting import check_map
    from evoarena.api.matches import compare, play
    from evoarena.api.playtests import playtest, resume_playtest
    from evoarena.api.playtests.opponents import opponents
    from evoarena.api.playtests.tuning import tune_rules
    from evoarena.api.ranking import rank
    from evoarena.api.reporting import report
    from evoarena.api.sweeping import resume_sweep, sweep
    from evoarena.api.verifying import verify
    from evoarena.common.errors import InputError

__all__ = [
    "InputError",
    "check_map",
    "compare",
    "connect",
    "evolve",
    "load_bot",
    "opponents",
    "play",
    "playtest",
    "rank",
    "report",
    "resume",
    "resume_playtest",
    "resume_sweep",
    "sweep",
    "tune_rules",
    "verify",
]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "InputError": "common.errors",
    "check_map": "api.linting",
    "compare": "api.matches",
    "connect": "api.connecting",
    "evolve": "api.evolving",
    "load_bot": "api.bots",
    "opponents": "api.playtests.opponents",
    "play": "api.matches",
    "playtest": "api.playtests",
    "rank": "api.ranking",
    "report": "api.reporting",
    "resume": "api.evolving",
    "resume_playtest": "api.playtests",
    "resume_sweep": "api.sweeping",
    "sweep": "api.sweeping",
    "tune_rules": "api.playtests.tuning",
    "verify": "api.verifying",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'evoarena' has no attribute '{name}'")
    return getattr(importlib.import_module(f"evoarena.{_HOMES[name]}"), name)
