from typing import Literal

import pytest
from pydantic import Field

from evoarena.common.errors import InputError
from evoarena.common.settings import Settings, check, dotted_keys
from evoarena.common.toml import check_version, merged, parse_toml


class Search(Settings):
    method: Literal["gp", "random"] = "gp"
    population: int = Field(default=10, ge=2)
    rate: float | None = None


class Player(Settings):
    name: str


class Experiment(Settings):
    search: Search = Search()
    players: tuple[Player, ...] = ()


def load(text):
    return check(Experiment, parse_toml(text, "my.toml"), "my.toml", text)


def test_letter_case_is_free_in_keys_and_choices_but_kept_in_text():
    experiment = load('[Search]\nMETHOD = "Random"\n[[Players]]\nName = "Ada"')
    assert (experiment.search.method, experiment.players[0].name) == ("random", "Ada")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[search]\n\npopulaton = 5", "line 3: unknown key 'search.populaton'. Did you mean 'population'?"),
        ("population = 5", "line 1: unknown key 'population'. Did you mean 'search.population'?"),
        ('[[players]]\nnmae = "Ada"', "line 2: unknown key 'players.0.nmae'. Did you mean 'name'?"),
        ('search.method = "randon"', "line 1: search.method cannot be 'randon'. Did you mean 'random'?"),
        (
            "[search]\npopulation = 1",
            "line 2: search.population is 1, but should be greater than or equal to 2",
        ),
        ("[search]\nrate = nan", "should be a finite number"),
        ("search = 3", "should be a table"),
        ("[[players]]", "'players.0.name' is missing"),
        ("a = 1\nA = 2", "set twice"),
        ("rate = 0,5", "decimal point"),
        ("name = \u201cAda\u201d", "straight quotes"),
        ('map = "C:\\maps\\duel"', "single quotes"),
        ("name = Ada", 'text in "quotes"'),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_gets_its_place_and_remedy(text, message):
    with pytest.raises(InputError, match=r"^my\.toml") as caught:
        load(text)
    assert message in str(caught.value)


def test_merging_goes_table_by_table_and_leaves_the_base_alone():
    base = {"a": {"b": 1, "c": 2}, "d": [1]}
    assert merged(base, {"a": {"c": 3}, "d": [2]}) == {"a": {"b": 1, "c": 3}, "d": [2]}
    assert base == {"a": {"b": 1, "c": 2}, "d": [1]}


def test_only_a_later_version_is_refused():
    check_version({}, 1, "my.toml")
    check_version({"version": 1}, 1, "my.toml")
    for later in (2, "2"):
        with pytest.raises(InputError, match="Upgrade"):
            check_version({"version": later}, 1, "my.toml")


def test_a_fixed_number_may_stand_in_quotes():
    class File(Settings):
        version: Literal[1]

    assert check(File, {"version": "1"}, "my.toml").version == 1


def test_dotted_keys_reach_into_tables():
    assert dotted_keys(Experiment) == ["search.method", "search.population", "search.rate", "players"]
