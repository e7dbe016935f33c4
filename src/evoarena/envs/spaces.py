"""The spaces of observations, states and actions, which are the same for every map, rule set and mode."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
from gymnasium.spaces import Box, MultiDiscrete, Space
from numpy.typing import NDArray

from evoarena.sim.match.batch.action import OPTIONS
from evoarena.sim.match.batch.layout import names_in
from evoarena.sim.match.batch.observation import Observation
from evoarena.sim.match.batch.true_state import TrueState

Observed = NDArray[np.float32]
Action = NDArray[np.int64]

OBSERVATION: Mapping[str, int] = MappingProxyType({name: at for at, name in enumerate(names_in(Observation))})
STATE: Mapping[str, int] = MappingProxyType({name: at for at, name in enumerate(names_in(TrueState))})


def observation_space() -> Space[Observed]:
    return Box(-1.0, 1.0, (len(OBSERVATION),), np.float32)


def state_space() -> Space[Observed]:
    return Box(-1.0, 1.0, (len(STATE),), np.float32)


def action_space() -> Space[Action]:
    return MultiDiscrete(list(OPTIONS))
