"""A playtest from start to end: explore, raise hypotheses, and test them on fresh matches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.playtesting.archive import explore
from evoarena.playtesting.earlier_findings import Earlier
from evoarena.playtesting.estimates import change, estimate
from evoarena.playtesting.exploits import ExploitKind, suspected_exploits
from evoarena.playtesting.findings import exploit_behind, kind_of, kinds_sought
from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.layout import layout_of
from evoarena.playtesting.lineup import NATIVE, PlaytestBot
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import SPAWNS_IN_SIGHT, is_share, measures_on
from evoarena.playtesting.outcome import Change, Elite, MapLayout, PlaytestOutcome
from evoarena.playtesting.playtest_map import PlaytestMap, point_of
from evoarena.playtesting.playtester import NATIVES, Playtester, Trial
from evoarena.playtesting.verdicts import too_close_to_tell, verdicts_on, without_repeats

# Shares of the budget.
_EXPLORING = 0.24
_EXPLOITING = 0.26
_SURVEYING = 0.08
_TESTING = 0.22
_SETTLING = 0.16
_OTHER_AIMS = 0.04

_EVOLVING_WITH_FLAGS = 0.7  # of the first two shares; the rest goes to telling whether the sides are even
_ORDINARY = 0.45  # of the testing, for ordinary matches
_OPENING_WEIGHT = 0.5  # in the rest of it, of a trial whose matches end with the first fight
_ORDINARY_STYLES = 6  # that share the ordinary matches with `native`, at most
_LEAST_STRENGTH = 0.42  # of such a style against `native`; weaker ones would distort the measures
_HEAT_SAMPLES = 6000  # places that are kept for a heat map

_NO_EARLIER = Earlier([], [], None)


def ordinary_styles(playtest_map: PlaytestMap, elites: Sequence[Elite]) -> list[PlaytestBot]:
    """The styles that share the ordinary matches. With flags, one that names a place would suit one side."""
    strong = (one.player for one in elites if one.strength >= _LEAST_STRENGTH)
    fair = [one for one in strong if not (playtest_map.has_flags and one.bot(playtest_map).spots)]
    return fair[:_ORDINARY_STYLES]


def examine(playtester: Playtester, evolves: bool, earlier: Earlier = _NO_EARLIER) -> PlaytestOutcome:
    """Play a whole playtest."""
    layout, kinds = layout_of(playtester.map), kinds_sought(playtester.map, evolves)
    evolving = _EXPLORING + _EXPLOITING
    used = _EVOLVING_WITH_FLAGS if evolves and playtester.map.has_flags else 1.0
    if evolves:
        elites, hypotheses = _evolved(playtester.with_portion(used), kinds, layout, earlier)
    else:
        elites, hypotheses, playtester = [], [], playtester.with_portion(1 / (1 - evolving))
    ordinary = _ordinary(ordinary_styles(playtester.map, elites))
    hypotheses += _surveyed(playtester, kinds, layout, ordinary)
    hypotheses += _retests(playtester, layout, earlier, ordinary)
    logs = _test_logs(playtester.afresh(), hypotheses, ordinary, spare=(1 - used) * evolving)
    results, log = verdicts_on(playtester.afresh(), hypotheses, logs, _OTHER_AIMS), logs[ordinary]
    return PlaytestOutcome(
        tested=without_repeats(results),
        measures=_measures(playtester.map, layout, log),
        matches=len(log),
        layout=layout,
        elites=elites,
        deaths=list(map(point_of, log.place[log.deaths][:_HEAT_SAMPLES])),
        visits=list(map(point_of, log.glance_place[:_HEAT_SAMPLES])),
        followed=earlier.followed(results, kinds),
    )


def changes_between(before: Playtester, after: Playtester) -> list[Change]:
    """How each measure has moved. `native` plays both versions, as it needs no names of the map."""
    both = before.afresh(), after.afresh()
    rounds = [[one.logged_round(NATIVES, done) for one in both] for done in after.rounds(1)]
    old_log, new_log = map(Log.joined, zip(*rounds, strict=True))
    old, new = measures_on(before.map), measures_on(after.map)
    names = [name for name in new if name in old]
    variants = np.minimum(old_log.variant, new_log.variant)  # those of the map that has fewer
    return [change(name, old[name](old_log), new[name](new_log), variants, len(names)) for name in names]


def _ordinary(styles: Sequence[PlaytestBot]) -> Trial:
    players = (*styles, *[NATIVE] * _ORDINARY_STYLES)
    return replace(NATIVES, firsts=players, rivals=players)


def _evolved(
    playtester: Playtester, kinds: Sequence[FindingKind], layout: MapLayout, earlier: Earlier
) -> tuple[list[Elite], list[Hypothesis]]:
    """The evolved styles, and hypotheses on exploits and on the flaws that those bring out."""
    explored, leads = explore(playtester, _EXPLORING), list(earlier.leads(playtester.map))
    exploits = [kind for kind in kinds if isinstance(kind, ExploitKind)]
    hypotheses = list(suspected_exploits(playtester, exploits, explored, leads, _EXPLOITING))
    for exploit in (kind for kind in exploits if kind.preamble):
        for trial in [one.trial for one in hypotheses if one.kind is exploit]:
            survey = MapSurvey(playtester.map, layout, trial, playtester.log(trial, 0))
            raised = [one for kind in kinds if kind.is_sought_beside_exploits for one in kind.suspect(survey)]
            for old in (lead.finding for lead in leads if lead.kind is exploit):
                raised += kind_of(old).retest(playtester.map, trial, old)
            hypotheses += (replace(one, sentence=exploit.preamble + one.sentence) for one in raised)
    return explored.elites, hypotheses


def _surveyed(
    playtester: Playtester, kinds: Sequence[FindingKind], layout: MapLayout, ordinary: Trial
) -> Iterator[Hypothesis]:
    """The hypotheses of all kinds. The trials that they ask for share the survey's budget evenly."""
    wanted = {kind: kind.survey_trial(playtester.map, ordinary) for kind in kinds}
    trials = dict.fromkeys(filter(None, wanted.values()))
    for trial in trials:
        survey = MapSurvey(playtester.map, layout, trial, playtester.log(trial, _SURVEYING / len(trials)))
        yield from (one for kind in kinds if wanted[kind] == trial for one in kind.suspect(survey))


