"""Players take too long to meet."""

import math
from collections.abc import Iterator

import numpy as np

from evoarena.playtesting import measures
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor, firsts
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.study.matches import seconds_text

_LIMIT = 30.0  # s until the first hit
_MOST_SPAWNS = 32  # from which the way to the others is measured


class SlowContact(FindingKind):
    name = "slow-contact"
    remedy = "The map may need short cuts, or more players."
    extent = math.inf
    is_of_whole_map = True

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        sentence = f"With {survey.map.players} players, the first hit comes only after {{size}} seconds."
        seconds = measures.each_match(lambda log: log.contact)
        yield Hypothesis(
            self, sentence, survey.map.middle, survey.trial, seconds, _LIMIT, _explained, is_share=False
        )

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        times = editor.times_from(np.array(editor.map.middle))[0]
        spawns = sorted(editor.spawns, key=lambda one: -math.dist(one.entity.origin, editor.map.middle))
        for share in (0.03, 0.12, 0.3):
            merit = -abs(times - np.quantile(times, share)) - editor.exposure
            yield from (editor.move(things, merit) for things in firsts(spawns))


def _explained(evidence: Evidence) -> Explanation:
    playtest_map, travel = evidence.map, evidence.map.travel
    starts = travel.spawn_nodes[travel.spawns_of(0)][:_MOST_SPAWNS]
    times = np.nan_to_num(travel.times(starts)[:, travel.spawn_nodes[travel.spawns_of(1)]], posinf=0)
    start, end = np.unravel_index(times.argmax(), times.shape)
    way = travel.way(starts[start], travel.spawn_nodes[travel.spawns_of(1)][end])
    seen = playtest_map.sight.exposure @ playtest_map.sight.areas
    cause = (
        f"Spawn points lie up to {seconds_text(times.max())} apart, and a player sees {seen:.0%} of the "
        "floor at a time."
    )
    return Explanation(cause, Extent(lines=[playtest_map.line_along(way)]))


KIND = SlowContact()
