"""Many trips must pass one narrow place, and much of the fighting is there."""

from collections.abc import Iterator

import numpy as np

from evoarena.common.wording import listed
from evoarena.playtesting import measures
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor, firsts
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey, worst
from evoarena.playtesting.layout import DETOUR
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Choke, Extent, Tested
from evoarena.playtesting.playtest_map import Mask, within
from evoarena.playtesting.playtester import Trial

_LIMIT = 0.25  # of the frags
_AROUND = 320.0  # u; a frag so near counts as made at the place


class ChokePoint(FindingKind):
    name = "choke-point"
    remedy = "It needs a new corridor, so that trips have another way."

    def suspect(self, survey: MapSurvey) -> list[Hypothesis]:
        return worst((self._at(survey.trial, choke) for choke in survey.map.layout.chokes), survey.log)

    def _at(self, trial: Trial, choke: Choke) -> Hypothesis:
        def frags(log: Log) -> Mask:
            return log.frags & within(log.place, choke.position, _AROUND)

        def explain(evidence: Evidence) -> Explanation:
            playtest_map = evidence.map
            inside = [
                item
                for item in playtest_map.majors
                if within(playtest_map.items[item], choke.position, _AROUND)
            ]
            cause = f"Those trips have no other way that is within {DETOUR:g} s as quick"
            cause += f", and it holds {listed(map(playtest_map.item_name, inside))}." if inside else "."
            return Explanation(cause, Extent([choke.position], _AROUND))

        sentence = f"{choke.share:.0%} of trips must pass this narrow place, which sees {{size}} of frags."
        counts = measures.share_of_frags(frags)
        return Hypothesis(self, sentence, choke.position, trial, counts, _LIMIT, explain, moments=frags)

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        playtest_map, away = editor.map, editor.times_from(np.array(finding.position))[0]
        inside = np.flatnonzero(within(playtest_map.items, finding.position, _AROUND)).tolist()
        lures = [
            editor.items[item] for item in sorted(inside, key=lambda item: item not in playtest_map.majors)
        ]
        for things in firsts(lures):
            yield from (editor.move(things, -abs(away - np.quantile(away, share))) for share in (0.5, 0.9))
        yield editor.remove(lures)


KIND = ChokePoint()
