"""Each weapon's share of the frags and of the firing, and its range."""

import numpy as np

from evoarena.playtesting.estimates import estimate
from evoarena.playtesting.measures import OTHER_KILLS, measures_on
from evoarena.playtesting.outcome import Insight, Row, Table, Topic
from evoarena.playtesting.playtest_map import words
from evoarena.playtesting.study.matches import StudiedMatches, share_text


def study(matches: StudiedMatches) -> Topic | None:
    playtest_map, log, measures = matches.map, matches.ordinary, measures_on(matches.map)
    if not log.frags.any():
        return None
    kills = {name: estimate(measures[f"kills.{name}"](log), log.variant) for name in playtest_map.weapons}
    ranked, rows = sorted(kills, key=lambda name: -kills[name].value), []
    for name in ranked:
        own = log.frags & (log.cause == playtest_map.weapon_names.index(name))
        ranges = np.linalg.norm(log.place[own] - log.origin[own], axis=1)
        use = estimate(measures[f"use.{name}"](log), log.variant)
        reach = playtest_map.length_text(float(np.median(ranges))) if own.any() else ""
        rows.append(Row([words(name), share_text(kills[name]), f"{use.value:.0%}", reach]))
    rows.append(
        Row(
            [
                "anything else, such as a push into a pit",
                share_text(estimate(measures[OTHER_KILLS](log), log.variant)),
                "",
                "",
            ]
        )
    )
    top = kills[ranked[0]].value
    text = f"The deadliest weapon is the {words(ranked[0])}, with {top:.0%} of the frags."
    table = Table("", ["", "Frags", "Firing time", "Usual range"], rows)
    return Topic("Weapons", [Insight(text, 0.55, figure="top_weapon")], [table], {"top_weapon": top})
