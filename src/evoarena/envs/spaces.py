"""The spaces of observations and actions, which are the same for every map, rule set and mode."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
from gymnasium.spaces import Box, MultiDiscrete, Space
from numpy.typing import NDArray

from evoarena.sim.match.batch.action import OPTIONS
from evoarena.sim.match.batch.layout import names_in
from evoarena.sim.match.batch.observation import Observation

Observed = NDArray[np.float32]
Action = NDArray[np.int64]

OBSERVATION: Mapping[str, int] = MappingProxyType({name: at for at, name in enumerate(names_in(Observation))})


def observation_space() -> Space[Observed]:
    return Box(-1.0, 1.0, (len(OBSERVATION),), np.float32)


def action_space() -> Space[Action]:
    return MultiDiscrete(list(OPTIONS))
