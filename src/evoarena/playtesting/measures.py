"""The figures of a map's balance, by the names that expectations use."""

from collections.abc import Callable

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.playtest_map import Mask, PlaytestMap
from evoarena.sim.engine.world import Cause

FRESH_SECONDS = 5  # a frag so early in a life is a spawn kill
LONG_RANGE = 1500  # u; a frag from farther is a long kill
SPAWNS_IN_SIGHT = "spawns_in_sight"  # a count that needs no matches
OTHER_KILLS = "other_kills"  # the share of the frags that is left when each weapon has its own

MEANINGS = {
    "red_wins": "Red's share of the wins, a draw being half",
    "captures_a_minute": "Captures a minute",
    "first_contact": "Seconds until the first hit",
    "frags_a_minute": "Frags a minute",
    "spawn_kills": f"Respawns that end in a frag within {FRESH_SECONDS} s",
    "map_deaths": "Deaths by falls and hazards",
    "long_kills": f"Frags from over {LONG_RANGE} map units",
}

UNITS = {"first_contact": " s"}  # of the amounts whose names do not give them

_AMOUNTS = "captures_a_minute", "first_contact", "frags_a_minute", SPAWNS_IN_SIGHT
_HAZARDS = Cause.FALL, Cause.LAVA, Cause.SLIME, Cause.DROWNING, Cause.HURT_VOLUME, Cause.VOID, Cause.CRUSH


Measure = Callable[[Log], Counts]


def is_share(measure: str) -> bool:
    return measure not in _AMOUNTS


def by_the_map(log: Log) -> Mask:
    """Which moments are deaths by a fall or a hazard."""
    return log.deaths & np.isin(log.cause, _HAZARDS)


def of_fresh_players(log: Log) -> Mask:
    return log.frags & (log.spawn >= 0) & (log.age <= FRESH_SECONDS)


def from_afar(log: Log) -> Mask:
    is_far = np.linalg.norm(log.place - log.origin, axis=1) > LONG_RANGE
    return np.asarray(log.frags & ~by_the_map(log) & is_far)


def each_match(values: Callable[[Log], object]) -> Measure:
    return lambda log: (np.asarray(values(log), float), np.ones(len(log)))


def share_of_frags(moments: Callable[[Log], Mask]) -> Measure:
    return lambda log: (log.count(log.frags & moments(log)), log.count(log.frags))


def share_of_deaths(moments: Callable[[Log], Mask]) -> Measure:
    return lambda log: (log.count(log.deaths & moments(log)), log.count(log.deaths))


def measures_on(playtest_map: PlaytestMap) -> dict[str, Measure]:
    measures: dict[str, Measure] = {}
    if playtest_map.has_flags:
        measures["red_wins"] = each_match(lambda log: log.red_share)
        measures["captures_a_minute"] = lambda log: (log.count(~log.deaths), log.seconds / 60)
    measures |= {
        "first_contact": each_match(lambda log: log.contact),
        "frags_a_minute": lambda log: (log.count(log.frags), log.seconds / 60),
        "spawn_kills": lambda log: (log.count(of_fresh_players(log)), log.returns.sum(axis=1)),
        "map_deaths": share_of_deaths(by_the_map),
        "long_kills": share_of_frags(from_afar),
    }
    numbers = {name: playtest_map.weapon_names.index(name) for name in playtest_map.weapons}
    measures |= {f"kills.{name}": _kills(number) for name, number in numbers.items()}
    measures[OTHER_KILLS] = share_of_frags(lambda log: ~np.isin(log.cause, list(numbers.values())))
    measures |= {f"use.{name}": _use(number) for name, number in numbers.items()}
    return measures | {
        f"taken.{playtest_map.item_names[item].lower()}": taking(item) for item in playtest_map.majors
    }


def taking(item: int) -> Measure:
    """The share of matches in which anybody takes it."""
    return each_match(lambda log: log.taken[:, item] > 0)


def _kills(weapon: int) -> Measure:
    return share_of_frags(lambda log: log.cause == weapon)


def _use(weapon: int) -> Measure:
    return lambda log: (log.firing[:, weapon], log.firing.sum(axis=1))


def amount_text(value: float, is_share: bool) -> str:
    if not is_share:
        return f"{value:.3g}"
    return f"{value:.1%}" if 0 < abs(value) < 0.095 else f"{value:.0%}"


def interval_text(size: Estimate, is_share: bool) -> str:
    return f"{amount_text(size.low, is_share)} to {amount_text(size.high, is_share)}"


def figure_and_interval(measure: str, size: Estimate) -> str:
    return f"{amount_text(size.value, is_share(measure))} ({interval_text(size, is_share(measure))})"
