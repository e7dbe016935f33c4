"""Scoring genomes by playing them."""

from evoarena.judges.simulator import MatchSettings, SimulatorJudge

__all__ = ["MatchSettings", "SimulatorJudge"]
