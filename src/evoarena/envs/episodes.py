"""What the three environments share: seeds, rewards, and the ends of episodes."""

from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from evoarena.contests.arguments import check_whole
from evoarena.envs.game import Game, Games
from evoarena.envs.spaces import Observed
from evoarena.search.loop import Purpose, seeds_for
from evoarena.search.loop.seeds import MAX_SEED
from evoarena.sim.match.batch.arenas import Arenas
from evoarena.sim.match.batch.stepping import Status


class Stepped(NamedTuple):
    """The outcome of a step, with a row for each of the policy's seats in each arena."""

    observations: Observed
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    infos: dict[int, dict[str, Any]]  # of the rows whose match has ended


class Episodes:
    def __init__(self, games: Games, count: int) -> None:
        self._games, self._count = games, count
        self._set_up(games.own)

    def follow(self, options: Any) -> None:
        """Play the game that the options of a `reset` ask for. Every arena must then be scheduled."""
        if (game := self._games.with_options(options)) is not self._game:
            self._set_up(game)

    def _set_up(self, game: Game) -> None:
        self._game, self._arenas, self._reward = game, Arenas(game.spec, self._count), game.reward
        self._counts = {name: self._arenas.counts[name] for name in game.reward.uses or ["seconds"]}
        self._earned = np.zeros(self._arenas.rows)  # the sum of the rewards so far
        self.seats = self._arenas.seats
        self.idle = set(range(self._count))  # the arenas with no match in play or scheduled

    def schedule(self, arena: int, chance: np.random.Generator) -> None:
        """Set an arena's next match. Its seed is one for training, so `compare` never plays it."""
        (seed,) = seeds_for(int(chance.integers(MAX_SEED)), Purpose.TRAINING, 0, 1)
        self._arenas.schedule(arena, seed)
        self._earned[arena * len(self.seats) : (arena + 1) * len(self.seats)] = 0.0
        self.idle.discard(arena)

    def start(self) -> Observed:
        """Begin the scheduled matches."""
        return self._arenas.start()

    def check_in_play(self) -> None:
        if self.idle:
            raise ResetNeeded("The match has not begun, or is over. Call reset() before step().")

    def step(self, actions: Any) -> Stepped:
        """Step all arenas. One with a scheduled match begins that instead, with a reward of 0."""
        beginning = self._rows(Status.DUE)
        observations = self._arenas.step(actions)
        terminated, truncated = self._rows(Status.DECIDED), self._rows(Status.OUT_OF_TIME)
        over = (terminated | truncated).nonzero()[0].tolist()
        self.idle.update(row // len(self.seats) for row in over)
        earned = self._reward(self._counts)
        earned[beginning] = 0.0
        rewards, self._earned = earned - self._earned, earned
        infos = {row: {"statistics": self._arenas.statistics(row)} for row in over}
        return Stepped(observations, rewards, terminated, truncated, infos)

    def _rows(self, status: Status) -> NDArray[np.bool_]:
        rows: NDArray[np.bool_] = (self._arenas.statuses == int(status)).repeat(len(self.seats))
        return rows


def checked_seed(seed: Any) -> int | None:
    if seed is not None:
        check_whole("the seed", seed, 0, MAX_SEED)
    return None if seed is None else int(seed)
