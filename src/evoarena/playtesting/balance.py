"""What ordinary matches give reason to suspect. For each kind of flaw, where to look and what to count."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from evoarena.compiled.records import as_numpy
from evoarena.playtesting import measures
from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.hypotheses import Hypothesis, worst
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import FRESH_SECONDS, LONG_RANGE, each_match
from evoarena.playtesting.outcome import Choke
from evoarena.playtesting.playtest_map import Mask, PlaytestMap, point_of, within
from evoarena.playtesting.playtester import Trial
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.shapes import Floats

# Beyond these, a difference is large enough to be a finding.
_SIDE = 0.55  # of the wins
_SPAWN = 0.7  # of the first fights
_SPAWN_KILLS = 0.35  # of the lives that begin at one spawn point
_FALLS = 0.1  # of the deaths
_CHOKED = 0.25  # of the frags
_SNIPED = 0.25  # of the frags
_CONTACT = 30.0  # s
_TAKEN = 0.1  # of the matches
_AREA, _EMPTY = 0.15, 0.1  # of the floor; and of the time that so much floor would have on average

WITH_A_CAMPER = "With a camper about, "

_AROUND = 320.0  # u
_PATCH = np.array([192.0, 192.0, 128.0])  # u
_MOST_CROWDS = 3


def sides(playtest_map: PlaytestMap, trial: Trial) -> Iterator[Hypothesis]:
    def hypothesis(team: int) -> Hypothesis:
        def shares(log: Log) -> Floats:
            return abs(team - log.red_share)

        sentence = f"The {TEAMS[team]} side wins {{size}} of the matches, with the same bots on both."
        place = point_of(playtest_map.bases[team])
        return Hypothesis(
            "side-advantage",
            sentence,
            place,
            trial,
            each_match(shares),
            _SIDE,
            moments=lambda log: ~log.deaths,
        )

    return map(hypothesis, range(len(playtest_map.bases)))


def spawn_advantages(playtest_map: PlaytestMap, trial: Trial, log: Log) -> Iterator[Hypothesis]:
    """The best and the worst spawn point of a trial that starts at each in turn."""
    for is_strong in (True, False):
        hypotheses = [spawn_advantage(playtest_map, trial, spawn, is_strong) for spawn in trial.starts]
        yield from worst(hypotheses, log, most=1)


def spawn_advantage(playtest_map: PlaytestMap, trial: Trial, spawn: int, is_strong: bool) -> Hypothesis:
    def counts(log: Log) -> Counts:
        is_here = log.start == spawn
        return is_here * (log.opening > 0) * 1.0, is_here * (log.opening != 0) * 1.0

    only = "" if is_strong else "only "
    sentence = f"A player who starts at this spawn point wins {only}{{size}} of first fights."
    own = Trial("testing a spawn point", trial.firsts, trial.rivals, starts=(spawn,))
    limit, place = _SPAWN if is_strong else 1 - _SPAWN, point_of(playtest_map.spawns[spawn])
    return Hypothesis(
        "spawn-advantage", sentence, place, own, counts, limit, is_strong, lambda log: log.deaths
    )


def spawn_killing(playtest_map: PlaytestMap, trial: Trial, log: Log, who: str = "") -> list[Hypothesis]:
    used = np.flatnonzero(log.returns.any(axis=0)).tolist()
    return worst([spawn_killing_at(playtest_map, trial, spawn, who) for spawn in used], log, most=2)


def spawn_killing_at(playtest_map: PlaytestMap, trial: Trial, spawn: int, who: str) -> Hypothesis:
    def moments(log: Log) -> Mask:
        return np.asarray(measures.of_fresh_players(log) & (log.spawn == spawn))

    def counts(log: Log) -> Counts:
        return log.count(moments(log)), log.returns[:, spawn]

    sentence = f"{who}{{size}} of the players who respawn here are killed within {FRESH_SECONDS} seconds."
    place = point_of(playtest_map.spawns[spawn])
    return Hypothesis("spawn-killing", sentence, place, trial, counts, _SPAWN_KILLS, moments=moments)


def deadly_falls(playtest_map: PlaytestMap, trial: Trial, log: Log) -> list[Hypothesis]:
    places = log.place[measures.by_the_map(log)] * (1, 1, 0)
    return worst([deadly_fall(playtest_map, trial, centre) for centre in _crowds(places, 2 * _AROUND)], log)


def deadly_fall(playtest_map: PlaytestMap, trial: Trial, centre: Floats) -> Hypothesis:
    """Deaths around a place as seen from above, since a fall ends far below its start."""

    def moments(log: Log) -> Mask:
        return measures.by_the_map(log) & within(log.place[:, :2], centre[:2], 2 * _AROUND)

    def counts(log: Log) -> Counts:
        return log.count(moments(log)), log.count(log.deaths)

    sentence = "A fall or a hazard around here causes {size} of all deaths."
    place = point_of(
        playtest_map.floor[np.linalg.norm(playtest_map.floor[:, :2] - centre[:2], axis=1).argmin()]
    )
    return Hypothesis("deadly-fall", sentence, place, trial, counts, _FALLS, moments=moments)


def choke_points(trial: Trial, log: Log, chokes: list[Choke]) -> list[Hypothesis]:
    def hypothesis(choke: Choke) -> Hypothesis:
        def moments(log: Log) -> Mask:
            return log.frags & within(log.place, choke.position, _AROUND)

        def counts(log: Log) -> Counts:
            return log.count(moments(log)), log.count(log.frags)

        sentence = f"{choke.share:.0%} of trips must pass this narrow place, which sees {{size}} of frags."
        return Hypothesis("choke-point", sentence, choke.position, trial, counts, _CHOKED, moments=moments)

    return worst(list(map(hypothesis, chokes)), log)


def long_sight_lines(playtest_map: PlaytestMap, trial: Trial, log: Log) -> Iterator[Hypothesis]:
    sentence = f"{{size}} of the frags are made from over {LONG_RANGE} map units away, most often from here."
    counts = measures.measures_on(playtest_map)["long_kills"]
    for centre in _crowds(log.origin[measures.from_afar(log)], _AROUND)[:1]:
        yield Hypothesis(
            "long-sight-line", sentence, point_of(centre), trial, counts, _SNIPED, moments=measures.from_afar
        )


def slow_contact(playtest_map: PlaytestMap, trial: Trial) -> Hypothesis:
    sentence = f"With {playtest_map.players} players, the first hit comes only after {{size}} seconds."
    counts = measures.measures_on(playtest_map)["first_contact"]
    return Hypothesis("slow-contact", sentence, playtest_map.middle, trial, counts, _CONTACT, is_share=False)


def unused_item(playtest_map: PlaytestMap, trial: Trial, item: int) -> Hypothesis:
    sentence = f"Players take {playtest_map.item_words(item)} here in only {{size}} of the matches."
    place = point_of(playtest_map.items[item])
    return Hypothesis("unused-item", sentence, place, trial, measures.taking(item), _TAKEN, is_too_much=False)


def unused_items(playtest_map: PlaytestMap, trial: Trial, log: Log) -> list[Hypothesis]:
    spots = as_numpy(playtest_map.baked_map.arena.items)
    is_plain = (np.bincount(spots["group"], minlength=len(spots))[spots["group"]] == 1) & ~spots[
        "is_hidden"
    ].astype(bool)
    return worst(
        [unused_item(playtest_map, trial, item) for item in playtest_map.majors if is_plain[item]], log
    )


def unused_areas(playtest_map: PlaytestMap, trial: Trial, log: Log) -> Iterator[Hypothesis]:
    """The largest stretch of neighbouring patches that are all nearly empty."""
    keys, patch_of = np.unique(playtest_map.floor // _PATCH, axis=0, return_inverse=True)
    areas = np.bincount(patch_of) / len(patch_of)
    visits = np.bincount(patch_of[playtest_map.floor_under(log.glance_place)], minlength=len(keys))
    empty = np.flatnonzero(visits < _EMPTY * areas * visits.sum())
    if not len(empty):
        return
    pairs = KDTree(keys[empty]).query_pairs(1.01, output_type="ndarray").T
    groups = connected_components(
        sparse.coo_array((np.ones(pairs.shape[1]), tuple(pairs)), (len(empty),) * 2)
    )[1]
    is_inside = np.isin(patch_of, empty[groups == np.bincount(groups, areas[empty]).argmax()])

    def counts(log: Log) -> Counts:
        matches, inside = log.glance_match.astype(int), is_inside[playtest_map.floor_under(log.glance_place)]
        tops, bottoms = np.bincount(matches, inside, len(log)), np.bincount(matches, minlength=len(log))
        return tops.astype(float), bottoms.astype(float)

    if (area := float(is_inside.mean())) >= _AREA:
        floor = playtest_map.floor[is_inside]
        place = point_of(floor[np.linalg.norm(floor - floor.mean(axis=0), axis=1).argmin()])
        sentence = f"The area around here is {area:.0%} of the floor, and gets {{size}} of the players' time."
        yield Hypothesis("unused-area", sentence, place, trial, counts, _EMPTY * area, is_too_much=False)


def _crowds(places: Floats, radius: float) -> list[Floats]:
    """The middles of the densest groups of places."""
    found: list[Floats] = []
    while len(places) and len(found) < _MOST_CROWDS:
        found.append(places[KDTree(places).query_ball_point(places, radius / 2, return_length=True).argmax()])
        places = places[~within(places, found[-1], 2 * radius)]
    return found
