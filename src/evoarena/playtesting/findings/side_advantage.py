"""One team's side of a flag map wins too often."""

from evoarena.playtesting import measures
from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.playtest_map import point_of
from evoarena.sim.engine.entities import TEAMS

_LIMIT = 0.55  # of the wins


class SideAdvantage(FindingKind):
    name = "side-advantage"
    is_grave = True
    is_sought_without_flags = False

    def suspect(self, survey: MapSurvey) -> list[Hypothesis]:
        return [self._of_team(survey, team) for team in range(len(survey.map.bases))]

    def _of_team(self, survey: MapSurvey, team: int) -> Hypothesis:
        sentence = f"The {TEAMS[team]} side wins {{size}} of the matches, with the same bots on both."
        wins = measures.each_match(lambda log: abs(team - log.red_share))
        base = point_of(survey.map.bases[team])
        return Hypothesis(self, sentence, base, survey.trial, wins, _LIMIT, moments=lambda log: ~log.deaths)


KIND = SideAdvantage()
