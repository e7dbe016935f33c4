import math

import numpy as np
import pytest

from evoarena.common.errors import InputError
from evoarena.search.loop import Formula

STATISTICS = {"frags": np.array([[4, 9]]), "deaths": np.array([[2, 0]], dtype=np.uint8)}


def value_of(text):
    return Formula(text, STATISTICS, "my.toml: fitness")(STATISTICS)


def refusal(text):
    with pytest.raises(InputError) as caught:
        value_of(text)
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50*frags - (5*deaths + frags/10)", [189.6, 449.1]),
        ("-deaths ** 2 + +1", [-3, 1]),
        ("2 ** -deaths", [0.25, 1]),
        ("\n  FRAGS /\n\tMax(deaths, 1)\n", [2, 9]),
        ("min(frags, 7, 5 + deaths)", [4, 5]),
        ("sqrt(frags) + abs(deaths - 1)", [3, 4]),
        ("log(exp(deaths)) + 4 * atan(1) / pi + tanh(0)", [3, 1]),
        ("log(frags)", [math.log(4), math.log(9)]),
        ("(frags > 1) + (frags >= 9) - (deaths == 0) + (deaths != 0)", [2, 1]),
        ("0 < deaths <= 2", [1, 0]),
        ("frags / deaths if deaths else -1", [2, -1]),
        ("3", [3, 3]),
    ],
)
def test_a_formula_is_worked_out_for_each_trial(text, expected):
    assert value_of(text).tolist() == [pytest.approx(expected)]


def test_an_unknown_name_gets_its_column_and_the_nearest():
    assert refusal("frags - deths").split("\n") == [
        "my.toml: fitness, column 9: unknown statistic 'deths'. Did you mean 'deaths'?",
        "    frags - deths",
        "            ^",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "is empty"),
        ("sqr(frags)", "column 1: unknown function 'sqr'. Did you mean 'sqrt'?"),
        ("max(frags)", "two arguments or more"),
        ("log(frags, 2)", "one argument, not 2"),
        ("frags ^ 2", "column 7: '^' has no meaning"),
        ("frags # kills\n - deaths", "'#' has no meaning"),
        ("0,5 * frags", "Write decimals as 0.5"),
        ("5 deaths", "cannot be read"),
        ("(frags", "cannot be read"),
        ("frags +", "cannot be read"),
        ("1or frags", "cannot be part"),
        ("frags.real", "cannot be part"),
        ("frags // 2", "cannot be part"),
        ("max(frags, 1, key=deaths)", "cannot be part"),
        ("1j", "cannot be part"),
        ("1e999", "too large"),
        ("9" * 900, "too large"),
        ("-" * 999 + "1", "nested more than 100"),
        ("(" * 400 + "1" + ")" * 400, "column"),
        ("frags + " * 1000, "over 1000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_formula_is_refused(text, message):
    assert message in refusal(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frags / deaths", "'frags / deaths' gives inf for frags = 9, deaths = 0."),
        ("sqrt(-deaths)", "gives nan for deaths = 2."),
        ("9 ** 9 ** 9", "gives inf."),
    ],
)
def test_a_result_that_is_no_number_names_the_values_and_the_remedy(text, message):
    assert message in refusal(text)
    assert "max(deaths, 1)" in refusal(text)
