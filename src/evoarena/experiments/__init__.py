"""The loop of ask, judge, tell and save, and the choice and test of a champion. It knows no game."""

from evoarena.experiments.formula import Formula
from evoarena.experiments.judge import Judge, Judges
from evoarena.experiments.plan import ChampionSettings, Plan
from evoarena.experiments.results import Finalist, Outcome, Progress, is_final, read_outcome
from evoarena.experiments.run import evolve, retest
from evoarena.experiments.seeds import Purpose, seeds_for
from evoarena.experiments.stopping import StopSettings, check_total

__all__ = [
    "ChampionSettings",
    "Finalist",
    "Formula",
    "Judge",
    "Judges",
    "Outcome",
    "Plan",
    "Progress",
    "Purpose",
    "StopSettings",
    "check_total",
    "evolve",
    "is_final",
    "read_outcome",
    "retest",
    "seeds_for",
]
