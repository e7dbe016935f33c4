import numpy as np
import pytest

from evoarena.common.statistics import Estimate
from evoarena.playtesting.estimates import change, estimate, verdict_on


def turns(matches, variants=16):
    return np.arange(matches) // 2 % variants


def clustered(rng, share, pairs):
    """Both matches of a pair have the same luck, and matches differ in their number of events."""
    bottoms = rng.integers(1, 12, 2 * pairs)
    luck = np.repeat(rng.beta(4 * share, 4 * (1 - share), pairs), 2)
    return rng.binomial(bottoms, luck), bottoms


@pytest.mark.parametrize("share", [0.1, 0.5, 0.8])
def test_an_interval_holds_the_truth_19_times_in_20(share):
    rng = np.random.default_rng(1)
    sizes = [estimate(clustered(rng, share, 64), turns(128)) for _ in range(1000)]
    assert 0.93 <= np.mean([one.low <= share <= one.high for one in sizes]) <= 0.98


@pytest.mark.slow
@pytest.mark.parametrize("count", [4, 16, 64])
@pytest.mark.parametrize("spread", [0.02, 0.1])
def test_an_interval_includes_what_the_variants_of_a_graph_differ_by(count, spread):
    rng, variants = np.random.default_rng(4), turns(1024, count)
    wins = (rng.random(1024) < rng.normal(0.5, spread, count)[variants] for _ in range(1000))
    sizes = [estimate((one, np.ones(1024)), variants) for one in wins]
    assert 0.93 <= np.mean([one.low <= 0.5 <= one.high for one in sizes]) <= 0.98


def test_the_intervals_of_many_tests_hold_together():
    rng = np.random.default_rng(2)
    families = [
        [estimate(clustered(rng, 0.5, 64), turns(128), tests=12) for _ in range(12)] for _ in range(200)
    ]
    assert np.mean([all(one.low <= 0.5 <= one.high for one in family) for family in families]) >= 0.92


def test_a_few_wins_or_none_prove_nothing():
    assert verdict_on(estimate((np.ones(4), np.ones(4)), turns(4)), 0, 0.55) == "undecided"
    assert verdict_on(estimate((np.zeros(64), np.zeros(64)), turns(64)), 0, 0.55) == "undecided"
    assert verdict_on(estimate((np.ones(64), np.ones(64)), turns(64)), 0, 0.55) == "failed"


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(0.46, 0.54, "passed"), (0.56, 0.7, "failed"), (0.3, 0.44, "failed"), (0.53, 0.7, "undecided")],
)
def test_a_verdict_needs_the_whole_interval(low, high, verdict):
    assert verdict_on(Estimate((low + high) / 2, low, high), 0.45, 0.55) == verdict


def test_shared_luck_cancels_in_a_change():
    rng = np.random.default_rng(3)
    luck, ones = rng.normal(20, 5, 100), np.ones(100)
    before, same, more = ((luck + gain + rng.normal(0, 0.1, 100), ones) for gain in (0, 0, 0.3))
    assert change("a", before, more, turns(100), 10).is_clear
    assert not change("a", before, same, turns(100), 10).is_clear
