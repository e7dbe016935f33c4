"""Getting players onto a server that we step."""

import re
import time
from collections.abc import Callable
from typing import Protocol

from evoarena.common.errors import InputError, suggestion
from evoarena.games.openarena import numbers
from evoarena.games.openarena.server import Server
from evoarena.games.openarena.shot_counter import ShotCounter
from evoarena.games.quake3.connection import Connection
from evoarena.games.quake3.session import UserCommand
from evoarena.sim.bots.game_bot import GameBot
from evoarena.sim.engine.rulebook import TICK_MS

_PATIENCE = 30.0  # real seconds
_BREATH = 0.002  # real seconds between frames: the server sends a large message by the clock
_FRAGMENT_GAP = 0.016  # real seconds that the server leaves between the parts of one, at our `rate`
_ASK_EVERY_MS = 200


class Client(Protocol):
    connection: Connection

    def act(self) -> None: ...


class Spectator:
    """A client that follows one of the game's bots, and so is sent what that bot's own client would be."""

    def __init__(self, connection: Connection, slot: int) -> None:
        self.connection, self._slot = connection, slot
        self.counter, self.is_playing = ShotCounter(), False
        self._asked_at = -_ASK_EVERY_MS

    def begin_counting(self) -> None:
        self.counter = ShotCounter()

    def act(self) -> None:
        self.connection.poll()
        session = self.connection.session
        if not (session and (snapshot := session.snapshot)):
            self.connection.send()
            return
        fields = snapshot.player.fields
        self.is_playing = fields["clientNum"] == self._slot and bool(fields["pm_flags"] & numbers.FOLLOWING)
        if self.is_playing:
            self.counter.note(snapshot.player)
        elif snapshot.time - self._asked_at >= _ASK_EVERY_MS:
            is_off_the_field = snapshot.player.counters[numbers.Counter.TEAM] == numbers.SPECTATOR
            session.order(f"follow {self._slot}" if is_off_the_field else "team spectator")
            self._asked_at = snapshot.time
        self.connection.send([UserCommand(snapshot.time + TICK_MS)])


class Party:
    """A server, and the clients of ours that answer each of its frames."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.clients: list[Client] = []

    def step(self, command: str = "") -> None:
        self.server.step(command)
        for client in self.clients:
            client.act()
        sessions = [client.connection.session for client in self.clients]
        if any(session and session.channel.awaits_fragment for session in sessions):
            time.sleep(_FRAGMENT_GAP)  # it sends no snapshot meanwhile, so few frames must pass

    def step_until(self, is_done: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not is_done():
            if time.monotonic() > deadline:
                raise InputError(f"OpenArena's server did not let {what}. Try again, with version 0.8.8.")
            time.sleep(_BREATH)
            self.step()

    def add_game_bot(self, bot: GameBot, name: str, team: str) -> int:
        """Add one of the game's bots, and give its slot. The server only prints a failure, and plays on."""
        self.server.output()
        self.step(f"addbot {bot.character} {bot.level} {team} 0")
        said = "\n".join(self.server.output())
        if found := re.search(r"^ClientBegin: (\d+)", said, re.MULTILINE):
            return int(found[1])
        if "not defined" in said:
            self.step("botlist")
            known = [line.split()[0] for line in self.server.output() if ".c" in line and "bots/" in line]
            raise InputError(f"{name}: OpenArena has no such bot. {suggestion(bot.character, known)}")
        raise InputError(
            f"{name}: the server could not add it. The game's bots need the map's .aas file: "
            "choose a map that has one, or make it with the game's tool bspc."
        )
