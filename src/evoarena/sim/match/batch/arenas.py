"""A batch as Python uses it. Nothing unchecked gets from here into compiled code."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.native import native
from evoarena.compiled.records import dtype_of, fill, words_of, zeros
from evoarena.compiled.snapshots import take_snapshot
from evoarena.sim.match.batch.action import Choice
from evoarena.sim.match.batch.checking import checked_actions
from evoarena.sim.match.batch.counting import Totals
from evoarena.sim.match.batch.observation import Observation, Shown
from evoarena.sim.match.batch.stepping import Batch, BatchSlot, Status, step_batch
from evoarena.sim.match.playing import Match, MatchSpec, match_error
from evoarena.sim.match.statistics import statistics_of
from evoarena.sim.navigation.routes import new_routes

COUNTED: tuple[str, ...] = dtype_of(Totals).names or ()


class Arenas:
    """Matches of one spec. Each entrant without a bot has a *row* of actions and observations in each."""

    def __init__(self, spec: MatchSpec, count: int) -> None:
        self.spec, self._run = spec, native(step_batch)
        self.seats = [who for who, entrant in enumerate(spec.entrants) if entrant.bot is None]
        self.rows = count * len(self.seats)
        self.statuses = np.full(count, Status.OUT_OF_TIME, np.int64)
        choices, observations, counts = (zeros(kind, self.rows) for kind in (Choice, Observation, Totals))
        self.counts: Mapping[str, NDArray[np.float64]] = {name: counts[name] for name in COUNTED}
        self._choices = choices.view(np.int64).reshape(self.rows, -1)
        self._observations = observations.view(np.float64).reshape(self.rows, -1)
        self._batch = Batch(slots=zeros(BatchSlot, count), statuses=self.statuses)
        fill(self._batch, seats=self.seats, shown=zeros(Shown, self.rows), ratings=spec.baked_map.ratings)
        fill(self._batch, choices=choices, observations=observations, counts=counts)
        routes = new_routes(spec.baked_map.navigation.graph)
        self.matches = [Match(spec, routes) for _ in range(count)]
        for number, match in enumerate(self.matches):
            slot = self._batch.slots[number]
            slot.match = match.state
            take_snapshot(slot.state, words_of(match.state))
            take_snapshot(slot.seats, words_of(match.state.seats))

    def schedule(self, arena: int, seed: int) -> None:
        """Have the next `start` or `step` begin a new match there."""
        self._batch.slots[arena].seed = seed
        self.statuses[arena] = Status.DUE

    def start(self) -> NDArray[np.float32]:
        """Begin the scheduled matches, and give every row's observation."""
        self._observations[np.repeat(self.statuses == Status.DUE, len(self.seats))] = 0.0
        return self._call(False)

    def step(self, actions: Any) -> NDArray[np.float32]:
        """Begin the scheduled matches, play a decision of the others, and give every row's observation."""
        self._choices[:] = checked_actions(actions, self.rows)
        self._observations.fill(0.0)
        return self._call(True)

    def statistics(self, row: int) -> dict[str, float]:
        arena, index = divmod(row, len(self.seats))
        found = statistics_of(self.seats[index], self.spec, self.matches[arena].result())
        return {name: float(found[name]) for name in COUNTED}

    def _call(self, plays: bool) -> NDArray[np.float32]:
        try:
            self._run(self._batch, plays)
        except Exception as error:
            bots = [entrant.bot for entrant in self.spec.entrants if entrant.bot]
            seeds = [match.state.seed for match in self.matches]
            raise match_error(self.spec.baked_map, bots, seeds, error) from error
        return self._observations.astype(np.float32)
