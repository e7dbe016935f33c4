"""Ratings, from made-up results."""

import itertools
import math

import numpy as np
import pytest

from evoarena.contests.ranking import _ratings


def test_ratings_follow_the_scores_in_whatever_order_the_matches_came():
    rng, pairs = np.random.default_rng(1), list(itertools.combinations(range(5), 2))
    for _ in range(50):
        played = rng.choice([0, 0.5, 1], (len(pairs), 40))
        scores = np.zeros(5)
        np.add.at(scores, np.array(pairs), np.column_stack([played.sum(axis=1), (1 - played).sum(axis=1)]))
        ratings = np.array(_ratings(5, pairs, played.tolist()))[:, 0]
        assert (np.sign(ratings - ratings[:, None]) == np.sign(scores - scores[:, None])).all()
        assert np.array(_ratings(5, pairs, np.sort(played).tolist()))[:, 0] == pytest.approx(ratings)


def test_a_lead_of_six_points_is_odds_of_e_to_one():
    (first, sigma), (second, _) = _ratings(2, [(0, 1)], [[1] * 1500 + [0] * 500])
    assert (first + second, first - second) == pytest.approx((50, 6 * math.log(3)), abs=0.01)
    assert sigma == pytest.approx(6 / math.sqrt(1000 * 0.75 * 0.25) / 2, rel=0.01)


def test_bots_that_never_lose_or_never_win_have_finite_ratings_in_order():
    pairs = list(itertools.combinations(range(64), 2))
    ratings = [rating for rating, _ in _ratings(64, pairs, [[1] * 400] * len(pairs))]
    assert np.isfinite(ratings).all()
    assert ratings == sorted(set(ratings), reverse=True)
