"""The figures of a map's balance, by the names that expectations use."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evoarena.engine.world import Cause
from evoarena.playtest.estimates import Counts
from evoarena.playtest.ground import Ground, Mask
from evoarena.playtest.logs import Log

FRESH_SECONDS = 5  # of a life
LONG_RANGE = 1500  # u
SPAWNS_IN_SIGHT = "spawns_in_sight"  # a count that needs no matches

_HAZARDS = Cause.FALL, Cause.LAVA, Cause.SLIME, Cause.DROWNING, Cause.HURT_VOLUME, Cause.VOID, Cause.CRUSH


@dataclass(frozen=True)
class Measure:
    counts: Callable[[Log], Counts]
    is_share: bool = True


def by_the_map(log: Log) -> Mask:
    return log.deaths & np.isin(log.cause, _HAZARDS)


def of_fresh_players(log: Log) -> Mask:
    return log.frags & (log.spawn >= 0) & (log.age <= FRESH_SECONDS)


def from_afar(log: Log) -> Mask:
    is_far = np.linalg.norm(log.place - log.origin, axis=1) > LONG_RANGE
    return np.asarray(log.frags & ~by_the_map(log) & is_far)


def each_match(values: Callable[[Log], object]) -> Callable[[Log], Counts]:
    return lambda log: (np.asarray(values(log), float), np.ones(len(log)))


def measures_on(ground: Ground) -> dict[str, Measure]:
    measures = {
        "first_contact": Measure(each_match(lambda log: log.contact), is_share=False),
        "frags_a_minute": Measure(lambda log: (log.count(log.frags), log.seconds / 60), is_share=False),
        "spawn_kills": Measure(lambda log: (log.count(of_fresh_players(log)), log.returns.sum(axis=1))),
        "map_deaths": Measure(lambda log: (log.count(by_the_map(log)), log.count(log.deaths))),
        "long_kills": Measure(lambda log: (log.count(from_afar(log)), log.count(log.frags))),
    }
    if ground.has_flags:
        captures = Measure(lambda log: (log.count(~log.deaths), log.seconds / 60), is_share=False)
        measures = {
            "red_wins": Measure(each_match(lambda log: log.red_share)),
            "captures_a_minute": captures,
        } | measures
    numbers = {name: ground.weapon_names.index(name) for name in ground.weapons}
    measures |= {f"kills.{name}": Measure(_kills(number)) for name, number in numbers.items()}
    measures |= {f"use.{name}": Measure(_use(number)) for name, number in numbers.items()}
    return measures | {
        f"taken.{ground.item_names[item].lower()}": Measure(taking(item)) for item in ground.majors
    }


def taking(item: int) -> Callable[[Log], Counts]:
    """The share of matches in which anybody takes it."""
    return each_match(lambda log: log.taken[:, item] > 0)


def _kills(weapon: int) -> Callable[[Log], Counts]:
    return lambda log: (log.count(log.frags & (log.cause == weapon)), log.count(log.frags))


def _use(weapon: int) -> Callable[[Log], Counts]:
    return lambda log: (log.firing[:, weapon], log.firing.sum(axis=1))


def amount_text(value: float, is_share: bool) -> str:
    if not is_share:
        return f"{value:.3g}"
    return f"{value:.1%}" if 0 < abs(value) < 0.095 else f"{value:.0%}"
