"""A playtest from start to end: explore, suspect, and test the suspicions on fresh matches."""

import typing
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evoarena.engine.shapes import Floats
from evoarena.maps.level import Point
from evoarena.navigation.graph import NOWHERE
from evoarena.playtesting import balance
from evoarena.playtesting.claims import Claim, tested, too_close_to_tell, without_repeats
from evoarena.playtesting.estimates import change, estimate
from evoarena.playtesting.following import Earlier, needs_camper, retests
from evoarena.playtesting.ground import Ground, point_of
from evoarena.playtesting.lab import Lab, Trial
from evoarena.playtesting.layout import layout_of
from evoarena.playtesting.logs import Log
from evoarena.playtesting.measures import SPAWNS_IN_SIGHT, is_share, measures_on
from evoarena.playtesting.outcome import EXPLOITS, Change, Elite, Estimate, Kind, Layout, Outcome
from evoarena.playtesting.seating import NATIVE, Player
from evoarena.playtesting.styles import Repertoire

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


def kinds_sought(ground: Ground, evolves: bool) -> list[Kind]:
    left_out = (_WITHOUT_FLAGS if ground.has_flags else _WITH_FLAGS) + (() if evolves else EXPLOITS)
    return [kind for kind in typing.get_args(Kind) if kind not in left_out]


def cast_of(ground: Ground, elites: Sequence[Elite]) -> list[Player]:
    """The styles that share the ordinary matches. With flags, one that names a place would suit one side."""
    fit = (one.player for one in elites if one.strength >= _FIT)
    return [player for player in fit if not (ground.has_flags and player.bot(ground).spots)][:_CAST]


def examine(lab: Lab, evolves: bool, earlier: Earlier = _NO_EARLIER) -> Outcome:
    ground, layout, evolving = lab.ground, layout_of(lab.ground), _EXPLORING + _EXPLOITING
    used = _EVOLVING_WITH_FLAGS if ground.has_flags else 1.0
    if evolves:
        elites, claims = _evolved(replace(lab, portion=lab.portion * used), earlier)
    else:
        elites, claims, used, lab = [], [], 1.0, replace(lab, portion=lab.portion / (1 - evolving))
    ordinary = _ordinary(cast_of(ground, elites))
    claims += _surveyed(lab, ordinary, layout)
    claims += _retests(lab, earlier, ordinary, layout)
    lab = lab.afresh()
    weights = {
        one.trial: _SPAWN_TRIAL if one.trial.starts else _DUEL_TRIAL
        for one in claims
        if one.trial != ordinary
    }
    rest = _TESTING * (1 - _ORDINARY) if weights else 0.0
    logs = {trial: lab.log(trial, rest * weight / sum(weights.values())) for trial, weight in weights.items()}
    logs[ordinary] = lab.log(ordinary, _TESTING - rest + (1 - used) * evolving)
    unsettled = too_close_to_tell(claims, logs) or [ordinary]
    logs |= {trial: lab.extended(logs[trial], trial, _SETTLING / len(unsettled)) for trial in unsettled}
    log = logs[ordinary]
    measures = {
        name: estimate(counts(log), log.variant, is_share(name))
        for name, counts in measures_on(ground).items()
    }
    measures[SPAWNS_IN_SIGHT] = Estimate(*[float(len(layout.spawns_in_sight))] * 3)
    places = _sample(log.place[log.deaths]), _sample(log.glance_place)
    results = tested(lab, claims, logs, _OTHER_AIMS)
    followed = earlier.followed(results, kinds_sought(ground, evolves), has_campers=evolves)
    return Outcome(without_repeats(results), measures, len(log), layout, elites, *places, followed=followed)


def changes_between(before: Lab, after: Lab) -> list[Change]:
    """`native` plays both, as it needs no names of the map. It takes the whole portion of `after`."""
    labs = before.afresh(), after.afresh()
    rounds = [[lab.logged_round(NATIVES, done) for lab in labs] for done in after.rounds(1)]
    old_log, new_log = map(Log.joined, zip(*rounds, strict=True))
    old, new = measures_on(before.ground), measures_on(after.ground)
    names = [name for name in new if name in old]
    variants = np.minimum(old_log.variant, new_log.variant)  # those of the map that has fewer
    return [change(name, old[name](old_log), new[name](new_log), variants, len(names)) for name in names]


def _ordinary(styles: Sequence[Player]) -> Trial:
    cast = (*styles, *[NATIVE] * _CAST)
    return replace(NATIVES, firsts=cast, rivals=cast)


def _evolved(lab: Lab, earlier: Earlier) -> tuple[list[Elite], list[Claim]]:
    from evoarena.playtesting.archive import explore  # ribs is slow to import
    from evoarena.playtesting.exploits import exploits

    repertoire = Repertoire.of(lab.ground)
    explored = explore(lab, repertoire, _EXPLORING)
    claims = list(exploits(lab, repertoire, explored, earlier, _EXPLOITING))
    for trial in [claim.trial for claim in claims if claim.kind == "camping-spot"]:
        claims += balance.spawn_killing(lab.ground, trial, lab.log(trial, 0), balance.WITH_A_CAMPER)
        claims += retests(lab.ground, list(filter(needs_camper, earlier.leads)), trial, balance.WITH_A_CAMPER)
    return explored.elites, claims


def _surveyed(lab: Lab, trial: Trial, layout: Layout) -> list[Claim]:
    ground = lab.ground
    starts = tuple(np.flatnonzero(ground.stage.navigation.spawn_nodes != NOWHERE).tolist())
    tries_spawns = len(starts) > 1 and not ground.has_flags
    claims = _suspicions(ground, trial, lab.log(trial, _SURVEYING / (1 + tries_spawns)), layout)
    if tries_spawns:
        openings = replace(trial, name="trying the spawn points", starts=starts)
        claims += balance.spawn_advantages(ground, openings, lab.log(openings, _SURVEYING / 2))
    return claims


def _suspicions(ground: Ground, trial: Trial, log: Log, layout: Layout) -> list[Claim]:
    return [
        *balance.sides(ground, trial),
        *balance.spawn_killing(ground, trial, log),
        *balance.deadly_falls(ground, trial, log),
        *balance.choke_points(trial, log, layout.chokes),
        *balance.long_sight_lines(ground, trial, log),
        balance.slow_contact(ground, trial),
        *balance.unused_items(ground, trial, log),
        *balance.unused_areas(ground, trial, log),
    ]


def _retests(lab: Lab, earlier: Earlier, ordinary: Trial, layout: Layout) -> list[Claim]:
    """Of what the earlier version's ordinary matches showed. Other players might not show the same flaw."""
    leads = [one for one in earlier.leads if one.kind not in EXPLOITS and not needs_camper(one)]
    trial = _ordinary(earlier.players(earlier.cast))
    claims = list(retests(lab.ground, leads, trial))
    if leads and trial != ordinary:
        raised = _suspicions(lab.ground, trial, lab.log(trial, 0), layout)
        claims += (claim for claim in raised if claim.kind in {one.kind for one in leads})
    return claims


def _sample(places: Floats) -> list[Point]:
    return [point_of(place) for place in places[:_SAMPLED]]
