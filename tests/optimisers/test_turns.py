import numpy as np

from evoarena.search.optimisers import Pair, TakingTurns, VectorSettings, vector_optimiser


def halves(turns):
    sizes = [VectorSettings(population=size, mutation=1) for size in (3, 5)]
    return TakingTurns(*(vector_optimiser(one, 1, (0.5, 0.5)) for one in sizes), turns)


def reward(search, index):
    asked = search.ask()
    search.tell(np.eye(len(asked))[index].reshape(-1, 1, 1))
    return asked[index]


def test_each_half_is_judged_with_the_other_s_best_of_its_last_turn():
    search = halves((2, 1))
    assert reward(search, 0).second is None
    first = reward(search, 2).first
    assert [one.first for one in search.ask()] == [first] * 5
    second = reward(search, 3).second
    assert [one.second for one in search.ask()] == [second] * 3


def test_a_half_without_turns_stays_as_it_began():
    search = halves((0, 1))
    best = [reward(search, index) for index in range(4)]
    assert len({one.first for one in best}) == 1 < len(set(best))
    assert all(isinstance(one, Pair) and one.second for one in best)
