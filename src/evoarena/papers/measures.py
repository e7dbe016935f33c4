"""Numbers taken from single runs. A span of generations is in shares of the run, so that it fits any."""

import math
import statistics
from collections.abc import Sequence
from typing import Literal, TypeVar

from evoarena.evolving.results import Run
from evoarena.networks import Network
from evoarena.networks.running import outputs_of
from evoarena.search.store import RunStore
from evoarena.sim.bots.bot import Bot
from evoarena.trees import Node

Span = tuple[float, float]
Whose = Literal["best", "mean"]

# What a runner senses in the middle of the corridor, half a second before a rocket passes.
_MIDWAY = {"bias": 1, "impact_time": 0.5, "goal_distance": 0.6, "path_offset": 0, "front_ray": 0.87}
_MIDWAY |= {"left_ray": 0.47, "right_ray": 0.47}
_ASIDE = 0.3  # 50 u from the trajectory, as it is sensed

_Item = TypeVar("_Item")


def _part(items: Sequence[_Item], span: Span) -> Sequence[_Item]:
    first = math.floor(span[0] * len(items) + 1e-9)
    return items[first : max(round(span[1] * len(items)), first + 1)]


def fitness(run: Run, whose: Whose, span: Span = (0, 1)) -> float:
    with RunStore.open(run.folder) as store:
        curve = [one.best_fitness if whose == "best" else one.mean_fitness for one in store.summaries()]
    return statistics.fmean(_part(curve, span))


def fitness_gain(run: Run, whose: Whose, early: Span, late: Span) -> float:
    return fitness(run, whose, late) - fitness(run, whose, early)


def score_gain(run: Run, yardstick: str, early: Span, late: Span) -> float:
    scores = run.yardstick_history[yardstick]
    return statistics.fmean(_part(scores, late)) - statistics.fmean(_part(scores, early))


def search_seconds(run: Run) -> float:
    with RunStore.open(run.folder) as store:
        return sum(one.seconds for one in store.summaries())


def uses(run: Run, *names: str) -> float:
    """1 if the champion's tree has all these functions, else 0."""
    assert isinstance(run.champion, Bot) and isinstance(run.champion.brain, Node)
    return float(set(names) <= {node.name for node in run.champion.brain.walk()})


def swerve(run: Run) -> float:
    """Degrees by which the champion heads farther right when right of the trajectory than when left of it."""
    assert isinstance(run.champion, Bot) and isinstance(run.champion.dodger, Network)
    network = run.champion.dodger
    sides = (_MIDWAY | {"missile_offset": side} for side in (_ASIDE, -_ASIDE))
    right, left = outputs_of(network, [[senses[name] for name in network.inputs] for senses in sides])[:, 0]
    return float(360 * (right - left))


def learning_ratio(run: Run, side: str = "", span: Span = (0, 1)) -> float:
    """The population's frags over the standard teams', in training."""
    frags = theirs = 0.0
    with RunStore.open(run.folder) as store:
        for generation in map(store.generation, _part(range(1, run.generations + 1), span)):
            rows = [not side or genome["side"] == side for genome in generation.genomes]
            frags += generation.statistics["frags"][rows].sum()
            theirs += generation.statistics["opponent_frags"][rows].sum()
    return frags / max(theirs, 1)


def champion_ratio(run: Run, side: str = "") -> float:
    means = next(one.statistics for one in run.finalists if one.side == side)
    return means["frags"] / max(means["opponent_frags"], 1 / run.test_matches)
