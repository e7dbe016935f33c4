import random
from collections import Counter
from functools import partial

from evoarena.search.optimisers import selection
from evoarena.search.optimisers.selection import Standings
from evoarena.search.optimisers.species import distance, select_with_sharing, species_of
from evoarena.trees import Node, literal


def call(name, *children):
    return Node(name, tuple(Node(child) if isinstance(child, str) else child for child in children))


def test_distance_counts_parts_and_ignores_the_values_of_numbers():
    assert distance(call("f", literal(1)), call("f", literal(2))) == 0
    assert distance(call("f", "a", "b"), call("f", "a", "c")) == 2 / 4
    assert distance(call("f", "a"), call("g", "a")) == 1


def test_the_best_found_species_and_the_others_join_the_first_within_reach():
    trees = [call("f", "a", "b"), call("g", "a"), call("f", "a", "c")]
    assert species_of(trees, [2, 1, 0], 0.5) == [[2, 0], [1]]
    assert species_of(trees, [2, 1, 0], 0.4) == [[2], [1], [0]]


def test_a_crowded_species_gets_no_more_parents_than_a_lone_tree_that_is_as_fit():
    standings = Standings([[5.0]] * 10 + [[0.0]], [1] * 11)
    species = [list(range(9)), [9], [10]]
    assert Counter(select_with_sharing(standings, species, 18, selection.proportional)) == {
        9: 9
    } | dict.fromkeys(range(9), 1)
    drawn = select_with_sharing(standings, species, 1000, partial(selection.rank, rng=random.Random(1)))
    assert 370 < drawn.count(9) < 460  # 2.5 of 6 ranks
