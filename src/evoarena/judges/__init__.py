"""Scoring genomes by playing them."""

from evoarena.judges.coevolution import CoevolutionJudge
from evoarena.judges.corridor import CORRIDOR_STATISTICS, Corridor, CorridorJudge
from evoarena.judges.lineups import SIDES, Formation
from evoarena.judges.settings import (
    CoevolutionSettings,
    CorridorSettings,
    MatchSettings,
    TeamMatchSettings,
    TeamSettings,
    TreeMatchSettings,
    TrialSettings,
)
from evoarena.judges.simulator import Referee, SimulatorJudge, TreeGenome, fixture_of
from evoarena.judges.teams import TEAM_STATISTICS, EndlessJudge, Fixture, TeamGenome, TeamJudge

__all__ = [
    "CORRIDOR_STATISTICS",
    "SIDES",
    "TEAM_STATISTICS",
    "CoevolutionJudge",
    "CoevolutionSettings",
    "Corridor",
    "CorridorJudge",
    "CorridorSettings",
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
    "TreeGenome",
    "TreeMatchSettings",
    "TrialSettings",
    "fixture_of",
]
