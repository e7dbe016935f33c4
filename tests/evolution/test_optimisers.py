"""What every optimiser must do. A new one joins by an entry in OPTIMISERS."""

import json
from functools import partial

import numpy as np
import pytest
from trees.toy_language import TOY

from evoarena.evolution import SearchSettings, tree_optimiser

SELECTIONS = ["proportional", "roulette", "tournament", "rank", "playoff"]
OPTIMISERS = {
    "random": partial(tree_optimiser, TOY, SearchSettings(method="random", population=31)),
    **{
        name: partial(tree_optimiser, TOY, SearchSettings(selection=name, population=31))
        for name in SELECTIONS
    },
}


@pytest.fixture(params=OPTIMISERS)
def make(request):
    return OPTIMISERS[request.param]


def step(optimiser):
    """Score a generation by the digits in each genome's plain data."""
    data = [optimiser.encode(genome) for genome in optimiser.ask()]
    scores = np.array([[[sum(map(str.isdigit, json.dumps(one)))]] * 2 for one in data], dtype=float)
    optimiser.tell(scores)
    return data, scores.mean()


def history(optimiser, generations):
    return [step(optimiser) for _ in range(generations)]


def test_the_seed_decides_the_history(make):
    assert history(make(1), 4) == history(make(1), 4) != history(make(2), 4)


def test_asking_changes_nothing(make):
    optimiser = make(1)
    assert optimiser.ask() == optimiser.ask()


def test_a_state_that_went_through_json_carries_on_exactly(make):
    unbroken, resumed = make(1), make(1)
    history(unbroken, 3)
    resumed.restore(json.loads(json.dumps(unbroken.state())))
    assert history(resumed, 3) == history(unbroken, 3)


def test_genomes_come_back_from_json(make):
    optimiser = make(1)
    history(optimiser, 3)
    for genome in optimiser.ask():
        assert optimiser.decode(json.loads(json.dumps(optimiser.encode(genome)))) == genome


@pytest.mark.parametrize("score", [0.0, -1e100])
def test_the_population_keeps_its_size_when_all_score_the_same(make, score):
    optimiser = make(1)
    size = len(optimiser.ask())
    optimiser.tell(np.full((size, 3, 1), score))
    assert len(optimiser.ask()) == size


def test_scores_of_the_wrong_shape_are_refused(make):
    with pytest.raises(ValueError, match="shape"):
        make(1).tell(np.zeros((3, 1, 1)))


def test_an_optimiser_improves_exactly_if_it_claims_to_learn(make):
    optimiser = make(1)
    means = [mean for _, mean in history(optimiser, 20)]
    assert (means[-1] > 2 * means[0]) == optimiser.learns
