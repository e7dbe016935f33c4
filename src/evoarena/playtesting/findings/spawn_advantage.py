"""A spawn point decides the first fight, for or against the player who starts there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from evoarena.common.wording import listed
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor, firsts
from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.findings.causes import SPOT
from evoarena.playtesting.hypotheses import (
    Evidence,
    Explanation,
    FindingKind,
    Hypothesis,
    MapSurvey,
    Players,
    worst,
)
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.playtest_map import point_of
from evoarena.playtesting.playtester import ORDINARY, Trial
from evoarena.sim.maps.level import Point
from evoarena.sim.navigation.graph import NOWHERE

_LIMIT = 0.7  # of the first fights, won or lost
_AT_HAND = 3.0  # s from a spawn point, within which an item is its own


class SpawnAdvantage(FindingKind):
    name = "spawn-advantage"
    is_sought_with_flags = False

    def survey_trial(self, playtest_map: AnalysedMap, ordinary: Trial) -> Trial | None:
        """Matches that start at each spawn point in turn."""
        starts = tuple(np.flatnonzero(playtest_map.baked_map.navigation.spawn_nodes != NOWHERE).tolist())
        return replace(ordinary, name="trying the spawn points", starts=starts) if len(starts) > 1 else None

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        """The best spawn points and the worst."""
        for is_strong in (True, False):
            each = (self._at(survey.map, survey.trial, spawn, is_strong) for spawn in survey.trial.starts)
            yield from worst(each, survey.log, most=2)

    def retest(self, playtest_map: AnalysedMap, trial: Trial, earlier: Tested) -> Iterator[Hypothesis]:
        if (spawn := self.nearest(playtest_map.spawns, earlier.position)) is not None:
            yield self._at(playtest_map, trial, spawn, is_strong=earlier.limit > 0.5)

    def _at(self, playtest_map: AnalysedMap, trial: Trial, spawn: int, is_strong: bool) -> Hypothesis:
        def counts(log: Log) -> Counts:
            is_here = log.start == spawn
            return is_here * (log.opening > 0) * 1.0, is_here * (log.opening != 0) * 1.0

        only, limit = ("", _LIMIT) if is_strong else ("only ", 1 - _LIMIT)
        sentence = f"A player who starts at this spawn point wins {only}{{size}} of first fights."
        own = Trial("testing a spawn point", trial.firsts, trial.rivals, starts=(spawn,))
        place = point_of(playtest_map.spawns[spawn])
        explain = partial(_explained, spawn)
        return Hypothesis(
            self, sentence, place, own, counts, limit, explain, is_strong, lambda log: log.deaths
        )

    def probes(
        self, playtest_map: AnalysedMap, finding: Tested, players: Players, touched: Sequence[Point]
    ) -> list[Trial]:
        """Only the finding's own spawn point, wherever that is now, since few matches tell little."""
        starts = tuple(
            dict.fromkeys(at for one in touched if (at := self.nearest(playtest_map.spawns, one)) is not None)
        )
        return [replace(ORDINARY, name="trying a change", starts=starts[:1])] if starts else []

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        if (index := self.nearest(editor.map.spawns, finding.position)) is None:
            return
        playtest_map, spawn, times = editor.map, editor.spawns[index], editor.times_from(editor.map.spawns)
        travel, others = playtest_map.travel, np.delete(times, index, axis=0)
        own = travel.times(travel.spawn_nodes[[index]])[0, travel.item_nodes]
        to_items = editor.times_from(playtest_map.items[playtest_map.majors]).min(axis=0, initial=60)
        usual = np.median(to_items[np.argmin(times, axis=1)])
        near = sorted(playtest_map.majors, key=lambda item: own[item])
        if finding.is_too_much:
            for things in firsts([editor.items[item] for item in near if own[item] < _AT_HAND]):
                yield from (editor.move(things, times.min(axis=0) - times.std(axis=0)), editor.remove(things))
        else:
            weapons = [editor.items[item] for item in near if item in playtest_map.weapon_items]
            yield from (editor.copy([one], -abs(times[index] - 0.7)) for one in weapons[:3])
            yield from [editor.turn(spawn, point_of(playtest_map.items[near[0]]))] if near else ()
        for reach in (0.02, 0.2):  # how much a short move is preferred
            yield editor.move(
                [spawn],
                others.min(axis=0).clip(0, 3)
                - 2 * abs(to_items - usual)
                - reach * times[index]
                - 3 * editor.exposure,
            )
        yield from [editor.remove([spawn])] * (len(editor.spawns) > 2 * playtest_map.players)


def _explained(spawn: int, evidence: Evidence) -> Explanation:
    """What a player from there takes before its first fight ends, beside what its enemies do."""
    playtest_map, log, travel = evidence.map, evidence.log, evidence.map.travel
    is_starter = log.pickup_seat == log.teams.argmin(axis=1)[log.pickup_match.astype(int)]
    ends = np.full(len(log), np.inf)
    np.minimum.at(ends, log.match.astype(int), log.time)
    is_early = np.isin(log.pickup_item, playtest_map.majors) & (
        log.pickup_time < ends[log.pickup_match.astype(int)]
    )
    taken = np.unique(np.column_stack([log.pickup_match, log.pickup_item])[is_early & is_starter], axis=0)
    usual = [
        item
        for item, count in Counter(taken[:, 1].astype(int).tolist()).most_common(3)
        if count > len(log) / 3
    ]
    own, others = ((is_early & side).sum() / len(log) for side in (is_starter, ~is_starter))
    start, seen = travel.spawn_nodes[spawn], playtest_map.exposure_at(playtest_map.spawns[spawn])
    which = f", most often {listed(map(playtest_map.item_name, usual))}" if usual else ""
    cause = (
        f"Before the first death it takes {own:.1f} major items{which}. Each other player takes "
        f"{others / (playtest_map.players - 1):.1f}. It starts in sight of {seen:.0%} of the floor."
    )
    ways = [playtest_map.line_along(travel.way(start, travel.item_nodes[item])) for item in usual]
    return Explanation(cause, Extent([point_of(playtest_map.spawns[spawn])], SPOT, ways))


KIND = SpawnAdvantage()
