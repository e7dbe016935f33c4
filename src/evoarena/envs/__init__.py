"""The simulator as environments for reinforcement learning. docs/environments.md is their manual."""

import sys

from evoarena.common.wording import shell_line

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "evoarena.envs needs the libraries of the extra evoarena[envs]. Install them with: "
        + shell_line(sys.executable, "-m", "pip", "install", "gymnasium", "pettingzoo"),
        name=error.name,
    ) from None

from evoarena.envs.comparing import compare
from evoarena.envs.parallel import ArenaParallelEnv
from evoarena.envs.single import ArenaEnv
from evoarena.envs.spaces import OBSERVATION, STATE
from evoarena.envs.vector import ArenaVectorEnv
from evoarena.sim.match.batch.action import Move, Turn

__all__ = [
    "OBSERVATION",
    "STATE",
    "ArenaEnv",
    "ArenaParallelEnv",
    "ArenaVectorEnv",
    "Move",
    "Turn",
    "compare",
]

# As "evoarena.envs:evoarena/Arena-v0" the id makes Gymnasium import this module, as a new process needs.
gymnasium.register(
    "evoarena/Arena-v0", entry_point=f"{__name__}:ArenaEnv", vector_entry_point=f"{__name__}:ArenaVectorEnv"
)
