"""The times between the major items, and the loops that winners run."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from evoarena.common.wording import listed
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Extent, Insight, Row, Table, Topic
from evoarena.playtesting.study.matches import FEWEST, StudiedMatches, seconds_text, win_shares
from evoarena.sim.maps.level import Point

_CHIEF = 5  # items between which all times are listed
_LONGEST_LOOP = 5  # items
_LOOPS_LISTED = 4

Loop = tuple[int, ...]  # of items, from the lowest index on


def study(matches: StudiedMatches) -> Topic | None:
    playtest_map, travel = matches.map, matches.map.travel
    chief = sorted(
        playtest_map.majors, key=lambda item: (item in playtest_map.weapon_items, -playtest_map.worth(item))
    )[:_CHIEF]
    if len(chief) < 2:
        return None
    times = travel.times(travel.item_nodes[chief])[:, travel.item_nodes[chief]]
    rows = [
        Row(
            [
                *(playtest_map.item_name(chief[at]) for at in (one, other)),
                seconds_text(times[one, other]),
                seconds_text(times[other, one]),
            ],
            Extent(lines=lines_through(playtest_map, (chief[one], chief[other]))),
        )
        for one, other in itertools.combinations(range(len(chief)), 2)
    ]
    tables = [Table("Times between the chief items", ["From", "To", "There", "Back"], rows)]
    figures, insights = (
        {"item_gap": float(np.median(times[np.isfinite(times) & (times > 0)]))},
        list[Insight](),
    )
    laps, winners = _laps(playtest_map, matches.even)
    usual = sorted(
        (loop for loop in laps if len(laps[loop]) >= FEWEST / 2),
        key=lambda loop: -len(laps[loop]) * len(loop),
    )
    rows = []
    for loop in usual[:_LOOPS_LISTED]:
        names, lap = list(map(playtest_map.item_name, loop)), float(np.median(list(laps[loop].values())))
        extent, share = Extent(lines=lines_through(playtest_map, loop)), len(laps[loop]) / winners
        rows.append(Row([" → ".join(names), seconds_text(lap), f"{share:.0%}"], extent))
        if loop == usual[0]:
            text = (
                f"The winners' usual loop takes in {listed(names)}. {share:.0%} of them run it, at "
                f"{seconds_text(lap)} a lap."
            )
            insights, figures["lap"] = [Insight(text, 0.7 + share, extent, "lap")], lap
    note = (
        "The rounds that winners make in one life, from a major item back to it, in matches between copies "
        "of native."
    )
    tables = [Table("Loops", ["Loop", "Lap", "Winners who run it"], rows, note)] * bool(rows) + tables
    return Topic("Running the items", insights, tables, figures)


def lines_through(playtest_map: AnalysedMap, items: Loop) -> list[list[Point]]:
    """The quickest ways from each item to the next, and from the last to the first."""
    nodes = playtest_map.travel.item_nodes[[*items, items[0]]]
    return [playtest_map.line_along(playtest_map.travel.way(*pair)) for pair in itertools.pairwise(nodes)]


def _laps(playtest_map: AnalysedMap, log: Log) -> tuple[dict[Loop, dict[tuple[int, int], float]], int]:
    """For each loop, the seconds of a lap by each winner who ran it; and the number of winners."""
    is_winner, laps = win_shares(log) > 0.5, defaultdict[Loop, dict[tuple[int, int], float]](dict)
    stops = defaultdict[tuple[int, int], list[tuple[float, int]]](list)  # with -1 for a death
    pickups = np.column_stack([log.pickup_match, log.pickup_seat, log.pickup_time, log.pickup_item])
    deaths = np.column_stack([log.match, log.subject, log.time, -np.ones_like(log.time)])[log.deaths]
    for match, seat, time, item in np.vstack(
        [pickups[np.isin(log.pickup_item, playtest_map.majors)], deaths]
    ).tolist():
        if is_winner[int(match), int(seat)]:
            stops[int(match), int(seat)].append((time, int(item)))
    for winner, own in stops.items():
        for loop, seconds in _rounds(sorted(own)):
            laps[loop].setdefault(winner, seconds)
    return laps, int(is_winner.sum())


def _rounds(stops: list[tuple[float, int]]) -> Iterator[tuple[Loop, float]]:
    since = dict[int, float]()  # the items of the open round, in order
    for time, item in stops:
        if item in since:
            items = list(since)[list(since).index(item) :]
            if 2 <= len(items) <= _LONGEST_LOOP:
                first = items.index(min(items))
                yield (*items[first:], *items[:first]), time - since[item]
            since = {one: since[one] for one in items[1:]}
        since = {} if item < 0 else since | {item: time}
