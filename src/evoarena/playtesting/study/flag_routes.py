"""The ways by which a flag can be brought home: each one's time, use and success."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Extent, Insight, Row, Table, Topic
from evoarena.playtesting.playtest_map import Indexes
from evoarena.playtesting.study.matches import StudiedMatches, seconds_text, share_in, share_text
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.shapes import Floats

_MOST = 3  # routes for each team
_TRIES = 10
_APART = 224.0  # u from which two ways are not the same
_LEAST_APART = 0.25  # of a route, which must be apart from all quicker ones
_LONGEST = 1.8  # times the quickest
_SLOWING = 1.4  # of the floor about a way that was found, so that the next search avoids it
_STRETCH = np.array([1, 1, 2])  # two storeys are farther apart than two lanes
_TIE = 32.0  # u by which a run may be nearer to one route on average, and still count for another too


@dataclass(frozen=True)
class Route:
    name: str  # as in "by the railgun"
    way: Indexes
    seconds: float


def routes_of(playtest_map: AnalysedMap, team: int) -> list[Route]:
    """A team's distinct routes from the enemy's flag to its own, the quickest first."""
    travel, ways = playtest_map.travel, list[Indexes]()
    points, slowing = travel.positions * _STRETCH, np.ones(len(travel.positions))
    for _ in range(_TRIES):
        way = travel.way(travel.base_nodes[1 - team], travel.base_nodes[team], slowing)
        is_new = all(
            (KDTree(points[one]).query(points[way])[0] > _APART).mean() > _LEAST_APART for one in ways
        )
        if is_new and (not ways or travel.seconds_along(way) < _LONGEST * travel.seconds_along(ways[0])):
            ways.append(way)
        if len(ways) == _MOST:
            break
        slowing[KDTree(points[way]).query(points, distance_upper_bound=_APART)[0] < _APART] *= _SLOWING
    named = (Route(_name(playtest_map, way, ways), way, travel.seconds_along(way)) for way in ways)
    return sorted(named, key=lambda one: one.seconds)


def _name(playtest_map: AnalysedMap, way: Indexes, ways: list[Indexes]) -> str:
    """A route is called after the place along it that is farthest from the other routes."""
    points, places = playtest_map.travel.positions * _STRETCH, playtest_map.places
    others = np.concatenate([way[[0, -1]], *(one for one in ways if one is not way)])
    marks = [one for one in places.listed if one.kind not in ("spawn", "supplies", "hazard", "flag")]
    spots = np.reshape([one.position for one in marks], (-1, 3)) * _STRETCH
    own, apart = (KDTree(points[nodes]).query(spots)[0] for nodes in (way, others))
    if not marks:
        return f"past {places.near(playtest_map.travel.positions[way[len(way) // 2]]).name}"
    return f"past {marks[int((np.minimum(apart, 3 * _APART) - 2 * own).argmax())].name}"


def study(matches: StudiedMatches) -> Topic | None:
    if not (playtest_map := matches.map).has_flags:
        return None
    log, rows, insights = matches.ordinary, list[tuple[int, Row]](), list[Insight]()
    routes = [routes_of(playtest_map, team) for team in range(len(TEAMS))]
    for team, own in enumerate(routes):
        runs, is_capture, chosen = _runs(playtest_map, log, team, own)
        uses = np.bincount(chosen, minlength=len(own)) / max(len(runs), 1)
        for rank, route in enumerate(own):
            success = share_in(log, runs[chosen == rank], is_capture[chosen == rank])
            extent = Extent(lines=[playtest_map.line_along(route.way)])
            cells = [
                TEAMS[team],
                route.name,
                seconds_text(route.seconds),
                f"{uses[rank]:.0%}",
                share_text(success),
            ]
            rows.append((rank, Row(cells, extent)))
            if rank == uses.argmax() and success:
                text = (
                    f"{uses[rank]:.0%} of {TEAMS[team]}'s carriers take the route {route.name}"
                    if len(own) > 1
                    else f"{TEAMS[team].capitalize()}'s carriers have only one route, {route.name}"
                )
                text += f". It takes {seconds_text(route.seconds)}, and {success.value:.0%} of them capture."
                insights.append(Insight(text, 1.15, extent, "runs_captured"))
    note = (
        "A run counts for the route that it keeps nearest to. One that ends before the routes part counts "
        "for any of them by lot."
    )
    ordered = [row for _, row in sorted(rows, key=lambda pair: pair[0])]
    table = Table("", ["Team", "Way home", "Time", "Use", "Captures"], ordered, note)
    figures = {"flag_run": float(np.mean([own[0].seconds for own in routes]))}
    if len(starts := _first_rows(log)):
        figures["runs_captured"] = float(log.carry_is_capture[starts].mean())
    return Topic("Routes between the flags", insights, [table], figures)


def _run_of_rows(log: Log) -> Indexes:
    keys = np.column_stack([log.carry_match, log.carry_start, log.carry_team])
    return np.asarray(np.unique(keys, axis=0, return_inverse=True)[1].ravel())


def _first_rows(log: Log) -> Indexes:
    return np.unique(_run_of_rows(log), return_index=True)[1]


def _runs(
    playtest_map: AnalysedMap, log: Log, team: int, routes: list[Route]
) -> tuple[Floats, Floats, Indexes]:
    """For each of a team's runs: its match, whether it ended in a capture, and its route."""
    run_of, firsts = _run_of_rows(log), _first_rows(log)
    trees = (KDTree(playtest_map.travel.positions[route.way] * _STRETCH) for route in routes)
    gaps = np.array([np.bincount(run_of, tree.query(log.carry_place * _STRETCH)[0]) for tree in trees])
    gaps = gaps / np.bincount(run_of)
    lots = np.random.default_rng(0).random(gaps.shape) * (gaps <= gaps.min(axis=0) + _TIE)
    is_own = log.carry_team[firsts] == team
    return log.carry_match[firsts][is_own], log.carry_is_capture[firsts][is_own], lots.argmax(axis=0)[is_own]
