"""The PettingZoo environment."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Unpack

from gymnasium.spaces import Space
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from evoarena.common.errors import InputError
from evoarena.envs import spaces
from evoarena.envs.episodes import Episodes, checked_seed
from evoarena.envs.game import DUEL, EnvSettings, Games, Players
from evoarena.envs.restoring import EnvSnapshot, Restorable
from evoarena.envs.spaces import Action, Observed
from evoarena.sim.match.batch.checking import checked_action

Infos = dict[str, dict[str, Any]]

_PROBE = {"options": 1}  # what PettingZoo's conformance tests pass to see that `reset` takes options


class ArenaParallelEnv(ParallelEnv, Restorable):  # type: ignore[misc]
    """A match with an agent `player_N` for each seat N that is None in `players`."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "evoarena_v0",
        "render_modes": [],
        "is_parallelizable": True,
    }
    render_mode = None
    _CHANGING = "_chance", "agents"

    def __init__(self, players: Players = DUEL, **settings: Unpack[EnvSettings]) -> None:
        self._keep_arguments(players=players, **settings)
        self._episodes, (self._chance, _) = Episodes(Games(players, settings), 1), seeding.np_random()
        self.possible_agents = [f"player_{seat}" for seat in self._episodes.seats]
        self.agents: list[str] = []
        self.observation_spaces = {agent: spaces.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.action_space() for agent in self.possible_agents}
        self.state_space = spaces.state_space()

    def observation_space(self, agent: str) -> Space[Observed]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Action]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observed], Infos]:
        """Begin a match. `options` take the place of the environment's arguments until the next reset."""
        if seed is not None:
            self._chance, _ = seeding.np_random(checked_seed(seed))
        self._episodes.follow(None if options == _PROBE else options)
        self._episodes.schedule(0, self._chance)
        self.agents = list(self.possible_agents)
        return self._by_agent(self._episodes.start()), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Action]
    ) -> tuple[dict[str, Observed], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play one step. Every agent acts until the match ends, since the dead come back."""
        self._episodes.check_in_play()
        seen, rewards, terminated, truncated, infos = self._episodes.step(self._in_order(actions))
        self.agents = [] if infos else self.agents
        return (
            self._by_agent(seen),
            self._by_agent(rewards.tolist()),
            self._by_agent(terminated.tolist()),
            self._by_agent(truncated.tolist()),
            {agent: infos.get(row, {}) for row, agent in enumerate(self.possible_agents)},
        )

    def state(self) -> Observed:
        """The match as it truly is, for a centralised critic."""
        state: Observed = self._episodes.states()[0]
        return state

    def restore(self, snapshot: EnvSnapshot) -> dict[str, Observed]:
        """Go back to a snapshot, and give its observations."""
        return self._by_agent(self._go_back(snapshot))

    def write_replay(self, file: str | Path) -> Path:
        """Write the episode so far as a page, and give its path."""
        return self._episodes.write_replay(file)

    def _by_agent(self, rows: Any) -> dict[str, Any]:
        return dict(zip(self.possible_agents, rows, strict=True))

    def _in_order(self, actions: Mapping[str, Action]) -> list[Action]:
        if not isinstance(actions, Mapping) or actions.keys() != set(self.possible_agents):
            given = f"the keys {list(actions)}" if isinstance(actions, Mapping) else f"{actions!r:.80}"
            raise InputError(f"Give a dict with an action for each of {self.possible_agents}, not {given}.")
        return [checked_action(actions[agent], f" of {agent}") for agent in self.possible_agents]
