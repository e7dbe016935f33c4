from collections import Counter
from random import Random

import pytest

from evoarena.search.optimisers import selection
from evoarena.search.optimisers.selection import Standings

DRAWS = 10_000


def standings(*fitness, sizes=None):
    return Standings([[value] for value in fitness], sizes or [1] * len(fitness))


def shares(select, table, *more):
    counts = Counter(select(table, DRAWS, Random(1), *more))
    assert counts.total() == DRAWS
    return [counts[index] / DRAWS for index in range(len(table.fitness))]


def near(*chances):
    return pytest.approx(list(chances), abs=0.015)


def test_proportional_selection_shifts_by_the_worst_and_rounds_by_largest_remainder():
    # Shifted: 0, 1, 3, 6. Shares of 7: 0, 0.7, 2.1, 4.2; of 3: 0, 0.3, 0.9, 1.8.
    table = standings(-5, -4, -2, 1)
    assert sorted(selection.proportional(table, 3)) == [2, 3, 3]
    assert sorted(selection.proportional(table, 7)) == [1, 2, 2, 3, 3, 3, 3]


def test_among_equals_a_spare_place_goes_to_the_smallest():
    assert sorted(selection.proportional(standings(2, 2, 2, sizes=[9, 3, 5]), 4)) == [0, 1, 1, 2]


def test_the_roulette_follows_fitness_above_the_worst():
    assert shares(selection.roulette, standings(-5, -4, -2, 1)) == near(0, 0.1, 0.3, 0.6)
    assert shares(selection.roulette, standings(7, 7)) == near(0.5, 0.5)


def test_a_tournament_of_two_picks_the_kth_worst_of_four_with_chance_2k_minus_1_in_16():
    table = standings(9, 0, 5, 5, sizes=[1, 1, 3, 4])
    assert shares(selection.tournament, table, 2) == near(7 / 16, 1 / 16, 5 / 16, 3 / 16)


def test_rank_selection_ignores_the_size_of_a_lead():
    assert shares(selection.rank, standings(1000, -1, 2, 3)) == near(0.4, 0.1, 0.2, 0.3)


def test_equals_share_their_ranks_unless_one_is_smaller():
    assert shares(selection.rank, standings(1, 1, 1, sizes=[5, 5, 2])) == near(1.5 / 6, 1.5 / 6, 3 / 6)


def test_each_round_of_a_playoff_is_decided_by_its_own_trial():
    # Trial 0 sends on 1, 3, 4 and 6; trial 1 sends on 1 and 6; trial 0 decides the final too.
    scores = [[0, 99], [5, 2], [1, 0], [6, 1], [9, 0], [2, 0], [4, 3], [3, 0]]
    assert selection.rounds_reached(Standings(scores, [1] * 8), list(range(8))) == [0, 3, 0, 1, 1, 0, 2, 0]


def test_nobody_gets_two_byes_in_a_row():
    assert selection.rounds_reached(standings(5, 4, 3, 2, 1), [0, 1, 2, 3, 4]) == [3, 0, 2, 0, 1]


def test_a_playoff_ranks_the_winner_then_the_finalist_then_the_rest():
    assert sorted(shares(selection.playoff, standings(1, 2, 3, 4))) == near(0.15, 0.15, 0.3, 0.4)
