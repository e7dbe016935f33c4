"""Scoring genomes by playing them."""

from evoarena.judges.coevolution import CoevolutionJudge
from evoarena.judges.lineups import SIDES, Formation
from evoarena.judges.settings import (
    CoevolutionSettings,
    MatchSettings,
    TeamMatchSettings,
    TeamSettings,
    TreeMatchSettings,
)
from evoarena.judges.simulator import Referee, SimulatorJudge, fixture_of
from evoarena.judges.teams import TEAM_STATISTICS, EndlessJudge, Fixture, TeamGenome, TeamJudge

__all__ = [
    "SIDES",
    "TEAM_STATISTICS",
    "CoevolutionJudge",
    "CoevolutionSettings",
    "EndlessJudge",
    "Fixture",
    "Formation",
    "MatchSettings",
    "Referee",
    "SimulatorJudge",
    "TeamGenome",
    "TeamJudge",
    "TeamMatchSettings",
    "TeamSettings",
    "TreeMatchSettings",
    "fixture_of",
]
