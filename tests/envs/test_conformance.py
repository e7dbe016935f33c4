"""The libraries' own tests."""

import warnings

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from evoarena.envs import ArenaParallelEnv, ArenaVectorEnv

# Where pygame is installed, this imports a game of PettingZoo's own in a way that it has deprecated.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

GAMES = {
    "duel": ([None, "hunter"], {}),
    "self-play": ([None, None], {"rules": "ut2004", "score_limit": 1}),
    "team": ([None, "native", None, "hunter"], {"mode": "team", "rules": "modern"}),
    "ctf": (["flag-runner", None, "native", "native"], {"map": "joust", "mode": "ctf"}),
}


@pytest.mark.parametrize(("players", "settings"), GAMES.values(), ids=GAMES)
def test_pettingzoo_accepts_the_parallel_environment(players, settings):
    parallel_api_test(ArenaParallelEnv(players, seconds=10, **settings))
    parallel_seed_test(lambda: ArenaParallelEnv(players, seconds=10, **settings))


@pytest.mark.parametrize("game", ["duel", "ctf"])
def test_gymnasium_accepts_the_single_environment(game):
    players, settings = GAMES[game]
    check_env(gymnasium.make("evoarena/Arena-v0", players=players, **settings).unwrapped)


def test_gymnasium_makes_the_batched_environment_and_its_wrappers_count_episodes():
    envs = gymnasium.make_vec("evoarena/Arena-v0", 3, seconds=2, reward="seconds")
    assert isinstance(envs, ArenaVectorEnv)
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=1)
    for _ in range(50):
        assert envs.step(envs.action_space.sample())[0] in envs.observation_space
    assert list(envs.length_queue) == [20] * 6
    assert list(envs.return_queue) == pytest.approx([2] * 6)
