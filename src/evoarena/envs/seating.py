"""Arenas in which frozen policies take some of the seats that have no bot."""

from typing import Any

import numpy as np

from evoarena.envs.game import Game
from evoarena.sim.match.batch.action import OPTIONS
from evoarena.sim.match.batch.arenas import Arenas
from evoarena.sim.match.batch.checking import checked_actions


class Seating:
    """Which rows of the arenas are the learner's, and the actions of the others."""

    def __init__(self, game: Game, count: int) -> None:
        self.arenas = arenas = Arenas(game.spec, count)
        rows = dict(zip(arenas.seats, np.arange(arenas.rows).reshape(count, -1).T, strict=True))
        self._frozen = [(seat, rows.pop(seat), policy) for seat, policy in game.frozen.items()]
        self.rows = np.sort(np.concatenate(list(rows.values())))
        self.own = self.rows if game.frozen else slice(None)  # which is quicker, since it copies nothing

    def with_frozen(self, actions: Any) -> Any:
        """The actions of all rows, given the learner's."""
        if not self._frozen:
            return actions
        every, seen = np.zeros((self.arenas.rows, len(OPTIONS))), self.arenas.observations
        every[self.rows] = checked_actions(actions, len(self.rows))
        for seat, rows, policy in self._frozen:
            every[rows] = checked_actions(policy(seen[rows]), len(rows), f" of the frozen player {seat}")
        return every
