"""The first seconds: where and when opponents can first see and meet each other, and who gets where first."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evoarena.common.wording import counted
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.layout import are_mates
from evoarena.playtesting.outcome import Extent, Insight, Row, Table, Topic
from evoarena.playtesting.playtest_map import point_of
from evoarena.playtesting.study.matches import StudiedMatches, seconds_text
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point
from evoarena.sim.navigation.graph import NOWHERE

_MOST_SPAWNS = 40  # that are paired, spread over the map's list
_MOST_DRAWN = 40  # places or lines of one sentence
_MEETING = 64.0  # u; the radius that a meeting is drawn with


@dataclass(frozen=True)
class _Opening:
    """What two opponents who start at once can do at the soonest."""

    spawns: tuple[int, int]
    meeting: float  # s
    place: Point  # of that
    sighting: float  # s
    line: list[Point]  # of that sight


def study(matches: StudiedMatches) -> Topic | None:
    return of_map(matches.map)


def of_map(playtest_map: AnalysedMap) -> Topic | None:
    spawns = np.flatnonzero(playtest_map.travel.spawn_nodes != NOWHERE)
    spawns = spawns[np.unique(np.linspace(0, len(spawns) - 1, _MOST_SPAWNS).astype(int))]
    times = dict(
        zip(spawns.tolist(), playtest_map.travel.times(playtest_map.travel.spawn_nodes[spawns]), strict=True)
    )
    if not (openings := list(_openings(playtest_map, times))):
        return None
    figures = {
        "first_meeting": float(np.median([one.meeting for one in openings])),
        "first_sight": float(np.median([one.sighting for one in openings])),
    }
    tables = [_spawn_table(playtest_map, times, openings)]
    tables += [] if playtest_map.has_flags or not playtest_map.majors else [_race_table(playtest_map, times)]
    return Topic("The first seconds", list(_insights(playtest_map, openings, figures)), tables, figures)


def _openings(playtest_map: AnalysedMap, times: dict[int, Floats]) -> Iterator[_Opening]:
    sight, seen = playtest_map.sight, playtest_map.layout.spawns_in_sight
    views = {spawn: own[sight.nodes] for spawn, own in times.items()}
    lookouts = {spawn: np.where(sight.sees, own, np.inf).argmin(axis=1) for spawn, own in views.items()}
    for one, other in itertools.combinations(times, 2):
        both = np.maximum(times[one], times[other])
        if are_mates(playtest_map, one, other) or not np.isfinite(meeting := float(both.min())):
            continue
        sightings = np.maximum(views[one], views[other][lookouts[other]])
        sighting, at = min(float(sightings.min()), meeting), sightings.argmin()
        line = sight.points[[at, lookouts[other][at]]]
        if (one, other) in seen:
            sighting, line = 0.0, playtest_map.spawns[[one, other]]
        place = point_of(playtest_map.travel.positions[both.argmin()])
        yield _Opening((one, other), meeting, place, sighting, list(map(point_of, line)))


def _insights(
    playtest_map: AnalysedMap, openings: list[_Opening], figures: dict[str, float]
) -> Iterator[Insight]:
    places, drawn = playtest_map.places, openings[:: -(-len(openings) // _MOST_DRAWN)]
    ((usual, _),) = Counter(places.around(np.array([one.place for one in openings])).tolist()).most_common(1)
    text = (
        f"Opponents who run at each other meet most often near {places.listed[usual].name}, after about "
        f"{seconds_text(figures['first_meeting'])}."
    )
    yield Insight(text, 0.95, Extent([one.place for one in drawn], _MEETING), "first_meeting")
    soonest = min(openings, key=lambda one: one.sighting)
    first, second = (places.spawns[at].name for at in soonest.spawns)
    text = f"Half of all opponents can see each other within {seconds_text(figures['first_sight'])}"
    if pairs := playtest_map.layout.spawns_in_sight:
        text += (
            f". {counted(len(pairs), 'pair')} of spawn points {'is' if len(pairs) == 1 else 'are'} in sight."
        )
    else:
        text += f", and those from {first} and {second} within {seconds_text(soonest.sighting)}."
    yield Insight(text, 0.6, Extent(lines=[one.line for one in drawn]))


def _spawn_table(playtest_map: AnalysedMap, times: dict[int, Floats], openings: list[_Opening]) -> Table:
    rows, weapons = [], playtest_map.travel.item_nodes[list(playtest_map.weapon_items)]
    for spawn, own in times.items():
        lines = [
            list(map(point_of, playtest_map.spawns[list(pair)]))
            for pair in playtest_map.layout.spawns_in_sight
            if spawn in pair
        ]
        meeting = min((one.meeting for one in openings if spawn in one.spawns), default=np.inf)
        cells = [
            seconds_text(own[weapons].min(initial=np.inf)),
            seconds_text(meeting),
            str(len(lines) or "none"),
        ]
        rows.append(Row([playtest_map.places.spawns[spawn].name, *cells], Extent(lines=lines)))
    heading = ["From", "To a weapon", "To an enemy", "Enemy spawn points in sight"]
    return Table("Spawn points", heading, rows, "The time to an enemy is the soonest, if both run to meet.")


def _race_table(playtest_map: AnalysedMap, times: dict[int, Floats]) -> Table:
    rows, travel = [], playtest_map.travel
    for item in sorted(playtest_map.majors, key=lambda item: -playtest_map.worth(item)):
        node = travel.item_nodes[item]
        first, second, *_ = sorted(times, key=lambda spawn: times[spawn][node])
        names = playtest_map.item_name(item), playtest_map.places.spawns[first].name
        way = playtest_map.line_along(travel.way(travel.spawn_nodes[first], node))
        rows.append(
            Row([*names, *(seconds_text(times[one][node]) for one in (first, second))], Extent(lines=[way]))
        )
    return Table("Who gets there first", ["To", "First is a player from", "After", "The next"], rows)
