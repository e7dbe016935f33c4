"""Searching for rule values under which ordinary matches meet some expectations."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from evoarena.common.statistics import Estimate
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.choosing import least_loss_first
from evoarena.playtesting.estimates import estimate
from evoarena.playtesting.expectations import Check, Expectation, check_of
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.measures import measures_on
from evoarena.playtesting.playtester import ORDINARY, Playtester
from evoarena.search.optimisers import Chromosome, VectorSettings, vector_optimiser
from evoarena.search.store import Arrays
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.navigation.baking import fitted
from evoarena.sim.rules import Rules

# Shares of the budget.
_SEARCHING = 0.7
_CHOOSING = 0.14
_TESTING = 0.08  # for the old rules, and again for the new

_SETTINGS = VectorSettings(method="cmaes", population=8, start="defaults", spread=0.3)
_FINALISTS = 4  # of the values that were tried, beside the old ones and the search's favourite
_DRIFT = 0.03  # the loss for moving every value across its whole range, so that small changes are preferred
_UNPLAYABLE = 1e3  # the loss for values that do not go together


def search_rules(
    playtester: Playtester,
    wanted: Sequence[Expectation],
    start: Chromosome,
    rules_at: Callable[[Chromosome], Rules | None],
) -> tuple[Chromosome, list[Check], list[Check]]:
    """The best genes, and the checks of the old and of the new rules on fresh seeds."""

    def sizes(log: Log) -> list[Estimate]:
        return [estimate(measures[one.name](log), log.variant, one.is_share) for one in wanted]

    def loss(genes: Chromosome, play: Callable[[Playtester], Log]) -> float:
        if (rules := rules_at(genes)) is None:
            return _UNPLAYABLE
        drift = float(abs(np.subtract(genes, start)).mean())
        return sum(map(_miss, wanted, sizes(play(_under(playtester, rules))))) + _DRIFT * drift

    def checks(rules: Rules) -> list[Check]:
        return list(map(check_of, wanted, sizes(_under(playtester, rules).afresh().log(ORDINARY, _TESTING))))

    # An old value often lies at an end of its range, where half of all samples would play as that end.
    centre = np.clip(start, _SETTINGS.spread, 1 - _SETTINGS.spread)
    measures, search = (
        measures_on(playtester.map),
        vector_optimiser(_SETTINGS, playtester.seed, tuple(centre)),
    )
    tried: dict[Chromosome, float] = {}
    for done in playtester.rounds(_SEARCHING):
        losses = [
            loss(one, partial(Playtester.log_of_round, trial=ORDINARY, done=done)) for one in search.ask()
        ]
        tried.update(zip(search.ask(), losses, strict=True))
        search.tell(np.negative(losses).reshape(-1, 1, 1))
    finalists = [start, *search.favourites(), *sorted(tried, key=tried.__getitem__)[:_FINALISTS]]
    choosing, rounds = (
        replace(ORDINARY, name="choosing the rules"),
        defaultdict[Chromosome, list[Arrays]](list),
    )

    def played_on(genes: Chromosome, done: int) -> float:
        def play(one: Playtester) -> Log:
            rounds[genes].append(one.logged_round(choosing, done))
            return Log.joined(rounds[genes])

        return loss(genes, play)

    finalists = list(dict.fromkeys(finalists))
    best = finalists[
        least_loss_first(playtester, [partial(played_on, one) for one in finalists], _CHOOSING)[0]
    ]
    return best, checks(playtester.map.rules), checks(rules_at(best) or playtester.map.rules)


def _under(playtester: Playtester, rules: Rules) -> Playtester:
    """The same under other rules. The values that vary do not change where players go, so the graphs stay."""
    old = playtester.map.baked_map
    baked_map = bake_map(old.level, rules, old.mode, lambda compiled: fitted(compiled, old.navigation))
    baked_map.add_variants(fitted(baked_map.compiled_map, variant) for variant in old.variants[1:])
    return replace(playtester, map=AnalysedMap(baked_map, playtester.map.players))


def _miss(expectation: Expectation, size: Estimate) -> float:
    """By how much the interval lies outside the expected range; relative to the value, unless a share."""
    beyond = max(expectation.least - size.low, 0) + max(size.high - expectation.most, 0)
    return beyond if expectation.is_share else beyond / max(size.value, 1e-9)
