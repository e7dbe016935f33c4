"""The search for rule lists, on made-up scores whose best list is known."""

from random import Random

import numpy as np
import pytest

from evoarena import InputError
from evoarena.search.optimisers import RuleSearch, SearchSettings
from evoarena.trees import NUMBER, Grower, Primitive, TreeLanguage
from evoarena.trees.rule_lists import CONDITION, GRAMMAR, MEASURE, MOVE, RULE_LIST, SETTING, parse

PHRASES = [
    *(Primitive(word, (), MOVE, "", phrase=word) for word in ("walk", "run", "hide", "sleep")),
    Primitive("pace", (NUMBER,), SETTING, "", phrase="pace {0}", values=tuple(range(21))),
    Primitive("raining", (), CONDITION, "", phrase="it rains|it is dry"),
    Primitive("hour", (), MEASURE, "", phrase="the hour", values=tuple(range(24))),
]
LANGUAGE = TreeLanguage(RULE_LIST, GRAMMAR | {one.name: one for one in PHRASES})


def rule_search(seed, outline="if it is dry: sleep; walk; pace 3", start=(), **settings):
    grower, given = (
        Grower(LANGUAGE, [one.name for one in PHRASES]),
        [parse(one, LANGUAGE, "") for one in start],
    )
    settings = SearchSettings(
        **{"population": 60, "selection": "rank", "mutation": 1, "crossover": 0.2} | settings
    )
    return RuleSearch(grower, settings, seed, parse(outline, LANGUAGE, ""), given)


def worth(text):
    """Best is to hide in the rain, never to sleep, to walk, and a pace of 12."""
    rules = text.split("; ")
    pace = next((float(rule[5:]) for rule in rules if rule.startswith("pace")), 3)
    return ("if it rains: hide" in rules) + ("walk" in rules) - ("sleep" in text) - ((pace - 12) / 8) ** 2


def favourite_after(search, generations):
    noise = Random(1)
    for _ in range(generations):
        search.tell(np.array([[[worth(search.encode(one)) + noise.gauss(0, 1)]] for one in search.ask()]))
    return search.encode(search.favourites()[0]).split("; ")


@pytest.mark.parametrize("seed", [1, 2])
def test_through_noise_it_finds_a_new_rule_drops_a_bad_one_and_tunes_a_number(seed):
    best = favourite_after(rule_search(seed, parsimony=0.02), 100)
    assert {"if it rains: hide", "walk"} <= set(best) and "sleep" not in " ".join(best)
    assert next(float(rule[5:]) for rule in best if rule.startswith("pace")) == pytest.approx(12, abs=2)


def test_no_list_is_larger_than_the_limit():
    search = rule_search(1, max_nodes=6)
    assert max(one.size for one in search.ask()) == 6
    with pytest.raises(InputError, match="max_nodes is 1"):
        rule_search(1, max_nodes=1)


def test_a_list_to_start_from_leads_the_first_generation_and_stays_a_favourite():
    search = rule_search(1, start=["if it rains: run; pace 7.5"], mutation=0)
    first, *others = map(search.encode, search.ask())
    assert first == "if it rains: run; pace 7.5" and not any("walk" in one for one in others)
    favourite_after(search, 3)
    assert first in map(search.encode, search.favourites())
    assert any("pace 7.5" in one for one in others)


def test_a_start_without_moves_gets_those_of_the_outline_and_every_favourite_has_one():
    search = rule_search(1, outline="walk", start=["pace 7"], mutation=0)
    search.tell(np.zeros((60, 1, 1)))
    assert search.encode(search.favourites()[0]).startswith("walk")


def test_a_given_list_keeps_rules_that_differ_only_in_their_numbers():
    given = "walk; if the hour is under 5: pace 2; if the hour is under 20: pace 9"
    search = rule_search(1, start=[given], mutation=0)
    favourite_after(search, 2)
    assert sum(search.encode(one).count("the hour") == 2 for one in search.ask()) > 40


def test_a_cut_drops_one_rule_or_one_condition():
    search = rule_search(1)
    cuts = search.cuts(search.decode("if it rains and the hour is over 3: hide; walk"))
    assert set(map(search.encode, cuts)) == {
        "walk",
        "if it rains: hide; walk",
        "if the hour is over 3: hide; walk",
        "if it rains and the hour is over 3: hide",
    }
