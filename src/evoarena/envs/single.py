"""The Gymnasium environment."""

from pathlib import Path
from typing import Any, Unpack

import gymnasium

from evoarena.common.errors import InputError
from evoarena.envs import spaces
from evoarena.envs.episodes import Episodes, checked_seed
from evoarena.envs.game import DUEL, EnvSettings, Games, Players
from evoarena.envs.restoring import EnvSnapshot, Restorable
from evoarena.envs.spaces import Action, Observed
from evoarena.sim.match.batch.checking import checked_action


class ArenaEnv(gymnasium.Env[Observed, Action], Restorable):
    """A match in which the policy has the one seat that is None in `players`."""

    _CHANGING = "_np_random", "_np_random_seed"

    def __init__(self, players: Players = DUEL, **settings: Unpack[EnvSettings]) -> None:
        self._keep_arguments(players=players, **settings)
        self._episodes = Episodes(Games(players, settings), 1)
        if (seats := len(self._episodes.seats)) != 1:
            raise InputError(
                f"An ArenaEnv has one seat for the policy, not {seats}. "
                "For more, use an ArenaParallelEnv or an ArenaVectorEnv."
            )
        self.observation_space, self.action_space = spaces.observation_space(), spaces.action_space()
        self.state_space = spaces.state_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observed, dict[str, Any]]:
        """Begin a match. `options` take the place of the environment's arguments until the next reset."""
        super().reset(seed=checked_seed(seed))
        self._episodes.follow(options)
        self._episodes.schedule(0, self.np_random)
        return self._episodes.start()[0], {}

    def step(self, action: Action) -> tuple[Observed, float, bool, bool, dict[str, Any]]:
        self._episodes.check_in_play()
        seen, rewards, terminated, truncated, infos = self._episodes.step(checked_action(action)[None])
        return seen[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), infos.get(0, {})

    def state(self) -> Observed:
        """The match as it truly is, for a critic."""
        state: Observed = self._episodes.states()[0]
        return state

    def restore(self, snapshot: EnvSnapshot) -> Observed:
        """Go back to a snapshot, and give its observation."""
        seen: Observed = self._go_back(snapshot)[0]
        return seen

    def write_replay(self, file: str | Path) -> Path:
        """Write the episode so far as a page, and give its path."""
        return self._episodes.write_replay(file)
