"""A playtest from start to end: explore, raise hypotheses, and test them on fresh matches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.archive import explore
from evoarena.playtesting.earlier_findings import Earlier
from evoarena.playtesting.estimates import change, estimate
from evoarena.playtesting.exploits import ExploitKind, suspected_exploits
from evoarena.playtesting.findings import exploit_behind, kind_of, kinds_sought
from evoarena.playtesting.hypotheses import FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import SPAWNS_IN_SIGHT, by_the_map, is_share, measures_on
from evoarena.playtesting.outcome import Change, Elite, Kill, PlaytestOutcome
from evoarena.playtesting.playtest_map import point_of
from evoarena.playtesting.playtester import EVEN, ORDINARY, Playtester, Trial
from evoarena.playtesting.study import topics_of
from evoarena.playtesting.study.matches import StudiedMatches
from evoarena.playtesting.verdicts import too_close_to_tell, verdicts_on, without_repeats

# Shares of the budget.
_EXPLORING = 0.2
_EXPLOITING = 0.26
_SURVEYING = 0.08
_EVEN = 0.04
_TESTING = 0.22
_SETTLING = 0.16
_OTHER_AIMS = 0.04

_EVOLVING_WITH_FLAGS = 0.7  # of the first two shares; the rest goes to telling whether the sides are even
_ORDINARY_TESTING = 0.45  # of the testing, for ordinary matches
_OPENING_WEIGHT = 0.5  # in the rest of it, of a trial whose matches end with the first fight
_VISITS = 20_000  # places that are kept for the page's layers
_DEATHS = 4000
_KILLS = 800

_NO_EARLIER = Earlier([], None)


@dataclass(frozen=True)
class FirstLook:
    """The first few seconds of matches, which are enough to say how a map plays."""

    matches: StudiedMatches
    share: float  # of the budget, for each of its two trials


def first_look(playtester: Playtester) -> FirstLook:
    share = min(_EVEN, playtester.journal.briefly / playtester.portion)
    logs = (playtester.log(trial, share) for trial in (ORDINARY, EVEN))
    return FirstLook(StudiedMatches(playtester.map, *logs), share)


def examine(
    playtester: Playtester, look: FirstLook, evolves: bool, earlier: Earlier = _NO_EARLIER
) -> PlaytestOutcome:
    """Play the rest of a playtest."""
    kinds, evolving = kinds_sought(playtester.map, evolves), _EXPLORING + _EXPLOITING
    used = _EVOLVING_WITH_FLAGS if evolves and playtester.map.has_flags else 1.0
    even = (
        playtester.extended(look.matches.even, EVEN, _EVEN - look.share)
        if look.share < _EVEN
        else look.matches.even
    )
    if evolves:
        elites, hypotheses = _evolved(playtester.with_portion(used), kinds, earlier)
    else:
        elites, hypotheses, playtester = [], [], playtester.with_portion((1 - _EVEN) / (1 - _EVEN - evolving))
    hypotheses += _surveyed(playtester, kinds, look)
    hypotheses += _retests(playtester, earlier)
    logs = _test_logs(playtester.afresh(), hypotheses, spare=(1 - used) * evolving)
    results = verdicts_on(playtester.afresh(), hypotheses, logs, _OTHER_AIMS)
    studied = outcome_of(StudiedMatches(playtester.map, logs[ORDINARY], even))
    return replace(
        studied, tested=without_repeats(results), elites=elites, followed=earlier.followed(results, kinds)
    )


def outcome_of(matches: StudiedMatches) -> PlaytestOutcome:
    """All that some matches show of how a map plays, with nothing tested."""
    playtest_map, log = matches.map, matches.ordinary
    shots = np.flatnonzero(log.frags & (log.cause < len(playtest_map.weapon_names)))[:_KILLS]
    deaths = np.flatnonzero(log.deaths)[:_DEATHS]
    return PlaytestOutcome(
        tested=[],
        measures=_measures(playtest_map, log),
        matches=len(log),
        is_by_humans=True,
        layout=playtest_map.layout,
        elites=[],
        topics=topics_of(matches),
        deaths=list(map(point_of, log.place[deaths])),
        falls=list(map(point_of, log.place[deaths[by_the_map(log)[deaths]]])),
        visits=list(map(point_of, log.glance_place[:_VISITS])),
        velocities=list(map(point_of, log.glance_velocity[:_VISITS])),
        kills=[
            Kill(
                point_of(log.origin[row]),
                point_of(log.place[row]),
                playtest_map.weapon_names[int(log.cause[row])],
            )
            for row in shots
        ],
    )


def changes_between(before: Playtester, after: Playtester) -> list[Change]:
    """How each measure has moved. Both versions get the same players and seeds."""
    both = before.afresh(), after.afresh()
    rounds = [[one.logged_round(ORDINARY, done) for one in both] for done in after.rounds(1)]
    old_log, new_log = map(Log.joined, zip(*rounds, strict=True))
    old, new = measures_on(before.map), measures_on(after.map)
    names = [name for name in new if name in old]
    variants = np.minimum(old_log.variant, new_log.variant)  # those of the map that has fewer
    return [change(name, old[name](old_log), new[name](new_log), variants, len(names)) for name in names]


def _evolved(
    playtester: Playtester, kinds: Sequence[FindingKind], earlier: Earlier
) -> tuple[list[Elite], list[Hypothesis]]:
    """The evolved styles, and hypotheses on exploits and on the flaws that those bring out."""
    explored, leads = explore(playtester, _EXPLORING), list(earlier.leads(playtester.map))
    exploits = [kind for kind in kinds if isinstance(kind, ExploitKind)]
    hypotheses = list(suspected_exploits(playtester, exploits, explored, leads, _EXPLOITING))
    for exploit in (kind for kind in exploits if kind.preamble):
        for trial in [one.trial for one in hypotheses if one.kind is exploit]:
            survey = MapSurvey(playtester.map, trial, playtester.log(trial, 0))
            raised = [one for kind in kinds if kind.is_sought_beside_exploits for one in kind.suspect(survey)]
            for old in (lead.finding for lead in leads if lead.kind is exploit):
                raised += kind_of(old).retest(playtester.map, trial, old)
            hypotheses += (replace(one, sentence=exploit.preamble + one.sentence) for one in raised)
    return explored.elites, hypotheses


def _surveyed(playtester: Playtester, kinds: Sequence[FindingKind], look: FirstLook) -> Iterator[Hypothesis]:
    """The hypotheses of all kinds. The trials that they ask for share the survey's budget evenly."""
    wanted = {kind: kind.survey_trial(playtester.map, ORDINARY) for kind in kinds}
    trials = dict.fromkeys(filter(None, wanted.values()))
    for trial in trials:
        share, log = _SURVEYING / len(trials), look.matches.ordinary
        if trial != ORDINARY:
            log = playtester.log(trial, share)
        elif share > look.share:
            log = playtester.extended(log, trial, share - look.share)
        survey = MapSurvey(playtester.map, trial, log)
        yield from (one for kind in kinds if wanted[kind] == trial for one in kind.suspect(survey))