def _retests(
    playtester: Playtester, layout: MapLayout, earlier: Earlier, ordinary: Trial
) -> Iterator[Hypothesis]:
    """Hypotheses for what ordinary matches showed before. They get the same players, who did show it."""
    findings = [one for one in earlier.findings if not exploit_behind(one)]
    trial = _ordinary(earlier.players(earlier.styles))
    for old in findings:
        yield from kind_of(old).retest(playtester.map, trial, old)
    if findings and trial != ordinary:
        survey = MapSurvey(playtester.map, layout, trial, playtester.log(trial, 0))
        for kind in dict.fromkeys(map(kind_of, findings)):
            if kind.survey_trial(playtester.map, trial) == trial:
                yield from kind.suspect(survey)


def _test_logs(
    playtester: Playtester, hypotheses: Sequence[Hypothesis], ordinary: Trial, spare: float
) -> dict[Trial, Log]:
    """The matches of each trial, and more of those that are too close to tell. `spare` adds ordinary ones."""
    trials = (one.trial for one in hypotheses if one.trial != ordinary)
    weights = {trial: _OPENING_WEIGHT if trial.starts else 1.0 for trial in trials}
    rest = _TESTING * (1 - _ORDINARY) if weights else 0.0
    logs = {trial: playtester.log(trial, rest * weights[trial] / sum(weights.values())) for trial in weights}
    logs[ordinary] = playtester.log(ordinary, _TESTING - rest + spare)
    unsettled = too_close_to_tell(hypotheses, logs) or [ordinary]
    for trial in unsettled:
        logs[trial] = playtester.extended(logs[trial], trial, _SETTLING / len(unsettled))
    return logs


def _measures(playtest_map: PlaytestMap, layout: MapLayout, log: Log) -> dict[str, Estimate]:
    counts, in_sight = measures_on(playtest_map), float(len(layout.spawns_in_sight))
    measured = {name: estimate(counts[name](log), log.variant, is_share(name)) for name in counts}
    return measured | {SPAWNS_IN_SIGHT: Estimate(in_sight, in_sight, in_sight)}
