"""Where players go, where they can be seen, and from where they win their fights."""

import math
from collections.abc import Iterator

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.common.wording import capitalised
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.layout import DETOUR
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import by_the_map
from evoarena.playtesting.outcome import Extent, Insight, Row, Table, Topic
from evoarena.playtesting.places import Place
from evoarena.playtesting.study.matches import StudiedMatches, share_in, share_text

_PASSAGE = 128.0  # u; the radius that one is drawn with


def study(matches: StudiedMatches) -> Topic:
    playtest_map, places = matches.map, matches.map.places
    owners = places.around(playtest_map.floor)
    wins = dict(_fights_won(playtest_map, matches.even))
    visits = np.bincount(places.around(matches.ordinary.glance_place), minlength=len(places.listed))
    times, areas = visits / max(visits.sum(), 1), np.bincount(owners, minlength=len(visits)) / len(owners)
    seen = playtest_map.sight.exposure[playtest_map.sight.of_floor]
    extents = {
        at: playtest_map.extent_of(playtest_map.floor[owners == at]) for at in np.unique(owners).tolist()
    }

    def least_won(at: int) -> float:
        return wins[places.listed[at]].low if places.listed[at] in wins else -1

    rows = [
        Row(
            [
                places.listed[at].name,
                share_text(wins.get(places.listed[at])),
                f"{times[at]:.0%}",
                f"{seen[owners == at].mean():.0%}",
            ],
            extent,
        )
        for at, extent in sorted(extents.items(), key=lambda pair: -least_won(pair[0]))
    ]
    note = (
        "Each row is the floor that is nearest to that place. Fights are the frags made from there and the "
        "deaths there, between equal copies of native. The time is that of ordinary players."
    )
    heading = ["Around", "Fights won", "Players' time", "Seen from this much of the floor"]
    figures, insights = {"exposure": float(seen.mean())}, list[Insight]()
    if wins and (best := max(wins.items(), key=lambda pair: pair[1].low))[1].low > 0.5:
        text = (
            f"The best place to fight from is near {best[0].name}, where players win {best[1].value:.0%} of "
            "their fights."
        )
        insights.append(Insight(text, 1.2, extents[places.listed.index(best[0])], "best_spot"))
        figures["best_spot"] = best[1].value
    busiest = int((times - areas).argmax())
    text = (
        f"Players spend {times[busiest]:.0%} of their time near {places.listed[busiest].name}, on "
        f"{areas[busiest]:.0%} of the floor."
    )
    insights.append(Insight(text, 0.6 + times[busiest], extents[busiest]))
    most = max(extents, key=lambda at: seen[owners == at].mean())
    text = (
        f"A player is most exposed near {places.listed[most].name}, in sight of "
        f"{seen[owners == most].mean():.0%} of the floor. The map's mean is {seen.mean():.0%}."
    )
    insights.append(Insight(text, 0.5, extents[most], "exposure"))
    return Topic(
        "Places and fights",
        [*insights, *_lines_and_passages(playtest_map)],
        [Table("Each part of the floor", heading, rows, note)],
        figures,
    )


def _fights_won(playtest_map: AnalysedMap, log: Log) -> Iterator[tuple[Place, Estimate]]:
    """For each place with enough fights. The intervals hold together, since the best is singled out."""
    places, frags = playtest_map.places, log.frags & ~by_the_map(log)
    around = np.concatenate([places.around(log.origin[frags]), places.around(log.place[frags])])
    numbers, is_won = np.tile(log.match[frags], 2), np.repeat([True, False], frags.sum())
    for at in (fought := np.unique(around).tolist()):
        if share := share_in(log, numbers[around == at], is_won[around == at], len(fought)):
            yield places.listed[at], share


def _lines_and_passages(playtest_map: AnalysedMap) -> Iterator[Insight]:
    places, layout = playtest_map.places, playtest_map.layout
    for start, end in layout.sight_lines[:1]:
        length, ends = (
            playtest_map.length_text(math.dist(start, end)),
            [places.near(one).name for one in (start, end)],
        )
        text = f"The longest line of sight is {length} long, from near {ends[0]} to near {ends[1]}."
        yield Insight(text, 0.4, Extent(lines=[[start, end]]))
    for choke in layout.chokes:
        text = (
            f"without the passage {places.where(choke.position)}, {choke.share:.0%} of the trips from spawn "
            f"points would take over {DETOUR:g} s longer."
        )
        yield Insight(capitalised(text), 0.5 + choke.share, Extent([choke.position], _PASSAGE))