def _retests(playtester: Playtester, earlier: Earlier) -> Iterator[Hypothesis]:
    """Hypotheses for what ordinary matches showed before. They get the players who showed it."""
    findings = [one for one in earlier.findings if not exploit_behind(one)]
    seated = (player for old in findings for player in (old.scene.seating.first, old.scene.seating.second))
    players = tuple(dict.fromkeys(earlier.players(list(seated)))) or ORDINARY.firsts
    trial = replace(ORDINARY, firsts=players, rivals=players)
    for old in findings:
        yield from kind_of(old).retest(playtester.map, trial, old)
    if findings and trial != ORDINARY:
        survey = MapSurvey(playtester.map, trial, playtester.log(trial, 0))
        for kind in dict.fromkeys(map(kind_of, findings)):
            if kind.survey_trial(playtester.map, trial) == trial:
                yield from kind.suspect(survey)


def _test_logs(playtester: Playtester, hypotheses: Sequence[Hypothesis], spare: float) -> dict[Trial, Log]:
    """The matches of each trial, and more of those that are too close to tell. `spare` adds ordinary ones."""
    trials = (one.trial for one in hypotheses if one.trial != ORDINARY)
    weights = {trial: _OPENING_WEIGHT if trial.starts else 1.0 for trial in trials}
    rest = _TESTING * (1 - _ORDINARY_TESTING) if weights else 0.0
    logs = {trial: playtester.log(trial, rest * weights[trial] / sum(weights.values())) for trial in weights}
    logs[ORDINARY] = playtester.log(ORDINARY, _TESTING - rest + spare)
    unsettled = too_close_to_tell(hypotheses, logs) or [ORDINARY]
    for trial in unsettled:
        logs[trial] = playtester.extended(logs[trial], trial, _SETTLING / len(unsettled))
    return logs


def _measures(playtest_map: AnalysedMap, log: Log) -> dict[str, Estimate]:
    counts, in_sight = measures_on(playtest_map), float(len(playtest_map.layout.spawns_in_sight))
    measured = {name: estimate(counts[name](log), log.variant, is_share(name)) for name in counts}
    return measured | {SPAWNS_IN_SIGHT: Estimate(in_sight, in_sight, in_sight)}
