"""One of our bots on a GameBots server: the handshake, and answering each batch with orders."""

from collections.abc import Iterator
from dataclasses import replace

from evoarena.common.errors import InputError
from evoarena.compiled.vectors import Vec, flat, left_of, length, raised, unit
from evoarena.games.gamebots.charting import Chart, baked_map_of
from evoarena.games.gamebots.connection import GameBotsConnection
from evoarena.games.gamebots.messages import Message, line_of
from evoarena.games.gamebots.view import Belongings, GameBotsView
from evoarena.games.totals import ClientTotals
from evoarena.sim.bots.mind import RAY_COUNT, RAY_LENGTH
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.rulebook import MAX_PLAYERS, TICK, TICK_MS, Mode
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.client_match import ClientMatch
from evoarena.sim.match.playing import Entrant
from evoarena.sim.rules import Rules

_STRIDE = 150.0  # u ahead that a run at full speed is sent to; the game stops there
_FAR = 2000.0  # u to a point that stands for a direction
_IN_BATCH = ("SLF", "PLR", "NAV", "PRJ", "FLG")
_LARGEST_BATCH = 4096


class GameBotsPilot:
    def __init__(
        self,
        connection: GameBotsConnection,
        entrant: Entrant,
        rules: Rules,
        name: str,
        password: str,
        seed: int,
    ) -> None:
        """An entrant whose team is neither 0 nor 1 lets the server choose."""
        self.connection, self._entrant, self._rules = connection, entrant, rules
        self._name, self._password, self._seed = name, password, seed
        self.record, self.is_playing, self.has_ended = ClientTotals(), False, False
        self._chart, self._belongings = Chart(), Belongings(rules)
        self._baked_map: BakedMap | None = None
        self._view: GameBotsView | None = None
        self._teams: dict[str, int] = {}  # of the players that are known, by id
        self._seated: dict[str, int] = {}  # as the view has them
        self._id, self._time, self._asked_for = "", 0, ""
        self._batch: list[Message] = []

    def act(self) -> None:
        """Read what has come, and answer it. Of several batches, only the last is answered."""
        if (messages := self.connection.poll()) is None:
            raise InputError(
                f"{self.connection.server}: the server hung up before the end. See whether it still runs."
            )
        last = max((at for at, message in enumerate(messages) if message.kind == "END"), default=None)
        for at, message in enumerate(messages):
            if self._baked_map is None:
                self._greet(message)
            else:
                self._note(message)
                if at == last:
                    self._answer(self._baked_map)

    def _greet(self, message: Message) -> None:
        server = self.connection.server
        self._chart.note(message)
        self._note_player(message)
        if message.kind == "HELLO_BOT" and message.is_true("serverfull"):
            raise InputError(f"{server}: the server is full. Wait for a free place.")
        if message.kind == "HELLO_CONTROL_SERVER":
            raise InputError(f"{server}: is the control port. Give the BotServerPort, which is usually 3000.")
        if message.kind == "PASSWDWRONG" or (message.kind == "PASSWORD" and not self._password):
            raise InputError(f"{server}: the server wants its password. Give the right one with --password.")
        if message.kind == "HELLO_BOT":
            self.connection.send(line_of("READY"))
        elif message.kind == "PASSWORD":
            self.connection.send(line_of("PASSWORD", Password=self._password))
        elif message.kind == "EHS":
            self._baked_map = baked_map_of(self._chart, self._rules, server)
            self._baked_map.prepare_for(filter(None, [self._entrant.bot]))
            team = self._entrant.team if self._entrant.team in (0, 1) else 255
            self.connection.send(
                line_of("INIT", Name=self._name, Team=team), line_of("CONF", VisionTime=TICK)
            )

    def _note(self, message: Message) -> None:
        self._note_player(message)
        self._belongings.note(message, self._time)
        if message.kind == "BEG":
            time = round(message.number("time") / TICK) * TICK_MS
            self.record.add_time(time - self._time if self._time else 0)
            self._time, self._batch = time, []
        elif message.kind in _IN_BATCH and len(self._batch) < _LARGEST_BATCH:
            self._batch.append(message)
        elif message.kind == "KIL":
            self.record.frags += message.text("killer") == self._id != message.text("id")
        elif message.kind == "DIE":
            self.record.deaths += 1
            self._belongings, self._asked_for = Belongings(self._rules), ""
        elif message.kind == "FIN":
            self.has_ended = True
        if self._view:
            self._view.hear(self._time, message)

    def _note_player(self, message: Message) -> None:
        """Give a seat to a player who has joined, once it is seen and its team is known."""
        if message.kind == "SLF":
            self._id = message.text("botid")
        if message.kind == "SLF" or (message.kind == "PLR" and not message.is_true("spectator")):
            self._teams[message.text("botid") or message.text("id")] = int(message.number("team") == 1)
        elif message.kind == "LEFT":
            self._teams.pop(message.text("id"), None)

    def _answer(self, baked_map: BakedMap) -> None:
        if self._id not in self._teams or not any(
            one.kind == "SLF" and one.vector("location") for one in self._batch
        ):
            return
        if self._view is None or self._seated != self._teams:
            self._view, self._seated = self._new_view(baked_map), dict(self._teams)
        client_match, self.is_playing = self._view.client_match, True
        self._view.show(self._time, self._batch, self._belongings)
        stuck_ms, place, command = (
            client_match.tally.stuck_ms,
            client_match.body.position,
            client_match.command(),
        )
        self.record.stuck_ms += client_match.tally.stuck_ms - stuck_ms
        self.connection.send(*self._orders(self._view, place, command))

    def _new_view(self, baked_map: BakedMap) -> GameBotsView:
        names = sorted(self._teams, key=lambda name: name != self._id)[:MAX_PLAYERS]
        teams = [
            seat if baked_map.mode is Mode.DEATHMATCH else self._teams[name]
            for seat, name in enumerate(names)
        ]
        seats = [
            replace(self._entrant, team=team, bot=None if seat else self._entrant.bot)
            for seat, team in enumerate(teams)
        ]
        return GameBotsView(ClientMatch(baked_map, seats, self._seed), names, self._chart.item_points)

    def _orders(self, view: GameBotsView, soles: Vec, command: Command) -> Iterator[str]:
        """The bot's intent as orders. The game takes places to run to and shoot at, not keys."""
        movement, ahead = self._rules.movement, unit(flat(command.look))
        middle, aim = (
            raised(soles, movement.height / 2),
            raised(soles, movement.eye_height) + command.look * _FAR,
        )
        way, pace = (
            ahead * command.forward - left_of(ahead) * command.right,
            max(abs(command.forward), abs(command.right)),
        )
        if (weapon := self._belongings.ids.get(view.weapons[command.weapon], "")) not in (
            "",
            self._asked_for,
        ):
            self._asked_for = weapon
            yield line_of("CHANGEWEAPON", Id=weapon)
        if command.up > 0:
            yield line_of("JUMP")
        if view.client_match.mind.memory.is_dodging:
            lane = view.client_match.mind.memory.lane.ahead
            for ray in range(RAY_COUNT):
                end = middle + unit(lane + left_of(lane) * (1 - ray)) * RAY_LENGTH
                yield line_of("TRACE", Id=ray, From=middle, To=end, TraceActors="False")
        yield line_of("SHOOT", Location=aim) if command.fire else line_of("STOPSHOOT")
        if length(way) > 0:
            yield line_of(
                "MOVE", FirstLocation=middle + unit(way) * (_STRIDE * pace * pace), FocusLocation=aim
            )
        else:
            yield from (line_of("STOP"), line_of("TURNTO", Location=aim))
