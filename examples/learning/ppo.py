"""PPO learns to duel with `hunter` in the batched environment.

pip install ".[envs]" stable-baselines3
python examples/learning/ppo.py [STEPS] [SEED]
"""

import sys
import time

import torch
from gymnasium.vector import AutoresetMode
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

from evoarena.envs import ArenaVectorEnv, compare

REWARD = "lead + (damage_dealt - damage_taken / 2) / 100"


class ForBaselines(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, which differs from Gymnasium's in its details."""

    def __init__(self, envs):
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        return self.envs.reset(seed=self._seeds)[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, info = self.envs.step(self.actions)
        done, infos = terminated | truncated, [{} for _ in rewards]
        for row in done.nonzero()[0]:
            infos[row] = {
                "terminal_observation": info["final_obs"][row],
                "TimeLimit.truncated": truncated[row],
            }
        return observations, rewards, done, infos

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.envs, attr_name)] * self.num_envs

    def _unsupported(self, *arguments, **keywords):
        raise NotImplementedError

    set_attr = env_method = env_is_wrapped = _unsupported

    def close(self):
        self.envs.close()


def report(when, model):
    """`compare` plays seeds that no environment does."""
    result = compare(lambda rows: model.predict(rows)[0], "hunter", batched=True)
    print(f"{when}: a score of {result.score:.3f} (95%: {result.low:.3f} to {result.high:.3f})", flush=True)


def main(steps=4_000_000, seed=1):
    torch.set_num_threads(1)
    envs = ArenaVectorEnv(128, [None, "hunter"], reward=REWARD, autoreset_mode=AutoresetMode.SAME_STEP)
    model = PPO(
        "MlpPolicy",
        ForBaselines(envs),
        n_steps=64,
        batch_size=1024,
        n_epochs=4,
        learning_rate=1e-3,
        seed=seed,
    )
    report("Untrained", model)
    start = time.process_time()
    model.learn(steps)
    report(f"After {model.num_timesteps:,} steps in {time.process_time() - start:.0f} CPU-seconds", model)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
