import numpy as np
import pytest
from trees.toy_language import TOY, is_well_typed

from evoarena.common.errors import InputError
from evoarena.common.settings import check
from evoarena.search.optimisers import Domain, SearchSettings, tree_optimiser
from evoarena.search.optimisers.tree_search import GeneticProgramming, RandomSearch
from evoarena.trees import Node


def gp(**settings):
    return GeneticProgramming(TOY, SearchSettings(**settings), seed=1)


def tell(optimiser, fitness):
    optimiser.tell(np.array([[[fitness(tree)]] for tree in optimiser.ask()], dtype=float))


def elite_of(fitness, **settings):
    optimiser = gp(population=3, elite=2, mutation=1, **settings)
    trees = ["stay(1 + 1 + 1)", "stay(1)", "stay(1 + 1)"]  # 6, 2 and 4 nodes
    optimiser.restore({"generation": 1, "population": trees})
    optimiser.tell(np.array(fitness, dtype=float).reshape(3, 1, 1))
    return [trees.index(optimiser.encode(tree)) for tree in optimiser.ask()[:2]]


def test_the_elite_lives_on_unchanged():
    assert elite_of([10, 7, 9]) == [0, 2]


def test_a_tie_goes_to_the_smaller_tree():
    assert elite_of([5, 5, 5]) == [1, 2]


def test_parsimony_takes_fitness_off_for_each_node():
    assert elite_of([10, 7, 9], parsimony=0.9) == [2, 1]  # 4.6, 5.2 and 5.4


def test_without_crossover_and_mutation_no_new_tree_appears():
    optimiser = gp(crossover=0, mutation=0)
    first = set(optimiser.ask())
    tell(optimiser, lambda tree: tree.size)
    assert set(optimiser.ask()) <= first


@pytest.mark.parametrize(("crossover", "mutation"), [(1, 0), (0, 1)])
def test_either_operator_alone_makes_new_trees(crossover, mutation):
    optimiser = gp(crossover=crossover, mutation=mutation)
    first = set(optimiser.ask())
    tell(optimiser, lambda tree: tree.size)
    assert len(set(optimiser.ask()) - first) > 75


def test_trees_that_are_paid_to_grow_stop_at_the_limits():
    optimiser = gp(population=40, first_depth=3, max_depth=6, max_nodes=20)
    assert max(tree.depth for tree in optimiser.ask()) == 3
    for _ in range(20):
        tell(optimiser, lambda tree: tree.size + tree.depth)
        assert all(is_well_typed(tree) and tree.size <= 20 and tree.depth <= 6 for tree in optimiser.ask())
    assert (20, 6) in {(tree.size, tree.depth) for tree in optimiser.ask()}


def test_random_search_begins_as_genetic_programming_does_and_ignores_scores():
    one, other = (RandomSearch(TOY, SearchSettings(method="random"), seed=1) for _ in range(2))
    assert one.ask() == gp().ask()
    tell(one, lambda tree: tree.size)
    tell(other, lambda tree: -tree.size)
    assert one.ask() == other.ask() != gp().ask()


@pytest.mark.parametrize(
    ("table", "remedy"),
    [
        ({"population": 10, "elite": 10}, "Lower elite or raise population"),
        ({"first_depth": 8, "max_depth": 7}, "Lower first_depth or raise max_depth"),
        ({"first_depth": 1}, "no tree is so shallow. Raise it"),
        ({"max_nodes": 1}, "the smallest tree has 2. Raise it"),
        ({"selection": "roulete"}, "Did you mean 'roulette'"),
    ],
)
def test_impossible_settings_are_refused_with_the_remedy(table, remedy):
    with pytest.raises(InputError, match=remedy):
        GeneticProgramming(TOY, check(SearchSettings, table, "my.toml"), seed=1)


@pytest.mark.parametrize("method", ["gp", "random"])
def test_a_distinct_population_has_no_two_trees_of_one_canonical_form(method):
    def shape(tree):
        return Node(tree.name, tuple(map(shape, tree.children)))

    search = tree_optimiser(
        TOY, SearchSettings(method=method, population=40, distinct=True), 1, Domain(shape)
    )
    for _ in range(5):
        trees = search.ask()
        assert len(trees) == len(set(map(shape, trees))) == 40
        search.tell(np.array([[[-tree.size]] for tree in trees], float))


def test_twins_fill_a_population_for_which_there_are_too_few_forms():
    settings = SearchSettings(population=40, distinct=True)
    assert len(tree_optimiser(TOY, settings, 1, Domain(lambda tree: Node(tree.name))).ask()) == 40


def test_of_trees_that_play_alike_only_the_smallest_can_be_elite():
    search = gp(population=30, elite=2, distinct=True)
    trees = search.ask()
    search.tell(np.array([9.0] * 29 + [1.0]).reshape(30, 1, 1))
    assert search.ask()[0].size == min(tree.size for tree in trees[:29])
    assert search.ask()[1] == trees[29]


def test_what_is_left_out_never_appears_and_a_misspelt_name_is_refused():
    search = gp(population=30, mutation=1, grafting=0.5, leave_out=["Health", "max"])
    for _ in range(5):
        search.tell(np.array([[[tree.size]] for tree in search.ask()], float))
        assert {"health", "max"}.isdisjoint(node.name for tree in search.ask() for node in tree.walk())
    with pytest.raises(InputError, match="Did you mean 'health'"):
        gp(leave_out=["helth"])


@pytest.mark.parametrize("selection", ["proportional", "roulette", "tournament", "rank", "playoff"])
def test_a_population_keeps_its_size_when_all_its_trees_play_alike(selection):
    search = gp(population=20, elite=5, distinct=True, memory=4, selection=selection)
    for _ in range(3):
        search.tell(np.zeros((20, 2, 1)))
        assert len(search.ask()) == 20
