"""What the three environments share: seeds, rewards, the ends of episodes, and going back to a moment."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.contests.arguments import check_whole
from evoarena.envs.game import Game, Games, copied
from evoarena.envs.seating import Seating
from evoarena.envs.spaces import Observed
from evoarena.pages.replay_file import check_replay_length, page_path, write_recording
from evoarena.search.loop import Purpose, seeds_for
from evoarena.search.loop.seeds import MAX_SEED
from evoarena.sim.bots.mind import DECISION_MS
from evoarena.sim.match.batch.action import OPTIONS
from evoarena.sim.match.batch.arenas import Saved
from evoarena.sim.match.batch.replaying import replayed
from evoarena.sim.match.batch.stepping import Status


class Stepped(NamedTuple):
    """The outcome of a step, with a row for each of the policy's seats in each arena."""

    observations: Observed
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    infos: dict[int, dict[str, Any]]  # of the rows whose match has ended


@dataclass(frozen=True)
class SavedEpisodes:
    options: Any
    key: tuple[str, int, int]  # of the game, with the number of arenas and the reward's width
    arenas: Saved
    standing: NDArray[np.float64]
    idle: frozenset[int]
    actions: bytes


class Episodes:
    def __init__(self, games: Games, count: int) -> None:
        self._games, self._count, self.has_begun = games, count, False
        self._options: Any = None  # of the last reset
        self._set_up(games.own)

    def follow(self, options: Any) -> None:
        """Play the game that the options of a `reset` ask for. Every arena must then be scheduled."""
        if (game := self._games.with_options(options)) is not self._game:
            self._set_up(game)
        self._options, self.has_begun = options and copied(options), True

    def _set_up(self, game: Game) -> None:
        self._game, self._seating, self.seats = game, Seating(game, self._count), game.seats
        self._arenas, self._own = self._seating.arenas, self._seating.own
        self._standing = np.zeros((len(self._seating.rows), game.reward.width))  # after the last step
        self.idle = set(range(self._count))  # the arenas with no match in play or scheduled
        self._actions = bytearray()  # of the match so far, if there is only one arena

    def schedule(self, arena: int, chance: np.random.Generator) -> None:
        """Set an arena's next match. Its seed is one for training, so `compare` never plays it."""
        (seed,) = seeds_for(int(chance.integers(MAX_SEED)), Purpose.TRAINING, 0, 1)
        self._arenas.schedule(arena, seed)
        self._standing[arena * len(self.seats) : (arena + 1) * len(self.seats)] = 0.0
        self.idle.discard(arena)
        self._actions.clear()

    def start(self) -> Observed:
        """Begin the scheduled matches."""
        return self._arenas.start()[self._own]

    def check_in_play(self) -> None:
        if self.idle:
            raise ResetNeeded("The match has not begun, or is over. Call reset() before step().")

    def step(self, actions: Any) -> Stepped:
        """Step all arenas. One with a scheduled match begins that instead, with a reward of 0."""
        beginning, actions = self._rows(Status.DUE), self._seating.with_frozen(actions)
        observations = self._arenas.step(actions)[self._own]
        if self._count == 1:
            self._actions += np.asarray(actions, np.uint8).tobytes()
        terminated, truncated = self._rows(Status.DECIDED), self._rows(Status.OUT_OF_TIME)
        over = (terminated | truncated).nonzero()[0].tolist()
        self.idle.update(row // len(self.seats) for row in over)
        standing = self._game.reward.standing(self._arenas.totals[self._own])
        standing[beginning] = 0.0
        gains, self._standing = standing - self._standing, standing
        rewards = self._game.reward.of(gains, observations)
        rewards[beginning] = 0.0
        infos = {row: {"statistics": self._arenas.statistics(self._seating.rows[row])} for row in over}
        return Stepped(observations, rewards, terminated, truncated, infos)

    def states(self) -> Observed:
        """A row for each arena."""
        self._check_begun("state()")
        return self._arenas.states()

    def save(self) -> SavedEpisodes:
        self._check_begun("snapshot()")
        kept = self._arenas.save(), self._standing.copy(), frozenset(self.idle), bytes(self._actions)
        return SavedEpisodes(self._options, self._key_of(self._game), *kept)

    def load(self, saved: SavedEpisodes) -> Observed:
        if saved.key != self._key_of(self._games.with_options(saved.options)):
            raise InputError(
                "The snapshot is of another match, or of another version of evoarena. "
                "Restore it in an environment with the same players and settings."
            )
        self.follow(saved.options)
        self._arenas.load(saved.arenas)
        self._standing, self.idle = saved.standing.copy(), set(saved.idle)
        self._actions = bytearray(saved.actions)
        return self._arenas.observations[self._own]

    def write_replay(self, file: str | Path) -> Path:
        """The only arena's match, as far as it has been played."""
        path, shape = page_path(file), (-1, self._arenas.rows, len(OPTIONS))
        if not self._actions:
            raise ResetNeeded("Nothing has been played since the last reset(). Write the replay before it.")
        actions = np.frombuffer(bytes(self._actions), np.uint8).reshape(shape)
        check_replay_length(len(actions) * DECISION_MS / 1000)
        spec = replace(self._game.spec, seed=self._arenas.matches[0].state.seed)
        write_recording(path, replayed(spec, actions))
        return path

    def _key_of(self, game: Game) -> tuple[str, int, int]:
        return game.key, self._count, game.reward.width

    def _check_begun(self, call: str) -> None:
        if not self.has_begun:
            raise ResetNeeded(f"No match has begun. Call reset() before {call}.")

    def _rows(self, status: Status) -> NDArray[np.bool_]:
        rows: NDArray[np.bool_] = (self._arenas.statuses == int(status)).repeat(len(self.seats))
        return rows


def checked_seed(seed: Any) -> int | None:
    if seed is not None:
        check_whole("the seed", seed, 0, MAX_SEED)
    return None if seed is None else int(seed)
