"""What the libraries pass to an environment: options, a mode of rendering, and an id in a new process."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest

from evoarena import InputError
from evoarena.envs import ArenaEnv, ArenaParallelEnv, ArenaVectorEnv

KINDS = {"single": ArenaEnv, "parallel": ArenaParallelEnv, "vector": lambda **k: ArenaVectorEnv(2, **k)}
WANDER = np.array([19, 0, 1, 1, 0, 0])

# It makes its environments as Stable-Baselines3 does, and never imports evoarena itself.
IN_SUBPROCESS = """
import multiprocessing, sys, gymnasium
def stepped(name):
    try:
        env = gymnasium.make(name, render_mode="rgb_array")
    except TypeError:
        env = gymnasium.make(name)
    env.reset(seed=1)
    return env.step(env.action_space.sample())[0] in env.observation_space
if __name__ == "__main__":
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(pool.apply(stepped, ["evoarena.envs:evoarena/Arena-v0"]))
"""


@pytest.fixture(params=KINDS)
def make(request):
    return KINDS[request.param]


def episode(env, **options):
    """The observation and the reward of each step."""
    actions = {ArenaEnv: WANDER, ArenaParallelEnv: {"player_0": WANDER}, ArenaVectorEnv: [WANDER] * 2}
    env.reset(seed=3, options=options)
    steps, is_over = [], False
    while not is_over:
        seen, reward, _, truncated, _ = (
            one["player_0"] if isinstance(env, ArenaParallelEnv) else one
            for one in env.step(actions[type(env)])
        )
        steps.append((seen.tolist(), np.asarray(reward).tolist()))
        is_over = np.any(truncated)
    return steps


def test_options_play_as_the_same_arguments_would_until_the_next_reset(make):
    options = {"map": "training", "seconds": 3, "players": [None, "native"], "reward": "seconds"}
    env = make(seconds=2)
    usual, varied = episode(env), episode(env, **options)
    assert (len(usual), len(varied)) == (20, 30)
    assert varied == episode(make(**options))
    assert episode(env) == usual


def test_an_option_that_the_caller_changes_in_place_is_followed():
    env, skill = ArenaEnv(seconds=3), {"turn_rate": 540}
    fast = episode(env, skill=skill)
    skill["turn_rate"] = 30
    assert episode(env, skill=skill) == episode(ArenaEnv(seconds=3, skill=skill)) != fast


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"second": 3}, "no option 'second'. Did you mean 'seconds'"),
        ({"seconds": 0}, "length of a match"),
        ({"players": ["hunter", None]}, "Keep each None in its place"),
        (["seconds"], "Give a dict"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused(make, options, message):
    with pytest.raises(InputError, match=message):
        make().reset(options=options)


def test_the_only_mode_of_rendering_is_none(make):
    assert make(render_mode=None).render_mode is None
    with pytest.raises(TypeError, match="draws nothing"):
        make(render_mode="human")


def test_the_documented_id_makes_a_batch():
    assert isinstance(
        gymnasium.make_vec("evoarena.envs:evoarena/Arena-v0", 2, render_mode=None), ArenaVectorEnv
    )


@pytest.mark.slow
@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_the_documented_id_works_in_a_new_process(tmp_path, method):
    (script := tmp_path / "train.py").write_text(IN_SUBPROCESS)
    done = subprocess.run([sys.executable, script, method], capture_output=True, text=True)
    assert done.stdout == "True\n", done.stderr
