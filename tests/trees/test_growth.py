from random import Random

import pytest
from trees.toy_language import ACTION, KEY, PLACE, TOY, is_well_typed

from evoarena.trees import LITERAL, NUMBER, Grower


def test_random_trees_are_well_typed_and_within_their_limits():
    rng, grower = Random(3), Grower(TOY)
    for _ in range(1000):
        depth, nodes = rng.randint(2, 10), rng.randint(2, 30)
        tree = grower.grow(rng, ACTION, depth, nodes)
        assert is_well_typed(tree)
        assert tree.depth <= depth
        assert len(list(tree.walk())) == tree.size <= nodes


def test_every_primitive_that_can_be_completed_is_drawn():
    rng, grower = Random(4), Grower(TOY)
    names = {node.name for _ in range(300) for node in grower.grow(rng, ACTION, 4).walk()}
    assert names == {*TOY.primitives, LITERAL} - {"unlock"}


def test_subtypes_stand_in_for_their_parent():
    names = {Grower(TOY).grow(Random(seed), PLACE, 1).name for seed in range(30)}
    assert names == {"nearestEnemy", "nearestFood"}


def test_a_literal_weighs_as_four_primitives_and_has_two_decimals():
    rng, grower = Random(5), Grower(TOY)
    leaves = [grower.grow(rng, NUMBER, 1) for _ in range(3000)]
    values = [leaf.value for leaf in leaves if leaf.name == LITERAL]
    assert len(values) / len(leaves) == pytest.approx(4 / 5, abs=0.03)  # health() is the only other leaf
    assert set(values) == {float(f"{hundredths}e-2") for hundredths in range(101)}


@pytest.mark.parametrize(("wanted", "depth", "nodes"), [(ACTION, 1, 9), (ACTION, 9, 1), (KEY, 9, 9)])
def test_growing_fails_where_no_tree_exists(wanted, depth, nodes):
    with pytest.raises(ValueError, match=f"No {wanted.name} fits"):
        Grower(TOY).grow(Random(0), wanted, depth, nodes)
