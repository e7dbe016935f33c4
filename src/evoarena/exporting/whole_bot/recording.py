"""Recording what a whole bot is told and asks, by letting its Python play beside the simulated bot."""

import array
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple
from typing import Any

import numpy as np

from evoarena.compiled.native import native
from evoarena.compiled.records import fill, words_of
from evoarena.exporting.whole_bot.files import MATCH_MARK, BotFiles
from evoarena.exporting.whole_bot.probe import ROOM, WHO, Probe, Request, answer
from evoarena.exporting.whole_bot.runtime.questions import QUESTIONS
from evoarena.exporting.whole_bot.runtime.state import LONG_MS
from evoarena.sim.bots.mind import ABSENT, FIRST_PLACE, Mind
from evoarena.sim.match.playing import Match, MatchSpec
from evoarena.sim.navigation.graph import NOWHERE


def recorded_commands(files: BotFiles, matches: Iterable[MatchSpec], count: int) -> bytes:
    """So many commands of the matches' first seat, or as many as they hold. `files` are that seat's."""
    names: dict[str, Any] = {"__name__": "recording"}
    for text in (*files.code("python").values(), *files.check("python").values()):
        exec(re.sub(r"(?m)^from \w+_bot import \*$", "", text), names)  # a user's words are only in comments
    tape = array.array("d")
    for spec in matches:
        with spec.baked_map.borrow_routes(spec.variant) as routes:
            count -= _Recorder(names["Check"], spec, Match(spec, routes), tape).record(count)
        if not count:
            break
    return tape.tobytes()


class _Recorder:
    """Feeds the check of an exported bot as it reads, and puts all that it has read on the tape."""

    def __init__(self, check: type, spec: MatchSpec, match: Match, tape: "array.array[float]") -> None:
        match.advance(0)
        self._spec, self._match, self._tape, self._waiting = spec, match, tape, deque[float]()
        self._arguments, self._numbers, mind = np.zeros(6), np.zeros(ROOM), Mind()
        self._probe = Probe(match=match.state, mind=mind, arguments=self._arguments, numbers=self._numbers)
        fill(self._probe, own_words=words_of(match.state.seats[WHO].mind), copied_words=words_of(mind))
        self._answer, self._bot = native(answer), check(self._reading())
        self._bot._expect = self._expect
        for question in QUESTIONS:
            name = question.__name__
            setattr(self._bot, name, self._asking(Request[name.upper()], getattr(self._bot, name)))

    def record(self, most: int) -> int:
        count, match = 0, self._match
        self._tape.append(MATCH_MARK)
        self._waiting += self._map()
        self._bot._read_map()
        while count < most and match.world.time < match.state.ends_at:
            self._tape.append(1.0)
            self._request(Request.STATE)
            controls = self._bot._replay_tick()
            match.advance(1)
            self._request(Request.COMMAND)
            count += self._bot._compare(controls)
        self._tape.append(0.0)
        return count

    def _reading(self) -> Iterator[float]:
        while True:
            self._tape.append(number := self._waiting.popleft())
            yield number

    def _expect(self, value: float) -> None:
        """Note what the simulator commanded, whatever the exported bot did."""
        self._tape.append(self._waiting.popleft())

    def _request(self, request: Request) -> None:
        self._waiting += self._numbers[: self._answer(self._probe, request)].tolist()

    def _asking(self, request: Request, read: Callable[..., Any]) -> Callable[..., Any]:
        def ask(*arguments: Any) -> Any:
            numbers = [x for one in arguments for x in (one if isinstance(one, tuple) else (one,))]
            self._arguments[: len(numbers)] = numbers
            self._request(request)
            self._bot._expect = self._tape.append  # the sum of the arguments is the bot's own
            try:
                return read(*arguments)
            finally:
                self._bot._expect = self._expect

        return ask

    def _map(self) -> list[float]:
        """The numbers that `read_map` takes."""
        baked_map, bot = self._spec.baked_map, self._spec.entrants[WHO].bot
        assert bot
        graph, numbers = self._spec.navigation.graph, list[float]()
        for item in (graph.landmarks[at] for at in range(len(graph.landmarks))):
            numbers += (
                1,
                item.type,
                *astuple(item.position),
                min(item.respawn_ms, LONG_MS),
                item.node != NOWHERE,
            )
        stands = [
            x
            for team in range(2 * baked_map.rulebook.has_flags)
            for x in astuple(graph.places[team].position)
        ]
        numbers += 0, bool(stands), *stands
        things, places = dict(baked_map.constants_for(bot)), [FIRST_PLACE, FIRST_PLACE + 1]
        named = [things.get(name, ABSENT) for name in bot.spots]
        for at, thing in enumerate(named):
            if thing >= FIRST_PLACE:
                numbers += 1, *astuple(graph.places[thing - FIRST_PLACE].position)
                named[at], places = FIRST_PLACE + len(places), [*places, thing]
        fill(self._probe, places=places)
        return [float(x) for x in (*numbers, 0, len(named), *named)]
