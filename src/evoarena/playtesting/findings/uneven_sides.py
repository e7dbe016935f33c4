"""By travel times alone, one team has the better of the major items."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from evoarena.common.wording import capitalised, listed
from evoarena.playtesting.findings.causes import SPOT
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.measures import each_match
from evoarena.playtesting.outcome import Extent
from evoarena.playtesting.playtest_map import point_of
from evoarena.playtesting.study.sides import own_items, red_s_hold
from evoarena.sim.engine.entities import TEAMS

_LIMIT = 0.65  # of the major items' worth, which is more than any of OpenArena's own maps has
_NAMED = 4  # items of each team


class UnevenSides(FindingKind):
    name = "uneven-sides"
    is_grave = True
    is_sought_without_flags = False

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        hold = red_s_hold(survey.map)
        team, base = int(hold < 0.5), point_of(survey.map.bases[int(hold < 0.5)])
        sentence = f"The {TEAMS[team]} side is nearer to {{size}} of the major items, by their worth."
        counts = each_match(lambda log: np.full(len(log), abs(team - hold)))
        yield Hypothesis(
            self, sentence, base, survey.trial, counts, _LIMIT, partial(by_the_items, team), is_exact=True
        )


def by_the_items(team: int, evidence: Evidence) -> Explanation:
    """Which items a team is at sooner, and which the other is."""
    playtest_map = evidence.map

    def told(team: int) -> str:
        own = own_items(playtest_map, team)
        names = [f"{playtest_map.item_name(item)} by {min(lead, 99):.1f} s" for item, lead in own[:_NAMED]]
        names += [f"{len(own) - _NAMED} more"] * (len(own) > _NAMED)
        return capitalised(f"{TEAMS[team]} is sooner at {listed(names or ['none of them'])}.")

    items = [point_of(playtest_map.items[item]) for item, _ in own_items(playtest_map, team)]
    return Explanation(f"{told(team)} {told(1 - team)}", Extent(items, SPOT))


KIND = UnevenSides()
