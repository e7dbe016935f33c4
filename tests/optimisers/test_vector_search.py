import pickle
import random
import sys
from collections import Counter

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from evoarena.common.errors import InputError
from evoarena.common.settings import check
from evoarena.search.optimisers import VectorSettings, vector_optimiser

START = (0.3,) * 6
METHODS = ["ga", "random", "cmaes", "nsga2"]
LIBRARIES = {"cmaes": "cmaes", "nsga2": "pymoo"}


def make(method, seed=1, genes=START, **settings):
    settings = VectorSettings(method=method, objectives=["a", "b"], **settings)
    return vector_optimiser(settings, seed, genes, objectives=2)


def tell(optimiser, first, second=None):
    """Score a generation in one trial. The second objective is the first again, unless it is given."""
    optimiser.tell(np.array([first, first if second is None else second], dtype=float).T[:, None, :])


def climb(optimiser, generations):
    for _ in range(generations):
        tell(optimiser, np.sum(optimiser.ask(), axis=1))
    return optimiser


@pytest.mark.parametrize(
    ("table", "remedy"),
    [
        ({"method": "nsga2", "objectives": ["frags"]}, r"needs 2 or more objectives.*objectives = \["),
        ({"method": "cmaes", "population": 3}, "Raise population to 4"),
        ({"method": "nsga2", "objectives": ["a", "b"], "population": 3}, "Raise population to 4"),
    ],
)
def test_impossible_settings_are_refused_with_a_remedy(table, remedy):
    with pytest.raises(InputError, match=remedy):
        check(VectorSettings, table, "search.toml")


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("population", [4, 5])
def test_small_populations_keep_their_size_and_their_genes_in_range(method, population):
    optimiser = make(method, genes=(0.0, 1.0, 1.0), population=population, start="defaults", mutation=1)
    for _ in range(10):
        genes = np.array(climb(optimiser, 1).ask())
        assert genes.shape == (population, 3)
        assert genes.min() >= 0 and genes.max() <= 1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("start", "centre"), [("defaults", 0.3), ("random", 0.5)])
def test_the_first_generation_lies_around_its_start(method, start, centre):
    genes = np.array(make(method, start=start, spread=0.05, population=200).ask())
    is_uniform = start == "random" and method != "cmaes"
    assert genes.mean() == pytest.approx(centre, abs=0.03)
    assert genes.std() == pytest.approx(12**-0.5 if is_uniform else 0.05, rel=0.1)


@pytest.mark.parametrize("method", ["ga", "random", "nsga2"])
def test_the_defaults_themselves_play_in_the_first_generation(method):
    assert make(method, start="defaults").ask().count(START) == 1


def test_random_search_stays_around_the_defaults_without_repeating_them():
    later = climb(make("random", start="defaults", spread=0.01), 3).ask()
    assert START not in later
    assert np.allclose(later, 0.3, atol=0.06)


def test_parents_are_drawn_by_rank_and_not_by_margin():
    optimiser = make("ga", population=1000, crossover=0, mutation=0)
    worse_half = set(optimiser.ask()[:500])
    tell(optimiser, [*range(999), 1e9])
    assert sum(child in worse_half for child in optimiser.ask()) == pytest.approx(250, abs=45)


@pytest.mark.parametrize(("crossover", "mutation"), [(0.6, 0), (0, 0.3)])
def test_the_share_of_new_chromosomes_is_the_chance_of_variation(crossover, mutation):
    optimiser = make("ga", genes=(0.3,) * 40, population=1000, crossover=crossover, mutation=mutation)
    parents = set(optimiser.ask())
    children = climb(optimiser, 1).ask()
    share = np.mean([child not in parents for child in children])
    assert share == pytest.approx(crossover + mutation, abs=0.06)


def test_the_best_ever_takes_a_random_place_even_after_it_plays_badly():
    optimiser, places = make("ga", population=5, mutation=1), Counter()
    best = optimiser.ask()[2]
    tell(optimiser, [0, 0, 9, 0, 0])
    for _ in range(50):
        places[optimiser.ask().index(best)] += 1
        tell(optimiser, [-1 if one == best else 1 for one in optimiser.ask()])
    assert sorted(places) == [0, 1, 2, 3, 4]


def test_a_higher_mean_over_the_trials_unseats_the_best_ever():
    optimiser = make("ga", population=3, mutation=1)
    tell(optimiser, [1, 0, 0])
    population = optimiser.ask()
    trials = np.array([[5, -5], [2, 2], [-5, 5]], dtype=float)
    optimiser.tell(np.stack([trials, -trials], axis=2))
    assert optimiser.state()["best"] == {"fitness": 2, "genes": list(population[1])}


def miss_on_a_noisy_sphere(method, seed):
    """How far from the optimum the chromosome that scored best in the last generation is, squared."""
    optimiser, noise = make(method, seed, genes=(0.5,) * 20), np.random.default_rng(seed)
    for _ in range(27):
        misses = np.sum((np.array(optimiser.ask()) - 0.7) ** 2, axis=1)
        scores = noise.normal(-misses, 0.1)
        tell(optimiser, scores)
    return misses[scores.argmax()]


