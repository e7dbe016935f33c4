"""Scoring genomes by playing them."""

from evoarena.judges.lineups import SIDES, Formation
from evoarena.judges.settings import DeathmatchSettings, MatchSettings, TeamMatchSettings, TeamSettings
from evoarena.judges.simulator import SimulatorJudge
from evoarena.judges.teams import TEAM_STATISTICS, EndlessJudge, Fixture, TeamGenome, TeamJudge

__all__ = [
    "SIDES",
    "TEAM_STATISTICS",
    "DeathmatchSettings",
    "EndlessJudge",
    "Fixture",
    "Formation",
    "MatchSettings",
    "SimulatorJudge",
    "TeamGenome",
    "TeamJudge",
    "TeamMatchSettings",
    "TeamSettings",
]
