import numpy as np
import pytest
from envs.placing import action
from sandbox import tree_bot

from evoarena import InputError
from evoarena.envs import OBSERVATION, Move, compare

IDLER = tree_bot("stay(1)")
FIGHT = action(Move.WANDER, aim=1, fire=1)


def test_a_fighter_beats_an_idler_and_an_idler_loses_to_hunter():
    won = compare(lambda rows: np.tile(FIGHT, (len(rows), 1)), IDLER, batched=True, matches=20)
    lost = compare(lambda rows: np.zeros((len(rows), 6)), "hunter", batched=True, matches=19)
    assert won.low > 0.5 > lost.high
    assert (won.losses, lost.wins, lost.matches) == (0, 0, 20)


def test_a_policy_for_rows_scores_as_the_same_policy_for_one_observation():
    seen, hunt = OBSERVATION["enemies[0].seen"], action(Move.LEFT, aim=1, fire=1)
    game = {"mode": "team", "team_size": 2, "matches": 8, "seconds": 20}
    singly = compare(lambda one: hunt if one[seen] else FIGHT, "hunter", **game)
    assert singly == compare(
        lambda rows: np.where(rows[:, [seen]], hunt, FIGHT), "hunter", batched=True, **game
    )
    assert singly.wins > 0 < singly.losses


def test_the_policy_plays_each_seed_from_both_sides():
    starts = []

    def policy(rows):
        starts.append(rows[:, [OBSERVATION["x"], OBSERVATION["y"]]])
        return [action()] * len(rows)

    compare(policy, IDLER, map="joust", mode="ctf", matches=6, seconds=1, batched=True)
    red, blue = starts[0], starts[10]
    assert red.shape == (3, 2)
    assert (red * blue).min(axis=1).max() < -0.2


def test_a_policy_that_answers_nonsense_is_refused():
    with pytest.raises(InputError, match="nan for 'move'"):
        compare(lambda _: action(np.nan), "hunter", matches=2)