@pytest.mark.parametrize("method", ["ga", "cmaes", "nsga2"])
def test_a_learner_beats_random_search_on_a_noisy_sphere(method):
    learner, control = (
        sum(miss_on_a_noisy_sphere(one, seed) for seed in (1, 2)) for one in (method, "random")
    )
    assert learner < 0.75 * control


def test_cma_es_favours_its_mean_which_is_nearer_the_optimum_than_its_samples():
    optimiser = make("cmaes", genes=(0.5,) * 20)
    for _ in range(20):
        tell(optimiser, -np.sum((np.array(optimiser.ask()) - 0.7) ** 2, axis=1))
    (mean,) = optimiser.favourites()
    distances = np.linalg.norm(np.array([mean, *optimiser.ask()]) - 0.7, axis=1)
    assert distances.argmin() == 0


def test_cma_es_stays_at_a_bound_that_is_only_a_little_better_than_the_rest():
    optimiser, noise = make("cmaes", genes=(1.0,) * 20, start="defaults"), np.random.default_rng(1)
    for _ in range(20):
        tell(optimiser, noise.normal(np.sum(optimiser.ask(), axis=1), 1))
    assert np.mean(optimiser.favourites()) > 0.95


def test_cma_es_gives_the_same_genes_on_any_number_of_threads():
    found = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            found.append(climb(make("cmaes", genes=(0.5,) * 160), 3).ask())
    assert found[0] == found[1]


def test_nsga2_spreads_along_the_front():
    """The first gene trades one objective for the other; both want the other genes at 0."""
    optimiser = make("nsga2", genes=(0.5,) * 4, population=30)
    for _ in range(40):
        genes = np.array(optimiser.ask())
        waste = genes[:, 1:].sum(axis=1)
        tell(optimiser, genes[:, 0] - waste, 1 - genes[:, 0] - waste)
    front = np.array(optimiser.favourites())
    assert np.median(front[:, 1:].sum(axis=1)) < 0.1
    assert np.diff([0, *sorted(front[:, 0]), 1]).max() < 0.25


def test_nsga2_favours_the_better_half_front_by_front():
    optimiser = make("nsga2", population=8)
    population = optimiser.ask()
    tell(optimiser, [0, 5, 1, 9, 2, 7, 3, 6], [0, 5, 1, 7, 2, 9, 3, 6])
    favourites = [population.index(one) for one in optimiser.favourites()]
    assert favourites in ([3, 5, 7, 1], [5, 3, 7, 1])


def test_an_nsga2_survivor_plays_again_and_cannot_live_on_a_lucky_score():
    optimiser = make("nsga2", population=6)
    lucky = optimiser.ask()[4]
    tell(optimiser, [0, 0, 0, 0, 100, 0])
    assert lucky in optimiser.ask()
    tell(optimiser, [-1 if one == lucky else 0 for one in optimiser.ask()])
    assert lucky not in optimiser.favourites()


@pytest.mark.parametrize("method", LIBRARIES)
class TestLibraries:
    def test_a_replay_that_comes_out_differently_is_reported(self, method):
        state = climb(make(method), 4).state()
        state["scores"][1].reverse()
        with pytest.raises(InputError, match=f"generation 3 came out differently.*{LIBRARIES[method]}"):
            make(method).restore(state)

    def test_a_first_generation_that_comes_out_differently_is_reported(self, method):
        with pytest.raises(InputError, match="generation 1 came out differently"):
            make(method, seed=2).restore(make(method, seed=1).state())

    def test_restoring_the_present_state_replays_nothing(self, method):
        optimiser = climb(make(method), 2)
        genome = optimiser.ask()[0]
        optimiser.restore(optimiser.state())
        assert optimiser.ask()[0] is genome

    def test_a_missing_library_gives_the_command_at_once(self, method, monkeypatch):
        library = LIBRARIES[method]
        for name in [library, *(name for name in sys.modules if name.startswith(f"{library}."))]:
            monkeypatch.setitem(sys.modules, name, None)
        with pytest.raises(InputError, match=f'search.method = "{method}" needs .* pip install {library}$'):
            make(method)

    def test_global_random_state_is_left_alone(self, method):
        before = pickle.dumps((random.getstate(), np.random.get_state()))
        climb(make(method), 3)
        assert pickle.dumps((random.getstate(), np.random.get_state())) == before


def test_pymoo_prints_nothing_where_it_is_not_compiled(monkeypatch, capsys):
    from pymoo import functions
    from pymoo.config import Config

    monkeypatch.setitem(Config.warnings, "not_compiled", True)
    monkeypatch.setattr(functions, "is_compiled", lambda: False)
    monkeypatch.setattr(functions.FunctionLoader, "_FunctionLoader__instance", None)
    climb(make("nsga2"), 2)
    assert capsys.readouterr().out == ""
