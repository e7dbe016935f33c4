from collections import Counter

import numpy as np
import pytest

from evoarena.evolving.kinds.fixtures import FixtureJudge, Referee
from evoarena.evolving.kinds.tree import TreeMatchSettings
from evoarena.evolving.kinds.tree.coevolution import CoevolutionJudge, CoevolutionSettings, candidate
from evoarena.search.workers import Threads
from evoarena.sim.bots.skill import Skill
from evoarena.sim.match.statistics import STATISTICS
from evoarena.trees import literal


class Ledger(Referee):
    """Genomes are numbers, and every statistic of a side is the other side's number."""

    def play_all(self, workers, bouts, both=False):
        for baked_map, bot, other, turn, _ in bouts:
            met.append((baked_map, bot.brain.value, getattr(other, "brain", other), turn % 2))
            yield [[[getattr(one, "brain", literal(0)).value] * len(STATISTICS)] for one in (other, bot)]


met = []


def judged(count, hall=(), trials=1, **settings):
    met.clear()
    settings = CoevolutionSettings(coevolve=True, **settings)
    with Threads(1) as threads:
        judge = CoevolutionJudge(
            Ledger(TreeMatchSettings(trials=trials), Skill()), ["map"], settings, threads
        )
        for number in hall:
            judge.add_to_hall_of_fame(literal(number))
        return judge.judge(list(map(literal, range(count))), range(trials * settings.matches_each(count)))[
            "win"
        ]


@pytest.mark.parametrize("count", [2, 7, 20])
def test_in_a_round_robin_each_pair_meets_once_and_the_sides_are_shared_out(count):
    rivals = judged(count)
    assert len(met) == count * (count - 1) / 2
    assert [sorted(row) for row in rivals.tolist()] == [
        [n for n in range(count) if n != one] for one in range(count)
    ]
    reds = Counter(other.value if side else one for _, one, other, side in met)
    assert all(abs(reds[one] - (count - 1) / 2) <= 0.5 for one in range(count))


def test_a_second_trial_swaps_the_sides():
    judged(4, trials=2)
    assert len(set(met)) == 12


@pytest.mark.parametrize(("count", "matches"), [(40, 60), (41, 63)])
def test_a_sample_costs_matches_in_proportion_to_the_population(count, matches):
    rivals = judged(count, sample=3)
    assert (rivals.shape, len(met)) == ((count, 3), matches)
    assert not (rivals == np.arange(count)[:, None]).any()


def test_everyone_plays_the_same_members_of_the_hall_of_fame():
    veterans = judged(6, hall=(100, 101, 102), sample=1, hall_of_fame=12)[:, 1:]
    assert (veterans == veterans[0]).all()
    assert set(veterans[0]) == {100, 101, 102}


@pytest.mark.parametrize("first_seed", [0, 1])
def test_trials_cover_every_map_and_opponent_from_both_sides(first_seed):
    met.clear()
    fixtures = [(baked_map, opponent) for baked_map in "ab" for opponent in "xy"]
    with Threads(1) as threads:
        FixtureJudge(Ledger(TreeMatchSettings(), Skill()), fixtures, threads, candidate, ()).judge(
            [literal(1)], range(first_seed, first_seed + 8)
        )
    assert len(set(met)) == 8
