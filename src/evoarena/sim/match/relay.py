"""A match whose seats pass from bot to bot, each bot being counted for its own stint."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

from evoarena.sim.bots.bot import Bot
from evoarena.sim.engine.rulebook import NEVER, TICK_MS
from evoarena.sim.match.playing import Match, MatchResult, MatchSpec
from evoarena.sim.navigation.routes import Routes

Label = TypeVar("Label")


@dataclass(frozen=True)
class RelayLane(Generic[Label]):
    """Seats that take the next bot together, once the last of their stints has ended."""

    seats: tuple[int, ...]
    queue: Iterator[tuple[Label, Bot]]  # lanes may share one


@dataclass(frozen=True)
class Stint(Generic[Label]):
    label: Label  # that came with the bot
    seat: int
    result: MatchResult  # of everybody, during this stint


class _Running(NamedTuple, Generic[Label]):
    label: Label
    start: MatchResult
    due: int  # the tick from which a death ends the stint
    cap: int  # the tick at which it ends anyway


class Relay:
    """Plays the stints. One lasts `spec.seconds`, and then to that life's end, for `overtime` s at most."""

    def __init__(self, spec: MatchSpec, overtime: float, routes: Routes | None = None) -> None:
        self.spec = spec
        self._length, self._overtime = _ticks(spec.seconds), _ticks(overtime)
        self._match = Match(replace(spec, seconds=NEVER // 1000, score_limit=0), routes)

    def play(self, lanes: Sequence[RelayLane[Label]]) -> Iterator[Stint[Label]]:
        """Play on until the queues are empty. A lane that runs out early keeps its last bot, uncounted."""
        running: dict[int, _Running[Label]] = {}
        now = self._match.result()
        while True:
            for lane in lanes:
                if running.keys().isdisjoint(lane.seats):
                    running |= self._hand_over(lane, now)
            if not running:
                return
            self._advance(running)
            now = self._match.result()
            for seat in [seat for seat, stint in running.items() if self._has_ended(seat, stint)]:
                stint = running.pop(seat)
                yield Stint(stint.label, seat, now.since(stint.start))

    @property
    def _tick(self) -> int:
        return self._match.world.time // TICK_MS

    def _hand_over(self, lane: RelayLane[Label], now: MatchResult) -> dict[int, _Running[Label]]:
        if (turn := next(lane.queue, None)) is None:
            return {}
        label, bot = turn
        for seat in lane.seats:
            self._match.reseat(seat, bot)
        due = self._tick + self._length
        return dict.fromkeys(lane.seats, _Running(label, now, due, due + self._overtime))

    def _advance(self, running: dict[int, _Running[Label]]) -> None:
        """Play on to the first moment at which a stint could end."""
        tick = self._tick
        overdue = [seat for seat, stint in running.items() if stint.due <= tick]
        until = min(stint.cap if stint.due <= tick else stint.due for stint in running.values())
        self._match.advance(until - tick, until_death_of=overdue)

    def _has_ended(self, seat: int, stint: _Running[Label]) -> bool:
        tick = self._tick
        return tick >= stint.cap or (tick >= stint.due and not self._match.world.players[seat].alive)


def _ticks(seconds: float) -> int:
    return math.ceil(seconds * 1000 / TICK_MS)
