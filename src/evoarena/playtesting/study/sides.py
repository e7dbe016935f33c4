"""With flags: red's travel times beside blue's."""

import numpy as np

from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.outcome import Insight, Row, Table, Topic
from evoarena.playtesting.study.matches import StudiedMatches, seconds_text
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.shapes import Floats

CLEAR_LEAD = 2.0  # s by which a team must be sooner at an item for that to count as wholly its own

_TIE = 0.3  # s


def _item_nodes(playtest_map: AnalysedMap) -> list[int]:
    """For an item in mid-air, the nearest floor: the graph has one leap through it, from either side."""
    nodes, own = playtest_map.baked_map.navigation.graph.nodes, playtest_map.travel.item_nodes.tolist()
    return [
        playtest_map.node_at(playtest_map.items[item]) if nodes[own[item]].is_twin else own[item]
        for item in playtest_map.majors
    ]


def item_times(playtest_map: AnalysedMap) -> Floats:
    """The mean seconds from each team's spawn points, indexed [team, major item]."""
    return np.asarray(playtest_map.team_times[:, _item_nodes(playtest_map)])


def red_s_hold(playtest_map: AnalysedMap) -> float:
    """Red's share of the major items' worth. Each goes to the team that is there sooner, or is split."""
    red, blue = np.minimum(item_times(playtest_map), 1e6)
    worths = [playtest_map.worth(item) for item in playtest_map.majors]
    return (
        float(np.average((1 + np.clip((blue - red) / CLEAR_LEAD, -1, 1)) / 2, weights=worths))
        if worths
        else 0.5
    )


def own_items(playtest_map: AnalysedMap, team: int) -> list[tuple[int, float]]:
    """The major items that a team is at sooner, each with its lead in seconds, the most telling first."""
    times = np.minimum(item_times(playtest_map), 1e6)
    leads = zip(playtest_map.majors, (times[1 - team] - times[team]).tolist(), strict=True)
    own = (pair for pair in leads if pair[1] > _TIE)
    return sorted(own, key=lambda pair: -playtest_map.worth(pair[0]) * min(pair[1], CLEAR_LEAD))


def study(matches: StudiedMatches) -> Topic | None:
    if not (playtest_map := matches.map).has_flags:
        return None
    places, times, hold = playtest_map.places, playtest_map.team_times, red_s_hold(playtest_map)
    goals = dict(zip(places.flags, playtest_map.travel.base_nodes, strict=True))
    goals |= zip(map(places.items.__getitem__, playtest_map.majors), _item_nodes(playtest_map), strict=True)
    rows = [
        Row([place.name, *map(seconds_text, times[:, node]), _first(times[:, node])])
        for place, node in goals.items()
    ]
    note = "The mean time from a team's spawn points, for a player who runs straight there."
    red, blue = times[(0, 1), playtest_map.travel.base_nodes[::-1]]
    lead, wins = max(hold, 1 - hold), matches.ordinary.red_share.mean()
    if lead < 0.55:
        items = "Neither side has the better of the major items"
    else:
        items = f"{TEAMS[hold < 0.5].capitalize()} is nearer to {lead:.0%} of the major items, by their worth"
    text = (
        f"{items}. Red needs {seconds_text(red)} to the enemy's flag and blue {seconds_text(blue)}, and red "
        f"wins {wins:.0%} of the matches."
    )
    table = Table("", ["To", "Red", "Blue", "First"], rows, note)
    return Topic("Red and blue", [Insight(text, 0.9 + 2 * (lead - 0.5))], [table], {"item_lead": lead})


def _first(times: Floats) -> str:
    return "level" if not np.isfinite(times).any() or np.ptp(times) <= _TIE else TEAMS[times.argmin()]
