import pytest

from evoarena.search.loop import StopSettings
from evoarena.search.loop.stopping import SearchTally
from evoarena.search.store import Summary

BEST_FITNESS = [-3, -3, 5, 4, 5, 8, 7, 7, 7, 9]


@pytest.mark.parametrize(
    ("settings", "generation", "rule"),
    [
        ({}, 10, "generations"),
        ({"target_fitness": 8}, 6, "target_fitness"),
        ({"target_fitness": 0}, 3, "target_fitness"),
        ({"target_fitness": 9}, 10, "target_fitness"),
        ({"stagnation": 1}, 2, "stagnation"),
        ({"stagnation": 2}, 5, "stagnation"),
        ({"stagnation": 3}, 9, "stagnation"),
        ({"stagnation": 4}, 10, "generations"),
        ({"minutes": 1.5}, 4, "minutes"),
    ],
)
def test_a_rule_fires_first_in_the_generation_that_meets_it(settings, generation, rule):
    tally = SearchTally()
    for number, best in enumerate(BEST_FITNESS[:generation], start=1):
        assert tally.fired(StopSettings(**settings), total=10) is None
        tally.add(Summary(number, best, 0, seconds=25, digest=""))
    assert tally.fired(StopSettings(**settings), total=10) == rule
