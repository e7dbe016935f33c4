"""Players who respawn at a spawn point are killed before they can act."""

from collections.abc import Iterator

import numpy as np

from evoarena.common.wording import counted
from evoarena.playtesting import measures
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor, firsts
from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.findings.causes import SPOT, shots_extent, usual_origin, usual_weapon
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey, worst
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtest_map import Mask, crowds, point_of
from evoarena.playtesting.playtester import Trial

_LIMIT = 0.35  # of the lives that begin at one spawn point
_AROUND = 200.0  # u; killers within this stand at one place
_SENTENCE = f"{{size}} of the players who respawn here are killed within {measures.FRESH_SECONDS} seconds."


class SpawnKilling(FindingKind):
    name = "spawn-killing"
    remedy = "The map may need more room, or walls that hide its spawn points."
    figure = "spawn_kills"
    is_grave = True
    is_sought_beside_exploits = True

    def suspect(self, survey: MapSurvey) -> list[Hypothesis]:
        used = np.flatnonzero(survey.log.returns.any(axis=0)).tolist()
        return worst((self._at(survey.map, survey.trial, spawn) for spawn in used), survey.log, most=2)

    def retest(self, playtest_map: AnalysedMap, trial: Trial, earlier: Tested) -> Iterator[Hypothesis]:
        if (spawn := self.nearest(playtest_map.spawns, earlier.position)) is not None:
            yield self._at(playtest_map, trial, spawn)

    def _at(self, playtest_map: AnalysedMap, trial: Trial, spawn: int) -> Hypothesis:
        def kills(log: Log) -> Mask:
            return np.asarray(measures.of_fresh_players(log) & (log.spawn == spawn))

        def counts(log: Log) -> Counts:
            return log.count(kills(log)), log.returns[:, spawn]

        def explain(evidence: Evidence) -> Explanation:
            frags, seen = kills(evidence.log), playtest_map.exposure_at(place)
            cause = (
                f"It is in sight of {seen:.0%} of the floor, and the map has "
                f"{counted(len(playtest_map.spawns), 'spawn point')}. The killers mostly stand "
                f"{usual_origin(evidence, frags)}, and use the {usual_weapon(evidence, frags)}."
            )
            return Explanation(cause, shots_extent(evidence, frags, place, SPOT))

        place = point_of(playtest_map.spawns[spawn])
        return Hypothesis(self, _SENTENCE, place, trial, counts, _LIMIT, explain, moments=kills)

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        if (index := self.nearest(editor.map.spawns, finding.position)) is None:
            return
        spawn, place = editor.spawns[index], np.array(finding.position)
        killers = np.reshape(finding.extent.lines, (-1, 2, 3))[:, 0]
        threat = next(iter(crowds(killers, _AROUND, most=1)), np.array(editor.map.middle))
        safety = editor.times_from(threat)[0].clip(0, 6) / 6 - editor.exposure
        apart = safety + editor.times_from(editor.map.spawns).min(axis=0).clip(0, 3) / 3
        way = (threat - place) / max(float(np.linalg.norm(threat - place)), 1)
        shield, screen = (
            editor.cover(place + 112 * way + aside * np.array([-way[1], way[0], 0]) for aside in asides)
            for asides in ([0], [-64, 0, 64])
        )
        gaps = np.linalg.norm(editor.map.items - threat, axis=1)
        near = sorted((item for item in editor.map.weapon_items if gaps[item] < 2 * _AROUND), key=gaps.item)
        yield from (
            editor.turn(spawn, point_of(threat)),
            editor.move([spawn], safety),
            editor.move([spawn], apart),
            shield,
            screen,
        )
        for count in (1, 2, 4):
            yield from (editor.copy([spawn] * count, apart), editor.copy([spawn] * count, apart) + screen)
        for weapons in firsts([editor.items[item] for item in near[:2]]):
            yield from (editor.move(weapons, -editor.nearness(threat)), editor.remove(weapons))
        yield from [editor.remove([spawn])] * (len(editor.spawns) > 2 * editor.map.players)


KIND = SpawnKilling()
