import contextlib
from random import Random

import pytest
from trees.toy_language import TOY, is_well_typed

from evoarena.common.errors import InputError
from evoarena.trees import MAX_DEPTH, Grower, Node, TreeLanguage, literal, parse, to_text

HEALTH = Node("health")


def read(text):
    return parse(text, TOY, "my.bot")


def refusal(text):
    with pytest.raises(InputError) as caught:
        parse(text, TOY, "my.bot")
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 + 3 * 4", Node("+", (literal(2), Node("*", (literal(3), literal(4)))))),
        ("(2 + 3) * 4", Node("*", (Node("+", (literal(2), literal(3))), literal(4)))),
        ("2 + 3 + 4", Node("+", (Node("+", (literal(2), literal(3))), literal(4)))),
        ("1 - health() * 2", Node("1 -", (Node("*", (HEALTH, literal(2))),))),
        ("1 - health() + 2", Node("+", (Node("1 -", (HEALTH,)), literal(2)))),
        ("1.0-.5", Node("1 -", (literal(0.5),))),
        ("1 - -2e-3", Node("1 -", (literal(-0.002),))),
        ("-1e9", literal(-1_000_000_000)),
    ],
)
def test_arithmetic_has_the_usual_precedence(text, expected):
    assert read(f"stay({text})") == Node("stay", (expected,))


def test_comments_letter_case_aliases_and_a_last_comma_change_nothing():
    text = "# a bot\r\nATTACK( // whom?\n\tEnemy(), HEALTH,\n) # done"
    assert read(text) == Node("attack", (Node("nearestEnemy"), HEALTH))


def test_brackets_tell_a_function_from_a_constant_of_the_same_spelling():
    tree = read("goTo(base(enemy), distanceTo(ENEMY()))")
    assert [child.children[0].name for child in tree.children] == ["ENEMY", "nearestEnemy"]


def test_a_mistyped_name_gets_its_place_a_caret_and_the_nearest_name():
    assert refusal("\n" * 9 + "best(stay(1),\n  eat(nearstFood(), 1))").split("\n") == [
        "my.bot, line 11, column 7: unknown name 'nearstFood'. Did you mean 'nearestFood'?",
        "      eat(nearstFood(), 1))",
        "          ^",
    ]


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("eat(enemy(), 1)", 5, "a Food as argument 1 of eat, but found a Player. For example, nearestFood()"),
        ("attack(base(MINE), 1)", 8, "expected a Player as argument 1 of attack, but found a Place"),
        ("health()", 1, "expected an Action as the whole tree, but found a Number. For example, stay(0.5)"),
        ("stay(2 * enemy())", 10, "expected a Number as each side of '*'"),
        ("eat(nearestFood())", 1, "eat takes 2 arguments, not 1. Write eat(Food, Number)."),
        ("stay(0,5)", 1, "with a point in decimals"),
        ("stay(2 - health())", 8, "the only subtraction is 1 - x"),
        ("stay(1 - 1 - 1)", 12, "the only subtraction is 1 - x"),
        ("stay(-health())", 6, "write -1 * x"),
        ("stay(1 / 2)", 8, "no division"),
        ("stay(1e999)", 6, "within +-1,000,000,000"),
        ("stay(1\n\n", 7, "expected ',' or ')', but found the end of the text"),
        ("stay(1))", 8, "expected the end of the tree, but found ')'"),
        ("stay(1 + )", 10, "expected a name, a number or '('"),
        ("# nothing\n", 1, "there is no tree here"),
    ],
)
def test_a_mistake_is_explained_at_its_column(text, column, message):
    assert refusal(text).startswith(f"my.bot, line 1, column {column}: ")
    assert message in refusal(text)


def test_an_operator_that_the_language_lacks_is_refused():
    with pytest.raises(InputError, match="cannot be used"):
        parse("stay(1 + 1)", TreeLanguage(TOY.root, {"stay": TOY.primitives["stay"]}), "my.bot")


def test_the_largest_tree_has_255_nodes():
    def doubled(leaf, times):
        return leaf if times == 0 else "best({0}, {0})".format(doubled(leaf, times - 1))

    largest = doubled("stay(1 - 1)", 6)
    assert read(largest).size == 64 * 3 + 63 == 255
    assert "more than 255 nodes" in refusal(largest.replace("1 - 1", "1 + 1", 1))


def test_the_deepest_tree_is_read_and_one_deeper_is_not():
    def nested(depth):
        return "stay(" + "max(1, " * (depth - 2) + "health()" + ")" * (depth - 1)

    assert read(nested(MAX_DEPTH)).depth == MAX_DEPTH
    assert "nested more than" in refusal(nested(MAX_DEPTH + 1))


@pytest.mark.parametrize("piece", ["(", "stay(", "1 + ", "1 * ", "1 - (", "1, ", "-", "9", "x", "#\n", "\0"])
def test_a_huge_text_gets_a_short_refusal(piece):
    assert len(refusal("stay(" + piece * 200_000)) < 600


def test_a_damaged_text_is_refused_or_gives_a_well_typed_tree():
    rng = Random(1)
    for _ in range(1000):
        characters = list(to_text(Grower(TOY).grow(rng, TOY.root, 4), TOY))
        characters[rng.randrange(len(characters))] = rng.choice(["", *"(),+-*/#.1e \n\u00b2\u0663\u00e9"])
        with contextlib.suppress(InputError):
            assert is_well_typed(read("".join(characters)))
