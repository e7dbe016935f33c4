"""Evolve readable bots for arena shooters, and let them playtest your maps."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evoarena.common.errors import InputError as InputError
    from evoarena.contests.bots import load_bot as load_bot
    from evoarena.contests.bots import parse_bot as parse_bot
    from evoarena.contests.connecting import connect as connect
    from evoarena.contests.maps import Map as Map
    from evoarena.contests.maps import load_map as load_map
    from evoarena.contests.playing import compare as compare
    from evoarena.contests.playing import play as play
    from evoarena.contests.ranking import rank as rank
    from evoarena.contests.verifying import verify as verify
    from evoarena.difficulty.opponents import opponents as opponents
    from evoarena.evolving.reporting import report as report
    from evoarena.evolving.results import Run as Run
    from evoarena.evolving.running import evolve as evolve
    from evoarena.evolving.running import resume as resume
    from evoarena.evolving.sweeping import resume_sweep as resume_sweep
    from evoarena.evolving.sweeping import sweep as sweep
    from evoarena.evolving.tables import StoredRun as StoredRun
    from evoarena.evolving.tables import open_run as open_run
    from evoarena.exporting.exports import export as export
    from evoarena.papers.reproducing import reproduce as reproduce
    from evoarena.playtesting.map_check import check_map as check_map
    from evoarena.playtesting.running import playtest as playtest
    from evoarena.playtesting.running import resume_playtest as resume_playtest
    from evoarena.playtesting.tuning import tune_rules as tune_rules
    from evoarena.search.loop import Progress as Progress
    from evoarena.search.own_game import Language as Language
    from evoarena.search.own_game import OwnBot as OwnBot
    from evoarena.sim.bots.bot import Bot as Bot

    __version__: str

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Bot": "sim.bots.bot",
    "InputError": "common.errors",
    "Language": "search.own_game",
    "Map": "contests.maps",
    "OwnBot": "search.own_game",
    "Progress": "search.loop",
    "Run": "evolving.results",
    "StoredRun": "evolving.tables",
    "check_map": "playtesting.map_check",
    "compare": "contests.playing",
    "connect": "contests.connecting",
    "evolve": "evolving.running",
    "export": "exporting.exports",
    "load_bot": "contests.bots",
    "load_map": "contests.maps",
    "open_run": "evolving.tables",
    "opponents": "difficulty.opponents",
    "parse_bot": "contests.bots",
    "play": "contests.playing",
    "playtest": "playtesting.running",
    "rank": "contests.ranking",
    "report": "evolving.reporting",
    "reproduce": "papers.reproducing",
    "resume": "evolving.running",
    "resume_playtest": "playtesting.running",
    "resume_sweep": "evolving.sweeping",
    "sweep": "evolving.sweeping",
    "tune_rules": "playtesting.tuning",
    "verify": "contests.verifying",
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
