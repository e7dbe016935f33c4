"""A batch as Python uses it. Nothing unchecked gets from here into compiled code."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.native import native
from evoarena.compiled.records import dtype_of, fill, words_of, zeros
from evoarena.compiled.snapshots import Changes, changes_since, restore_with, take_snapshot
from evoarena.sim.match.batch.action import Choice
from evoarena.sim.match.batch.checking import checked_actions
from evoarena.sim.match.batch.counting import Totals
from evoarena.sim.match.batch.observation import Observation, Shown
from evoarena.sim.match.batch.stepping import Batch, BatchSlot, Status, step_batch
from evoarena.sim.match.batch.true_state import StateRequest, TrueState, show_states
from evoarena.sim.match.playing import Match, MatchSpec, match_error
from evoarena.sim.match.recording import TICKS_A_DECISION
from evoarena.sim.match.statistics import statistics_of
from evoarena.sim.navigation.routes import new_routes

COUNTED: tuple[str, ...] = dtype_of(Totals).names or ()


class Saved(NamedTuple):
    """The matches at one moment, without any address of this process."""

    slots: list[tuple[int, Changes, Changes]]  # each one's seed, state and seats
    plain: list[bytes]


class Arenas:
    """Matches of one spec. Each entrant without a bot has a *row* of actions and observations in each."""

    def __init__(self, spec: MatchSpec, count: int) -> None:
        self.spec, self._run = spec, native(step_batch)
        self.seats = [who for who, entrant in enumerate(spec.entrants) if entrant.bot is None]
        self.rows = count * len(self.seats)
        self.statuses = np.full(count, Status.OUT_OF_TIME, np.int64)
        choices, observations, counts = (zeros(kind, self.rows) for kind in (Choice, Observation, Totals))
        self.totals = counts.view(np.float64).reshape(self.rows, -1)  # a column for each of `COUNTED`
        self._choices = choices.view(np.int64).reshape(self.rows, -1)
        self._observations = observations.view(np.float64).reshape(self.rows, -1)
        shown = zeros(Shown, self.rows)
        self._batch = Batch(slots=zeros(BatchSlot, count), statuses=self.statuses, end_tick=TICKS_A_DECISION)
        fill(self._batch, seats=self.seats, shown=shown, ratings=spec.baked_map.ratings)
        fill(self._batch, choices=choices, observations=observations, counts=counts)
        routes = new_routes(spec.baked_map.navigation.graph)
        self.matches = [Match(spec, routes) for _ in range(count)]
        for number, match in enumerate(self.matches):
            slot = self._batch.slots[number]
            slot.match = match.state
            take_snapshot(slot.state, words_of(match.state))
            take_snapshot(slot.seats, words_of(match.state.seats))
        self._plain = [self.statuses, shown, counts, observations]  # what changes, but holds no pointers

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

    def ticks(self, actions: Any) -> Iterator[None]:
        """Play as `step` does, but pause after each tick."""
        for tick in range(TICKS_A_DECISION):
            fill(self._batch, first_tick=tick, end_tick=tick + 1)
            self.step(actions)
            yield
        self._batch.first_tick = 0

    @property
    def observations(self) -> NDArray[np.float32]:
        return self._observations.astype(np.float32)

    def states(self) -> NDArray[np.float32]:
        """Each match as it truly is, as a row of a `TrueState`."""
        states = zeros(TrueState, len(self.matches))
        native(show_states)(StateRequest(slots=self._batch.slots, states=states))
        return states.view(np.float64).reshape(len(self.matches), -1).astype(np.float32)

    def save(self) -> Saved:
        slots = list(map(self._batch.slots.__getitem__, range(len(self.matches))))
        changes = [(slot.seed, changes_since(slot.state), changes_since(slot.seats)) for slot in slots]
        return Saved(changes, [one.tobytes() for one in self._plain])

    def load(self, saved: Saved) -> None:
        """Go on from what was saved. That must be of arenas like these, which nothing here can check."""
        for number, (seed, state, seats) in enumerate(saved.slots):
            slot = self._batch.slots[number]
            slot.seed = seed
            restore_with(slot.state, state)
            restore_with(slot.seats, seats)
        for array, data in zip(self._plain, saved.plain, strict=True):
            array.view(np.uint8)[:] = np.frombuffer(data, np.uint8)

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
        return self.observations
