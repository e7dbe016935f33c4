"""What every optimiser must do. A new one joins by an entry in OPTIMISERS."""

import json
from functools import partial

import numpy as np
import pytest
from optimisers.test_rule_search import rule_search
from trees.toy_language import TOY

from evoarena.search.optimisers import (
    NeatSettings,
    NetworkShape,
    SearchSettings,
    TakingTurns,
    VectorSettings,
    network_optimiser,
    tree_optimiser,
    vector_optimiser,
)


def networks(seed, **settings):
    return network_optimiser(NetworkShape(("a", "b"), ("y",)), NeatSettings(population=31, **settings), seed)


def by_turns(seed):
    trees = tree_optimiser(TOY, SearchSettings(population=31, memory=3), seed)
    return TakingTurns(trees, networks(seed, memory=3), (2, 1))


SELECTIONS = ["proportional", "roulette", "tournament", "rank", "playoff"]
OPTIMISERS = {
    "random": partial(tree_optimiser, TOY, SearchSettings(method="random", population=31)),
    **{
        name: partial(tree_optimiser, TOY, SearchSettings(selection=name, population=31))
        for name in SELECTIONS
    },
    **{
        f"{method} for vectors": partial(
            vector_optimiser,
            VectorSettings(method=method, mutation=0.5, start="defaults", objectives=["a", "b"]),
            start=(0.1,) * 8,
            objectives=2 if method == "nsga2" else 1,
        )
        for method in ["ga", "random", "cmaes", "nsga2"]
    },
    "gp with memory": partial(tree_optimiser, TOY, SearchSettings(population=31, elite=4, memory=3)),
    "rule lists": partial(rule_search, outline="walk; pace 0", mutation=1),
    "random rule lists": partial(rule_search, method="random"),
    "neat": partial(networks),
    "neat with rates per place": partial(
        networks, rates_per="place", add_neuron=0.01, species_wanted=4, memory=3
    ),
    "random networks": partial(networks, method="random"),
    "taking turns": partial(by_turns),
}


@pytest.fixture(params=OPTIMISERS)
def make(request):
    return OPTIMISERS[request.param]


@pytest.fixture
def objectives(make):
    return make.keywords.get("objectives", 1)


def worth(data):
    """A gene is worth itself, a link its weight's size, a tree its digits, and a list its parts."""
    match data:
        case [int(), int(), weight]:
            return abs(weight)
        case list():
            return sum(map(worth, data))
        case str():
            return sum(map(str.isdigit, data))
    return data or 0


@pytest.fixture
def history(objectives):
    def step(optimiser):
        data = [optimiser.encode(genome) for genome in optimiser.ask()]
        scores = np.array([np.full((2, objectives), worth(one)) for one in data], dtype=float)
        optimiser.tell(scores)
        return data, scores.mean()

    return lambda optimiser, generations: [step(optimiser) for _ in range(generations)]


def through_json(data):
    return json.loads(json.dumps(data))


@pytest.mark.slow
def test_the_seed_decides_the_history(make, history):
    assert history(make(1), 4) == history(make(1), 4) != history(make(2), 4)


def test_asking_changes_nothing(make):
    optimiser = make(1)
    assert optimiser.ask() == optimiser.ask()


def test_a_state_that_went_through_json_carries_on_exactly_from_every_generation(make, history):
    unbroken, state = make(1), make(1).state()
    for _ in range(5):
        resumed = make(1)
        resumed.restore(through_json(state))
        assert resumed.favourites() == unbroken.favourites()
        assert history(resumed, 1) == history(unbroken, 1)
        state = resumed.state()
    assert through_json(state) == unbroken.state()


def test_an_optimiser_goes_back_to_an_earlier_state(make, history):
    optimiser = make(1)
    first_state = optimiser.state()
    first_time = history(optimiser, 3)
    optimiser.restore(first_state)
    assert history(optimiser, 3) == first_time


def test_after_carrying_over_the_scale_of_the_old_scores_has_no_effect(make, objectives, history):
    """Multiplying by a power of 2 is exact, so it changes no choice among the old scores themselves."""
    futures = []
    for scale in (2.0**-30, 2.0**30):
        old, new = make(1), make(1)
        for _ in range(4):
            last = old.ask()
            old.tell(scale * np.array([np.full((2, objectives), worth(old.encode(one))) for one in last]))
        new.carry_over(through_json(old.state()), last)
        assert (new.ask(), new.favourites()) == (old.ask(), old.favourites())
        futures.append((history(new, 4), new.state().get("species")))
    assert futures[0] == futures[1]


def test_genomes_come_back_from_json(make, history):
    optimiser = make(1)
    history(optimiser, 3)
    for genome in optimiser.ask():
        assert optimiser.decode(through_json(optimiser.encode(genome))) == genome


@pytest.mark.parametrize("score", [0.0, -1e100])
def test_the_population_keeps_its_size_when_all_score_the_same(make, objectives, score):
    optimiser = make(1)
    size = len(optimiser.ask())
    optimiser.tell(np.full((size, 3, objectives), score))
    assert len(optimiser.ask()) == size


def test_scores_of_the_wrong_shape_are_refused(make):
    with pytest.raises(ValueError, match="shape"):
        make(1).tell(np.zeros((3, 1, 1)))


def test_an_optimiser_improves_exactly_if_it_claims_to_learn(make, history):
    optimiser = make(1)
    means = [mean for _, mean in history(optimiser, 20)]
    assert (means[-1] > 2 * means[0]) == optimiser.learns
