"""Many frags are made from very far away."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor, firsts
from evoarena.playtesting.findings.causes import SPOT, shots_extent, usual_weapon
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.measures import LONG_RANGE, from_afar, share_of_frags
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtest_map import crowds, point_of, within
from evoarena.sim.maps.level import Point

_LIMIT = 0.25  # of the frags
_AROUND = 320.0  # u; shots from within this count as from one place
_SENTENCE = f"{{size}} of the frags are made from over {LONG_RANGE} map units away, most often from here."


class LongSightLine(FindingKind):
    name = "long-sight-line"
    remedy = "It may need a wall or a bend across the line."
    extent = math.inf

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        counts = share_of_frags(from_afar)
        for spot in crowds(survey.log.origin[from_afar(survey.log)], _AROUND, most=1):
            yield Hypothesis(
                self,
                _SENTENCE,
                point_of(spot),
                survey.trial,
                counts,
                _LIMIT,
                partial(_explained, point_of(spot)),
                moments=from_afar,
            )

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        lines = np.reshape(finding.extent.lines, (-1, 2, 3))
        for shares in ((0.5,), (0.33, 0.67), (0.2, 0.4, 0.6, 0.8)) if len(lines) else ():
            points = [start + share * (end - start) for start, end in lines[:3] for share in shares]
            yield from (editor.cover(points[: len(shares)]), editor.cover(points))
        rules = editor.map.rules.weapons
        reaching = [
            item
            for item, name in editor.map.weapon_items.items()
            if not rules[name].speed and rules[name].range > LONG_RANGE
        ]
        for things in firsts([editor.items[item] for item in reaching]):
            yield from (editor.move(things, -editor.exposure), editor.remove(things))


def _explained(spot: Point, evidence: Evidence) -> Explanation:
    log, playtest_map = evidence.log, evidence.map
    shots = from_afar(log) & within(log.origin, spot, _AROUND)
    if not (targets := crowds(log.place[shots], _AROUND, most=1)):
        return Explanation(
            "The long shots are spread over the map.", shots_extent(evidence, from_afar(log), spot, SPOT)
        )
    length, weapon = playtest_map.length_text(math.dist(spot, targets[0])), usual_weapon(evidence, shots)
    cause = (
        f"Nothing blocks the {length} to those {playtest_map.places.where(targets[0])}. Most of these frags "
        f"are by {weapon}."
    )
    return Explanation(cause, shots_extent(evidence, shots, spot, _AROUND))


KIND = LongSightLine()
