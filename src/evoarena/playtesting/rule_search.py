"""Searching for rule values under which `native`'s matches meet some expectations."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from cmaes import CMA

from evoarena.common.statistics import Estimate
from evoarena.playtesting.estimates import estimate
from evoarena.playtesting.expectations import Check, Expectation, check_of
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import measures_on
from evoarena.playtesting.playtest_map import PlaytestMap
from evoarena.playtesting.playtester import NATIVES, Playtester
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.navigation.baking import fitted
from evoarena.sim.rules import Rules

_POPULATION, _SPREAD, _FINALISTS = 8, 0.3, 4
_SEARCHING, _CHOOSING, _TESTING = 0.7, 0.14, 0.08  # shares of the budget; there are two tests
_DRIFT = 0.03  # the price of moving every value across its whole range
_UNPLAYABLE = 1e3


def search_rules(
    playtester: Playtester,
    wanted: Sequence[Expectation],
    start: Floats,
    rules_at: Callable[[Floats], Rules | None],
) -> tuple[Floats, list[Check], list[Check]]:
    """Genes run from 0 to 1. Gives the best, and the checks of the old and the new rules on fresh seeds."""

    def under(rules: Rules) -> Playtester:
        """The values that may vary do not change where a player can go, so the same graphs serve for all."""
        old = playtester.map.baked_map
        baked_map = bake_map(
            old.compiled_map.level,
            rules,
            old.compiled_map.mode,
            lambda compiled_map: fitted(compiled_map, old.navigation),
        )
        baked_map.add_variants(fitted(baked_map.compiled_map, variant) for variant in old.variants[1:])
        return replace(playtester, map=PlaytestMap(baked_map, playtester.map.players))

    def sizes(log: Log) -> list[Estimate]:
        return [estimate(measures[one.name](log), log.variant, one.is_share) for one in wanted]

    def loss(genes: Floats, play: Callable[[Playtester], Log]) -> float:
        if (rules := rules_at(genes)) is None:
            return _UNPLAYABLE
        return sum(map(_miss, wanted, sizes(play(under(rules))))) + _DRIFT * float(abs(genes - start).mean())

    measures, tried = measures_on(playtester.map), list[tuple[float, Floats]]()
    bounds = np.tile([0.0, 1.0], (len(start), 1))
    search = CMA(start, _SPREAD, bounds, seed=playtester.seed % 2**32, population_size=_POPULATION)
    for done in playtester.rounds(_SEARCHING):
        asked = [search.ask() for _ in range(_POPULATION)]
        losses = [loss(genes, partial(Playtester.log_of_round, trial=NATIVES, done=done)) for genes in asked]
        search.tell(list(zip(asked, losses, strict=True)))
        tried += zip(losses, asked, strict=True)
    finalists = [
        start,
        search.mean,
        *(genes for _, genes in sorted(tried, key=lambda pair: pair[0])[:_FINALISTS]),
    ]
    choosing = replace(NATIVES, name="choosing the rules")
    best = min(
        finalists, key=lambda genes: loss(genes, lambda one: one.log(choosing, _CHOOSING / len(finalists)))
    )
    old, new = (
        list(
            map(
                check_of,
                wanted,
                sizes(under(rules or playtester.map.rules).afresh().log(NATIVES, _TESTING)),
            )
        )
        for rules in (None, rules_at(best))
    )
    return best, old, new


def _miss(expectation: Expectation, size: Estimate) -> float:
    """By how much the interval sticks out."""
    beyond = max(expectation.least - size.low, 0) + max(size.high - expectation.most, 0)
    return beyond if expectation.is_share else beyond / max(size.value, 1e-9)
