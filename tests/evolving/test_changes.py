"""`--set`: a key's type says how its value is read."""

import pytest

from evoarena.common.settings import dotted_keys
from evoarena.evolving.changes import parse_change
from evoarena.evolving.experiment import load_experiment
from evoarena.evolving.kinds import KINDS


@pytest.mark.parametrize(
    ("brain", "assignment", "value"),
    [
        ("tree", "match.own_statistics=[accuracy]", ["accuracy"]),
        ("tree", "more_maps=[2024]", ["2024"]),
        ("tree", "more_maps=[]", []),
        ("tree", "more_maps=[bob's.map, 'a, b.map', \"c]\"]", ["bob's.map", "a, b.map", "c]"]),
        ("tree", "Sweep.Own_Statistics=[[a], [a, b]]", [["a"], ["a", "b"]]),
        ("tree", "sweep.seeds=[3, 8]", [3, 8]),
        ("native", "optimiser=123", "123"),
        ("own-tree", "command=[{python}, judge.py, 5, true]", ["{python}", "judge.py", "5", "true"]),
        ("own-tree", "language=[go(Move, Move) -> Move, 1 -]", ["go(Move, Move) -> Move", "1 -"]),
    ],
)
def test_a_value_is_read_as_its_key_s_type(brain, assignment, value):
    assert parse_change(assignment, KINDS[brain])[1] == value


@pytest.mark.parametrize("kind", KINDS.values())
def test_every_key_that_holds_a_list_takes_one_without_quotes(kind):
    table = load_experiment(kind.preset, {}).settings.model_dump(mode="json")
    for key in dotted_keys(kind):
        section, _, name = key.rpartition(".")
        if isinstance((table[section] if section else table)[name], list):
            assert parse_change(f"{key}=[a, b]", kind)[1] == ["a", "b"], key
