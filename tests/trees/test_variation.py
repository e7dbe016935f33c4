from collections import Counter
from random import Random

from trees.toy_language import ACTION, TOY, is_well_typed

from evoarena.trees import Grower, Limits, crossover, graft, mutate, parse, to_line


def daughters(mother, father):
    parents = parse(mother, TOY, "test"), parse(father, TOY, "test")
    return {to_line(crossover(TOY, Random(seed), *parents, Limits())[0], TOY) for seed in range(50)}


def parts(*trees):
    return Counter((node.name, node.value) for tree in trees for node in tree.walk())


def test_crossover_swaps_different_subtypes_between_slots_that_want_their_parent():
    assert daughters("goTo(nearestFood(), 1)", "goTo(nearestEnemy(), 2)") == {
        "goTo(nearestEnemy(), 1)",
        "goTo(nearestFood(), 2)",
    }


def test_crossover_needs_each_subtree_to_fit_the_other_slot():
    assert daughters("goTo(nearestFood(), 1)", "attack(nearestEnemy(), 2)") == {"goTo(nearestFood(), 2)"}


def test_mutation_draws_from_all_that_the_slot_wants():
    tree, grower = parse("goTo(nearestFood(), 7)", TOY, "test"), Grower(TOY)
    mutants = {to_line(mutate(grower, Random(seed), tree, Limits(), 1), TOY) for seed in range(50)}
    assert "goTo(nearestEnemy(), 7)" in mutants


def test_descendants_stay_well_typed_and_within_the_limits():
    rng, grower = Random(6), Grower(TOY)
    for _ in range(100):
        limits = Limits(depth=rng.randint(2, 7), nodes=rng.randint(2, 25))
        pair = [grower.grow(rng, ACTION, *limits) for _ in range(2)]
        for _ in range(10):
            children = crossover(TOY, rng, *pair, limits)
            assert parts(*children) == parts(*pair)
            pair = [mutate(grower, rng, child, limits, 4) for child in children]
            for tree in (*children, *pair):
                assert is_well_typed(tree)
                assert tree.depth <= limits.depth
                assert tree.size <= limits.nodes


def test_a_graft_keeps_every_node_and_the_types_and_limits():
    rng, grower, limits, grown = Random(1), Grower(TOY), Limits(6, 25), 0
    for _ in range(300):
        tree = grower.grow(rng, TOY.root, 5, 20)
        child = graft(grower, rng, tree, limits, 3)
        assert is_well_typed(child)
        assert child.depth <= 6
        assert child.size <= 25
        assert Counter(node.name for node in tree.walk()) <= Counter(node.name for node in child.walk())
        grown += child.size > tree.size
    assert grown > 280
