"""A playtest from start to end: explore, suspect, and test the suspicions on fresh matches."""

import typing
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.playtesting import balance
from evoarena.playtesting.earlier_findings import Earlier, needs_camper, retests
from evoarena.playtesting.estimates import change, estimate
from evoarena.playtesting.hypotheses import Hypothesis, tested, too_close_to_tell, without_repeats
from evoarena.playtesting.layout import layout_of
from evoarena.playtesting.lineup import NATIVE, PlaytestBot
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import SPAWNS_IN_SIGHT, is_share, measures_on
from evoarena.playtesting.outcome import EXPLOITS, Change, Elite, Kind, MapLayout, PlaytestOutcome
from evoarena.playtesting.playtest_map import PlaytestMap, point_of
from evoarena.playtesting.playtester import Playtester, Trial
from evoarena.playtesting.styles import Repertoire
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point
from evoarena.sim.navigation.graph import NOWHERE

# Shares of the budget.
_EXPLORING = 0.24
_EXPLOITING = 0.26
_SURVEYING = 0.08
_TESTING = 0.22
_SETTLING = 0.16
_OTHER_AIMS = 0.04
_EVOLVING_WITH_FLAGS = 0.7  # of the first two; the rest goes to telling whether the sides are even
_ORDINARY = 0.45  # of the testing
_SPAWN_TRIAL, _DUEL_TRIAL = 1.0, 2.0  # weights within the rest of it

_CAST, _FIT = 6, 0.42  # so many styles of at least this strength share the ordinary matches with `native`
_SAMPLED = 6000  # places for a heat map

_WITH_FLAGS: tuple[Kind, ...] = "side-advantage", "flag-run"
_WITHOUT_FLAGS: tuple[Kind, ...] = "camping-spot", "item-loop", "dominant-weapon", "spawn-advantage"

NATIVES = Trial("playing ordinary matches", (NATIVE,), (NATIVE,))
_NO_EARLIER = Earlier([], [], None)


def kinds_sought(playtest_map: PlaytestMap, evolves: bool) -> list[Kind]:
    left_out = (_WITHOUT_FLAGS if playtest_map.has_flags else _WITH_FLAGS) + (() if evolves else EXPLOITS)
    return [kind for kind in typing.get_args(Kind) if kind not in left_out]


def ordinary_styles(playtest_map: PlaytestMap, elites: Sequence[Elite]) -> list[PlaytestBot]:
    """The styles that share the ordinary matches. With flags, one that names a place would suit one side."""
    fit = (one.player for one in elites if one.strength >= _FIT)
    return [player for player in fit if not (playtest_map.has_flags and player.bot(playtest_map).spots)][
        :_CAST
    ]


def examine(playtester: Playtester, evolves: bool, earlier: Earlier = _NO_EARLIER) -> PlaytestOutcome:
    playtest_map, layout, evolving = (
        playtester.map,
        layout_of(playtester.map),
        _EXPLORING + _EXPLOITING,
    )
    used = _EVOLVING_WITH_FLAGS if playtest_map.has_flags else 1.0
    if evolves:
        elites, hypotheses = _evolved(replace(playtester, portion=playtester.portion * used), earlier)
    else:
        elites, hypotheses, used, playtester = (
            [],
            [],
            1.0,
            replace(playtester, portion=playtester.portion / (1 - evolving)),
        )
    ordinary = _ordinary(ordinary_styles(playtest_map, elites))
    hypotheses += _surveyed(playtester, ordinary, layout)
    hypotheses += _retests(playtester, earlier, ordinary, layout)
    playtester = playtester.afresh()
    weights = {
        one.trial: _SPAWN_TRIAL if one.trial.starts else _DUEL_TRIAL
        for one in hypotheses
        if one.trial != ordinary
    }
    rest = _TESTING * (1 - _ORDINARY) if weights else 0.0
    logs = {
        trial: playtester.log(trial, rest * weight / sum(weights.values()))
        for trial, weight in weights.items()
    }
    logs[ordinary] = playtester.log(ordinary, _TESTING - rest + (1 - used) * evolving)
    unsettled = too_close_to_tell(hypotheses, logs) or [ordinary]
    logs |= {
        trial: playtester.extended(logs[trial], trial, _SETTLING / len(unsettled)) for trial in unsettled
    }
    log = logs[ordinary]
    measures = {
        name: estimate(counts(log), log.variant, is_share(name))
        for name, counts in measures_on(playtest_map).items()
    }
    measures[SPAWNS_IN_SIGHT] = Estimate(in_sight := float(len(layout.spawns_in_sight)), in_sight, in_sight)
    places = _sample(log.place[log.deaths]), _sample(log.glance_place)
    results = tested(playtester, hypotheses, logs, _OTHER_AIMS)
    followed = earlier.followed(results, kinds_sought(playtest_map, evolves), has_campers=evolves)
    return PlaytestOutcome(
        without_repeats(results), measures, len(log), layout, elites, *places, followed=followed
    )


