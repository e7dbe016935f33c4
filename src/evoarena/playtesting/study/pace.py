"""How busy the matches are, how many players the map suits, and whether a lead decides them."""

from collections.abc import Iterator

import numpy as np

from evoarena.playtesting.estimates import estimate
from evoarena.playtesting.measures import (
    FRESH_SECONDS,
    MEANINGS,
    by_the_map,
    is_share,
    measures_on,
)
from evoarena.playtesting.outcome import Extent, Insight, Topic
from evoarena.playtesting.playtest_map import PlaytestMap, crowds
from evoarena.playtesting.playtester import MATCH_SECONDS
from evoarena.playtesting.study.matches import StudiedMatches, points_until, share_in
from evoarena.playtesting.study.reference import INTENDED, range_of
from evoarena.sim.engine.rulebook import MAX_PLAYERS, Mode

_SUITING = 1.25  # the factor by which a pace may differ from the intended one
_FALLS_AROUND = 320.0  # u


def study(matches: StudiedMatches) -> Topic:
    log, measures = matches.ordinary, measures_on(matches.map)
    sizes = {
        name: estimate(measures[name](log), log.variant, is_share(name))
        for name in MEANINGS
        if name in measures
    }
    figures = {name: size.value for name, size in sizes.items()}
    figures["frags_each"] = figures.pop("frags_a_minute") / matches.map.players
    insights = [*_suited(matches.map, figures["frags_each"]), *_deaths(matches, figures)]
    points = points_until(log, MATCH_SECONDS / 2), points_until(log, np.inf)
    half, end = (np.sign(one[:, 0] - one[:, 1]) for one in points)
    if comebacks := share_in(log, np.flatnonzero(half), (end == -half)[half != 0]):
        who = "player who" if matches.map.mode is Mode.DEATHMATCH else "team that"
        text = f"A {who} is behind at half time comes back to win in {comebacks.value:.0%} of the matches."
        insights.append(Insight(text, 0.7, figure="comebacks"))
        figures["comebacks"] = comebacks.value
    return Topic("Pace", insights, [], figures)


def suited_players(playtest_map: PlaytestMap, frags_each: float) -> list[int]:
    """The numbers of players who would each have about as many fights as OpenArena's maps are made for.

    The pace with other numbers is this one's, times the factor by which it changes on OpenArena's maps.
    """
    counts = list(range(2, MAX_PLAYERS + 1, 1 if playtest_map.mode is Mode.DEATHMATCH else 2))
    intended = range_of("frags_each", Mode.DEATHMATCH, INTENDED)
    usual = {
        count: one.median for count in counts if (one := range_of("frags_each", playtest_map.mode, count))
    }
    if not (intended and usual and frags_each):
        return []
    misses = {
        count: abs(np.log(frags_each * pace / usual[playtest_map.players] / intended.median))
        for count, pace in usual.items()
    }
    return [count for count in counts if misses[count] <= np.log(_SUITING)] or [
        min(misses, key=misses.__getitem__)
    ]


def _suited(playtest_map: PlaytestMap, frags_each: float) -> Iterator[Insight]:
    if suited := suited_players(playtest_map, frags_each):
        players, span = playtest_map.players, " to ".join(map(str, dict.fromkeys((suited[0], suited[-1]))))
        feel = "" if players in suited else " is quiet, and" if players < suited[0] else " is crowded, and"
        pace = f"With {players}, it{feel} gives each player {frags_each:.1f} frags a minute."
        yield Insight(f"The map suits {span} players. {pace}", 1.2 if feel else 1.0, figure="frags_each")


def _deaths(matches: StudiedMatches, figures: dict[str, float]) -> Iterator[Insight]:
    log, places = matches.ordinary, matches.map.places
    if share := figures["spawn_kills"]:
        text = f"{share:.0%} of the players who respawn are killed within {FRESH_SECONDS} s."
        yield from [Insight(text, 0.3 + share, figure="spawn_kills")] * (share >= 0.005)
    if (share := figures["map_deaths"]) >= 0.005:
        (centre,) = crowds(log.place[by_the_map(log)] * (1, 1, 0), _FALLS_AROUND, most=1)
        brink = matches.map.brink_over(centre)
        text = (
            f"Falls and hazards cause {share:.0%} of the deaths, most often near "
            f"{places.hazard_near(brink).name}."
        )
        yield Insight(text, 0.3 + share, Extent([brink], _FALLS_AROUND / 2), "map_deaths")
