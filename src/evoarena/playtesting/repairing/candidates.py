"""An edited map, made ready to play; and how much of a finding it still shows."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from evoarena.common.errors import InputError
from evoarena.playtesting.alignment import Alignment
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.findings import kind_of
from evoarena.playtesting.hypotheses import MapSurvey
from evoarena.playtesting.map_check import item_counts
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtester import Playtester, Trial
from evoarena.search.store import Arrays
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.misplacements import misplacements
from evoarena.sim.maps.edits import BOXES, entity_at
from evoarena.sim.maps.level import Level
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.navigation.baking import bake_afresh
from evoarena.sim.navigation.diagnosis import Diagnosis
from evoarena.sim.navigation.refitting import refitted

_ENOUGH = -0.3  # of the finding's excess over its limit; to get further short of the limit is no gain
_COST = 0.012  # of that excess, which each unit of a change's cost must be worth
_LEAST_EXCESS = 0.1  # that a finding counts as having


def needs_bake(change: Change, level: Level) -> bool:
    """Whether it changes where players can go, as brushes, pads and teleporters do."""
    edited = (entity_at(level, one.classname, one.at) for one in change.edits)
    return any(one.action in BOXES for one in change.edits) or any(one and one.model for one in edited)


def edited_map(old: AnalysedMap, level: Level, change: Change, graphs: int) -> AnalysedMap:
    """The map with that level. If only entities have changed, it keeps so many of the old one's graphs."""
    before = old.baked_map
    if needs_bake(change, before.level):
        baked_map = bake_map(level, before.rules, before.mode, bake_afresh)
    else:
        compiled_map = compile_map(level, before.rules, before.mode)
        baked_map = before.with_entities(
            compiled_map,
            [refitted(compiled_map, before.compiled_map, one) for one in before.variants[:graphs]],
        )
    baked_map.prepare_for([])
    return AnalysedMap(baked_map, old.players)


def unreached(playtest_map: AnalysedMap) -> int:
    items, reached = item_counts(playtest_map.baked_map.compiled_map, playtest_map.baked_map.navigation, [])
    return items - reached


def problems_of(playtest_map: AnalysedMap) -> Counter[str]:
    """How many errors and warnings of each kind `map check` has."""
    compiled_map, navigation = playtest_map.baked_map.compiled_map, playtest_map.baked_map.navigation
    found = (
        *compiled_map.problems,
        *misplacements(compiled_map),
        *Diagnosis(compiled_map, navigation, []).problems(),
    )
    return Counter(one.kind for one in found if one.severity != "note")


def unmoved(old: AnalysedMap, new: AnalysedMap) -> Alignment:
    return Alignment(old, new, np.eye(3), np.zeros(3))


@dataclass
class Candidate:
    """A change that is tried against one finding, in the matches that showed it."""

    change: Change
    finding: Tested
    playtester: Playtester  # on the edited map
    trials: list[Trial]
    size: float | None = None  # of what is left of the flaw, if anything of its kind is
    excess: float = -math.inf  # of that over its limit, as a share of the finding's
    _rounds: dict[Trial, list[Arrays]] = field(default_factory=dict)

    @classmethod
    def of(cls, change: Change, level: Level, finding: Tested, playtester: Playtester) -> "Candidate | None":
        """None if bots cannot play the edited map, or reach less of it."""
        old = playtester.map
        try:
            new = edited_map(old, level, change, graphs=4 if old.has_flags else 1)
        except InputError:
            return None
        if unreached(new) > unreached(old):
            return None
        seating, touched = finding.scene.seating, [finding.position, *change.extent.centres]
        first, second = map(unmoved(old, new).player, (seating.first, seating.second))
        trials = kind_of(finding).probes(new, finding, (first, second), touched)
        return cls(change, finding, replace(playtester, map=new), trials)

    def play(self, done: int) -> float:
        """Play one more round, and give the loss: what is left of the flaw, and a little for the cost."""
        left = list[tuple[float, float]]()
        for trial in self.trials:
            self._rounds.setdefault(trial, []).append(self.playtester.logged_round(trial, done))
            survey = MapSurvey(self.playtester.map, trial, Log.joined(self._rounds[trial]))
            left += kind_of(self.finding).gauge(survey)
        if left:
            excess, self.size = max(left)
            self.excess = excess / max(self.finding.excess, _LEAST_EXCESS)
        return max(self.excess, _ENOUGH) + _COST * self.change.cost
