"""The loop of ask, judge, tell and save, and the choice and test of a champion. It knows no game."""

from evoarena.search.loop.formula import Formula
from evoarena.search.loop.judge import Judges
from evoarena.search.loop.plan import ChampionSettings, RunPlan
from evoarena.search.loop.results import ChosenGenome, Progress, is_final, read_outcome
from evoarena.search.loop.run import evolve, retest
from evoarena.search.loop.seeds import Purpose, packed_seeds, seeds_for
from evoarena.search.loop.stopping import StopSettings, check_total

__all__ = [
    "ChampionSettings",
    "ChosenGenome",
    "Formula",
    "Judges",
    "Progress",
    "Purpose",
    "RunPlan",
    "StopSettings",
    "check_total",
    "evolve",
    "is_final",
    "packed_seeds",
    "read_outcome",
    "retest",
    "seeds_for",
]
