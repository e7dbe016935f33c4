"""Evolve readable bots for arena shooters, and let them playtest your maps."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evoarena.api.bots import load_bot as load_bot
    from evoarena.api.bots import parse_bot as parse_bot
    from evoarena.api.connecting import connect as connect
    from evoarena.api.evolving import evolve as evolve
    from evoarena.api.evolving import resume as resume
    from evoarena.api.exports import export as export
    from evoarena.api.linting import check_map as check_map
    from evoarena.api.matches import compare as compare
    from evoarena.api.matches import play as play
    from evoarena.api.places import Map as Map
    from evoarena.api.places import load_map as load_map
    from evoarena.api.playtests import playtest as playtest
    from evoarena.api.playtests import resume_playtest as resume_playtest
    from evoarena.api.playtests.opponents import opponents as opponents
    from evoarena.api.playtests.tuning import tune_rules as tune_rules
    from evoarena.api.ranking import rank as rank
    from evoarena.api.reporting import report as report
    from evoarena.api.reproducing import reproduce as reproduce
    from evoarena.api.results import Run as Run
    from evoarena.api.sweeping import resume_sweep as resume_sweep
    from evoarena.api.sweeping import sweep as sweep
    from evoarena.api.tables import StoredRun as StoredRun
    from evoarena.api.tables import open_run as open_run
    from evoarena.api.verifying import verify as verify
    from evoarena.bots.bot import Bot as Bot
    from evoarena.common.errors import InputError as InputError
    from evoarena.experiments import Progress as Progress
    from evoarena.judges.own import Language as Language
    from evoarena.judges.own import OwnBot as OwnBot

    __version__: str

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Bot": "bots.bot",
    "InputError": "common.errors",
    "Language": "judges.own",
    "Map": "api.places",
    "OwnBot": "judges.own",
    "Progress": "experiments",
    "Run": "api.results",
    "StoredRun": "api.tables",
    "check_map": "api.linting",
    "compare": "api.matches",
    "connect": "api.connecting",
    "evolve": "api.evolving",
    "export": "api.exports",
    "load_bot": "api.bots",
    "load_map": "api.places",
    "open_run": "api.tables",
    "opponents": "api.playtests.opponents",
    "parse_bot": "api.bots",
    "play": "api.matches",
    "playtest": "api.playtests",
    "rank": "api.ranking",
    "report": "api.reporting",
    "reproduce": "api.reproducing",
    "resume": "api.evolving",
    "resume_playtest": "api.playtests",
    "resume_sweep": "api.sweeping",
    "sweep": "api.sweeping",
    "tune_rules": "api.playtests.tuning",
    "verify": "api.verifying",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version("evoarena")
        if name not in _HOMES:
            raise AttributeError(f"module 'evoarena' has no attribute '{name}'")
        return getattr(importlib.import_module(f"evoarena.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
