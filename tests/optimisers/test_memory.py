import numpy as np
from pytest import approx
from trees.toy_language import TOY

from evoarena.search.optimisers import SearchSettings
from evoarena.search.optimisers.memory import MatchRecord, remembered
from evoarena.search.optimisers.tree_search import GeneticProgramming


def test_a_guess_counts_past_matches_and_some_at_the_veterans_par():
    scores, records = remembered(
        np.array([[0.0, 2], [3, 5], [9, 11]]), [MatchRecord(80, 10)], prior_matches=8
    )
    assert records == [(82, 12), (8, 2), (20, 2)]
    assert scores.mean(axis=1) == approx([(82 + 8) / 20, (8 + 8) / 10, (20 + 8) / 10])


def test_a_proven_tree_outlives_one_bad_generation_also_across_a_resume():
    settings = SearchSettings(population=9, elite=2, memory=4)
    search = GeneticProgramming(TOY, settings, seed=1)
    proven = search.ask()[0]
    for score in (5, 5, 5, -1):
        state, search = search.state(), GeneticProgramming(TOY, settings, seed=1)
        search.restore(state)
        search.tell(np.array([score, 0, 3 * (score < 0), *[0] * 6], float).reshape(9, 1, 1))
    assert search.favourites()[0] == proven
