"""Scoring genomes by playing them."""

from evoarena.evolving.judges.coevolution import CoevolutionJudge
from evoarena.evolving.judges.corridor import CORRIDOR_STATISTICS, Corridor, CorridorJudge
from evoarena.evolving.judges.fixtures import FixtureJudge, Referee, TreeGenome, candidate, fixture_of
from evoarena.evolving.judges.lineups import SIDES, Formation
from evoarena.evolving.judges.settings import (
    CoevolutionSettings,
    CorridorSettings,
    MatchSettings,
    SideMatchSettings,
    TeamMatchSettings,
    TeamSettings,
    TreeMatchSettings,
    TrialSettings,
)
from evoarena.evolving.judges.teams import TEAM_STATISTICS, EndlessJudge, Fixture, TeamGenome, TeamJudge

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
    "FixtureJudge",
    "Formation",
    "MatchSettings",
    "Referee",
    "SideMatchSettings",
    "TeamGenome",
    "TeamJudge",
    "TeamMatchSettings",
    "TeamSettings",
    "TreeGenome",
    "TreeMatchSettings",
    "TrialSettings",
    "candidate",
    "fixture_of",
]
