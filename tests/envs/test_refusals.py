"""Bad input is refused with its remedy, before it can reach compiled code."""

import runpy
import sys

import numpy as np
import pytest
from envs.placing import action
from gymnasium.error import ResetNeeded

import evoarena.envs
from evoarena import InputError
from evoarena.envs import ArenaEnv, ArenaParallelEnv, ArenaVectorEnv

BAD_ACTIONS = [
    (action(move=20), "20 for 'move'. Give a whole number from 0 to 19"),
    (action(aim=-1), "-1 for 'aim'"),
    (action(aim=4), "4 for 'aim'"),
    (action(weapon=2**40), "for 'weapon'"),
    (action(turn=np.nan), "nan for 'turn'"),
    (action(fire=np.inf), "inf for 'fire'"),
    (action(jump=0.5), "0.5 for 'jump'"),
    (action()[:5], "6 whole numbers"),
    (3, "6 whole numbers"),
    (None, "6 whole numbers"),
    (["forward"] * 6, "6 whole numbers"),
    ([0, 0, 0, 0, 0, [0, 1]], "6 whole numbers"),
]


@pytest.fixture
def forms():
    """Each environment, with how it takes one seat's action."""
    return [
        (ArenaEnv(seconds=1), lambda one: one),
        (ArenaParallelEnv(seconds=1), lambda one: {"player_0": one}),
        (ArenaVectorEnv(2, seconds=1), lambda one: [action(), one]),
    ]


def test_a_bad_action_is_refused_and_costs_no_step(forms):
    for env, given in forms:
        env.reset(seed=1)
        for bad, message in BAD_ACTIONS:
            with pytest.raises(InputError, match=message):
                env.step(given(bad))
        ends = ["statistics" in str(env.step(given(action(move=1.0)))[4]) for _ in range(10)]
        assert ends.index(True) == 9


def test_a_step_needs_a_match_in_play(forms):
    for env, given in forms:
        with pytest.raises(ResetNeeded, match=r"Call reset\(\)"):
            env.step(given(action()))
    for env, given in forms[:2]:
        env.reset()
        for _ in range(10):
            env.step(given(action()))
        with pytest.raises(ResetNeeded):
            env.step(given(action()))


def test_a_bad_seed_is_refused(forms):
    for env, _ in forms:
        for seed in (-1, 1.5, 2**70):
            with pytest.raises(InputError, match="The seed is"):
                env.reset(seed=seed)


@pytest.mark.parametrize("actions", [{}, {"player_0": action(), "player_1": action()}, [action()]])
def test_the_agents_must_each_have_one_action(actions):
    env = ArenaParallelEnv()
    env.reset()
    with pytest.raises(InputError, match=r"an action for each of \['player_0'\]"):
        env.step(actions)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"players": "hunter"}, "Give a list of bots"),
        ({"players": ["hunter", "hunter"]}, "None for each seat"),
        ({"players": [None, 5]}, "Give a list of bots"),
        ({"players": [None, None]}, "use an ArenaParallelEnv"),
        ({"players": [None] + ["hunter"] * 16}, "Give 1 to 16"),
        ({"players": [None, "huntr"]}, "Did you mean 'hunter'"),
        ({"players": [None, "hunter", "hunter"], "mode": "team"}, "an even number"),
        ({"mode": "ctf"}, "flag"),
        ({"seconds": float("nan")}, "Give 1 to"),
        ({"seconds": "90"}, "Give a number"),
        ({"score_limit": 0}, "score limit"),
        ({"reward": "frag"}, "Did you mean 'frags'"),
        ({"reward": {"frags": 1}}, "Give a formula"),
        ({"skill": {"aim": 2}}, "aim"),
        ({"skill": 0.5}, "Give a dict"),
        ({"mode": "team", "teams": 2.0}, "a whole number"),
    ],
)
def test_a_bad_setting_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        ArenaEnv(**settings)


def test_an_unknown_setting_is_answered_with_the_nearest():
    with pytest.raises(TypeError, match="Did you mean 'seconds'"):
        ArenaEnv(second=5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"num_envs": 0}, "number of environments"),
        ({"num_envs": 3, "players": [None, None]}, "a multiple"),
        ({"num_envs": 2, "autoreset_mode": "Disabled"}, "autoreset mode"),
    ],
)
def test_a_bad_batch_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        ArenaVectorEnv(**arguments)


def test_a_reward_that_is_no_number_is_refused():
    env = ArenaEnv(reward="frags / deaths")
    env.reset()
    with pytest.raises(InputError, match="reward: 'frags / deaths' gives nan"):
        env.step(action())


@pytest.mark.parametrize("library", ["gymnasium", "pettingzoo"])
def test_a_missing_library_is_named_with_the_extra(library, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ImportError, match=r"evoarena\[envs\].* -m pip install gymnasium pettingzoo"):
        runpy.run_path(evoarena.envs.__file__)
