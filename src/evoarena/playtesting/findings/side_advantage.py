"""One team's side of a flag map wins too often."""

from collections.abc import Iterator
from functools import partial

from evoarena.playtesting import measures
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.findings.uneven_sides import UnevenSides, by_the_items, evening_out
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.playtest_map import point_of
from evoarena.playtesting.study.flag_routes import routes_of
from evoarena.playtesting.study.matches import seconds_text
from evoarena.playtesting.study.sides import red_s_hold
from evoarena.sim.engine.entities import TEAMS

_LIMIT = 0.55  # of the wins


class SideAdvantage(FindingKind):
    name = "side-advantage"
    remedy = "The two halves of the map may differ in their heights, cover or routes."
    is_grave = True
    is_sought_without_flags = False

    def suspect(self, survey: MapSurvey) -> list[Hypothesis]:
        return [self._of_team(survey, team) for team in range(len(survey.map.bases))]

    def _of_team(self, survey: MapSurvey, team: int) -> Hypothesis:
        sentence = f"The {TEAMS[team]} side wins {{size}} of the matches, with the same bots on both."
        wins = measures.each_match(lambda log: abs(team - log.red_share))
        base = point_of(survey.map.bases[team])
        return Hypothesis(
            self,
            sentence,
            base,
            survey.trial,
            wins,
            _LIMIT,
            partial(_explained, team),
            moments=lambda log: ~log.deaths,
        )

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        return evening_out(editor, finding)

    def gauge(self, survey: MapSurvey) -> list[tuple[float, float]]:
        """Wins are slow to tell, so a map that is uneven by travel times counts as no better than that."""
        (uneven, _), (excess, size) = max(UnevenSides().gauge(survey)), max(super().gauge(survey))
        return [(max(excess, uneven), size)]


def _explained(team: int, evidence: Evidence) -> Explanation:
    playtest_map, log = evidence.map, evidence.log
    if abs(team - red_s_hold(playtest_map)) > _LIMIT:
        return by_the_items(team, evidence)
    own, other = (routes_of(playtest_map, one)[0] for one in (team, 1 - team))
    killers = log.teams[log.match.astype(int), log.actor.astype(int)][log.frags]
    cause = (
        f"It has no better hold on the items. Its quickest way home takes {seconds_text(own.seconds)} and "
        f"the other side's {seconds_text(other.seconds)}, and it makes "
        f"{(killers == team).sum() / max(len(killers), 1):.0%} of the frags."
    )
    return Explanation(cause, Extent(lines=[playtest_map.line_along(one.way) for one in (own, other)]))


KIND = SideAdvantage()