def changes_between(before: Playtester, after: Playtester) -> list[Change]:
    """`native` plays both, as it needs no names of the map. It takes the whole portion of `after`."""
    playtesters = before.afresh(), after.afresh()
    rounds = [
        [playtester.logged_round(NATIVES, done) for playtester in playtesters] for done in after.rounds(1)
    ]
    old_log, new_log = map(Log.joined, zip(*rounds, strict=True))
    old, new = measures_on(before.map), measures_on(after.map)
    names = [name for name in new if name in old]
    variants = np.minimum(old_log.variant, new_log.variant)  # those of the map that has fewer
    return [change(name, old[name](old_log), new[name](new_log), variants, len(names)) for name in names]


def _ordinary(styles: Sequence[PlaytestBot]) -> Trial:
    cast = (*styles, *[NATIVE] * _CAST)
    return replace(NATIVES, firsts=cast, rivals=cast)


def _evolved(playtester: Playtester, earlier: Earlier) -> tuple[list[Elite], list[Hypothesis]]:
    from evoarena.playtesting.archive import explore  # ribs is slow to import
    from evoarena.playtesting.exploits import exploits

    repertoire = Repertoire.of(playtester.map)
    explored = explore(playtester, repertoire, _EXPLORING)
    hypotheses = list(exploits(playtester, repertoire, explored, earlier, _EXPLOITING))
    for trial in [hypothesis.trial for hypothesis in hypotheses if hypothesis.kind == "camping-spot"]:
        hypotheses += balance.spawn_killing(
            playtester.map, trial, playtester.log(trial, 0), balance.WITH_A_CAMPER
        )
        hypotheses += retests(
            playtester.map, list(filter(needs_camper, earlier.leads)), trial, balance.WITH_A_CAMPER
        )
    return explored.elites, hypotheses


def _surveyed(playtester: Playtester, trial: Trial, layout: MapLayout) -> list[Hypothesis]:
    playtest_map = playtester.map
    starts = tuple(np.flatnonzero(playtest_map.baked_map.navigation.spawn_nodes != NOWHERE).tolist())
    tries_spawns = len(starts) > 1 and not playtest_map.has_flags
    hypotheses = _suspicions(
        playtest_map, trial, playtester.log(trial, _SURVEYING / (1 + tries_spawns)), layout
    )
    if tries_spawns:
        openings = replace(trial, name="trying the spawn points", starts=starts)
        hypotheses += balance.spawn_advantages(
            playtest_map, openings, playtester.log(openings, _SURVEYING / 2)
        )
    return hypotheses


def _suspicions(playtest_map: PlaytestMap, trial: Trial, log: Log, layout: MapLayout) -> list[Hypothesis]:
    return [
        *balance.sides(playtest_map, trial),
        *balance.spawn_killing(playtest_map, trial, log),
        *balance.deadly_falls(playtest_map, trial, log),
        *balance.choke_points(trial, log, layout.chokes),
        *balance.long_sight_lines(playtest_map, trial, log),
        balance.slow_contact(playtest_map, trial),
        *balance.unused_items(playtest_map, trial, log),
        *balance.unused_areas(playtest_map, trial, log),
    ]


def _retests(
    playtester: Playtester, earlier: Earlier, ordinary: Trial, layout: MapLayout
) -> list[Hypothesis]:
    """Of what the earlier version's ordinary matches showed. Other players might not show the same flaw."""
    leads = [one for one in earlier.leads if one.kind not in EXPLOITS and not needs_camper(one)]
    trial = _ordinary(earlier.players(earlier.cast))
    hypotheses = list(retests(playtester.map, leads, trial))
    if leads and trial != ordinary:
        raised = _suspicions(playtester.map, trial, playtester.log(trial, 0), layout)
        hypotheses += (hypothesis for hypothesis in raised if hypothesis.kind in {one.kind for one in leads})
    return hypotheses


def _sample(places: Floats) -> list[Point]:
    return [point_of(place) for place in places[:_SAMPLED]]
