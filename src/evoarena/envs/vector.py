"""The batched Gymnasium environment."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.contests.arguments import check_whole
from evoarena.envs import spaces
from evoarena.envs.episodes import Episodes, checked_seed
from evoarena.envs.game import DUEL, EnvSettings, Games, Players
from evoarena.envs.restoring import EnvSnapshot, Restorable
from evoarena.envs.spaces import Action, Observed

_MOST_ENVS = 65_536
_MODES = (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)


class ArenaVectorEnv(VectorEnv[Observed, Action, NDArray[Any]], Restorable):
    """Many matches, stepped in one compiled call.

    Each seat that is None in `players` is one of the `num_envs`, and those of one match are neighbours.
    """

    _CHANGING = ("_chances",)

    def __init__(
        self,
        num_envs: int,
        players: Players = DUEL,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **settings: Unpack[EnvSettings],
    ) -> None:
        self._keep_arguments(num_envs=num_envs, players=players, autoreset_mode=autoreset_mode, **settings)
        check_whole("the number of environments", num_envs, 1, _MOST_ENVS)
        if autoreset_mode not in (*_MODES, *(mode.value for mode in _MODES)):
            raise InputError(f"The autoreset mode is {autoreset_mode}. Give {_MODES[0]} or {_MODES[1]}.")
        games, seats = Games(players, settings), players.count(None)
        if num_envs % seats:
            raise InputError(f"The policy has {seats} seats in a match. Make num_envs a multiple of that.")
        self._mode = AutoresetMode(autoreset_mode)
        self._episodes = Episodes(games, num_envs // seats)
        self._chances = [seeding.np_random()[0] for _ in range(num_envs // seats)]
        self.num_envs, self.metadata = int(num_envs), {"autoreset_mode": self._mode, "render_modes": []}
        self.single_observation_space = spaces.observation_space()
        self.single_action_space = spaces.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.single_state_space = spaces.state_space()
        self.state_space = batch_space(self.single_state_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observed, dict[str, Any]]:
        """Match N plays as a single environment does with `seed + N`, or with `seed[N]`.

        `options` take the place of the environment's arguments until the next call of this method.
        """
        if isinstance(options, Mapping) and "reset_mask" in options:
            raise InputError("An ArenaVectorEnv resets all its matches together. Give no reset_mask.")
        seeds = self._seeds(seed)
        self._episodes.follow(options)
        for arena, own_seed in enumerate(seeds):
            if own_seed is not None:
                self._chances[arena], _ = seeding.np_random(own_seed)
            self._episodes.schedule(arena, self._chances[arena])
        return self._episodes.start(), {}

    def step(
        self, actions: Action
    ) -> tuple[Observed, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        self._episodes.check_in_play()
        seen, rewards, terminated, truncated, ends = self._episodes.step(actions)
        infos: dict[str, Any] = {}
        if ends:
            is_at_once = self._mode is AutoresetMode.SAME_STEP
            for row, info in ends.items():
                self._add_info(
                    infos, {"final_obs": seen[row], "final_info": info} if is_at_once else info, row
                )
            for arena in list(self._episodes.idle):
                self._episodes.schedule(arena, self._chances[arena])
            seen = self._episodes.start() if is_at_once else seen
        return seen, rewards, terminated, truncated, infos

    def state(self) -> Observed:
        """For each environment, its match as it truly is."""
        return self._episodes.states().repeat(len(self._episodes.seats), axis=0)

    def restore(self, snapshot: EnvSnapshot) -> Observed:
        """Go back to a snapshot, and give its observations."""
        return self._go_back(snapshot)

    def _seeds(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        count = len(self._chances)
        if isinstance(seed, Sequence):
            if len(seed) != count:
                raise InputError(f"There are {len(seed)} seeds for {count} matches. Give one for each.")
            return [checked_seed(one) for one in seed]
        super().reset(seed=(first := checked_seed(seed)))
        return [None if first is None else first + arena for arena in range(count)]
