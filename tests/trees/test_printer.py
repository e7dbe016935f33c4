from random import Random

import pytest
from trees.toy_language import TOY

from evoarena.trees import Grower, Node, literal, parse, to_line, to_text


def test_a_wide_call_gets_a_line_for_each_argument():
    line = "best(eat(nearestFood(), 1 - health()), attack(nearestEnemy(), 0.65 * health()))"
    tree = parse(line, TOY, "test")
    assert to_text(tree, TOY) == to_line(tree, TOY) == line
    assert to_text(tree, TOY, width=50).split("\n") == [
        "best(",
        "    eat(nearestFood(), 1 - health()),",
        "    attack(nearestEnemy(), 0.65 * health()))",
    ]


def test_a_wide_sum_breaks_before_its_operators():
    tree = parse("stay(distanceTo(base(MINE)) * (health() + 0.25) + 1)", TOY, "test")
    assert to_text(tree, TOY, width=30).split("\n") == [
        "stay(",
        "    distanceTo(base(MINE))",
        "    * (health() + 0.25)",
        "    + 1)",
    ]


@pytest.mark.parametrize("text", ["2 + 3 + 4", "2 + (3 + 4)", "2 * (3 * 4)", "1 - (1 - 2)", "1 - 2 * -3"])
def test_brackets_stand_where_the_shape_needs_them(text):
    assert to_line(parse(f"stay({text})", TOY, "test"), TOY) == f"stay({text})"


@pytest.mark.parametrize("value", [0.1 + 0.2, -0.0, 5e-324, -1e9, 1e-7, 100.0, 1 / 3])
def test_a_number_is_read_back_bit_for_bit(value):
    text = to_line(Node("stay", (literal(value),)), TOY)
    assert parse(text, TOY, "test").children[0].value.hex() == value.hex()


def test_any_tree_is_read_back_at_any_width():
    rng, grower = Random(2), Grower(TOY)
    for _ in range(500):
        tree = grower.grow(rng, TOY.root, rng.randint(2, 12))
        assert parse(to_line(tree, TOY), TOY, "test") == tree
        assert parse(to_text(tree, TOY, rng.randint(0, 100)), TOY, "test") == tree
