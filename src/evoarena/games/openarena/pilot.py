"""One of our bots as a player on a server: joining, and answering each snapshot with a move."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from evoarena.common.errors import InputError
from evoarena.games.openarena import numbers
from evoarena.games.openarena.geometry import turns_of
from evoarena.games.openarena.shot_counter import ShotCounter
from evoarena.games.openarena.view import OpenArenaView, events_that_appear, obituaries_among
from evoarena.games.quake3.connection import Connection
from evoarena.games.quake3.session import SERVER_INFO, GameState, Session, Snapshot, UserCommand, whole
from evoarena.games.totals import ClientTotals
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.rulebook import MAX_PLAYERS, NEVER, TICK, TICK_MS, Mode
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.client_match import ClientMatch
from evoarena.sim.match.playing import Entrant
from evoarena.sim.match.state import MOST_UNCONFIRMED

_REPEATED = 3  # moves at most in each packet, so that a lost one costs nothing
_TEAM_CHANGE_MS = 5500  # the game allows one in five seconds
_FULL_KEY = 127
_WEAPON_NUMBERS = {name: number for number, name in numbers.WEAPONS.items()}


def move_for(command: Command, weapon: int, snapshot: Snapshot, time: int) -> UserCommand:
    """A command as a move, less the angle that the server adds to turn a player at a spawn or teleporter."""
    fields, (pitch, yaw) = snapshot.player.fields, turns_of(command.look)
    forward, right, up = (round(_FULL_KEY * key) for key in (command.forward, command.right, command.up))
    fires = command.fire and not fields["pm_flags"] & numbers.JUST_SPAWNED  # that lasts until it lets go
    angles = pitch - fields["delta_angles0"], yaw - fields["delta_angles1"], 0
    return UserCommand(time, *angles, forward, right, up, numbers.ATTACK if fires else 0, weapon)


class OpenArenaPilot:
    has_ended = False  # a server goes on from map to map

    def __init__(
        self,
        connection: Connection,
        entrant: Entrant,
        baked_map_for: Callable[[str, Mode], BakedMap | None],
        seed: int,
        strafe: bool = True,
        seconds: float | None = None,
    ) -> None:
        """A team that is neither 0 nor 1 lets the server choose. The bot stands until its map is baked.

        `seconds` is the length of the match, if the server's time limit does not give that.
        """
        self.connection, self._entrant, self._baked_map_for = connection, entrant, baked_map_for
        self._seed, self._strafe, self._seconds = seed, strafe, seconds
        self.record, self.counter = ClientTotals(), ShotCounter()
        self.is_playing = False
        self._view: OpenArenaView | None = None
        self._setting: object = None  # what the view was made for
        self._config: dict[int, str] = {}
        self._start, self._flags, self._ends_at, self._scores = 0, "", NEVER, [0, 0]
        self._last: Snapshot | None = None
        self._moves: list[UserCommand] = []
        self._commands: deque[tuple[int, Command]] = deque(maxlen=MOST_UNCONFIRMED)
        self._asked_at: int | None = None

    def begin_counting(self) -> None:
        self.record, self.counter = ClientTotals(), ShotCounter()

    def act(self) -> None:
        """Read what has come, and answer if a new tick has begun."""
        self.connection.poll()
        session = self.connection.session
        if not (session and session.game and session.snapshot):
            self.is_playing, self._last, self._asked_at = False, None, None
            self._moves.clear()
            self._commands.clear()
            self.connection.send()
            return
        old, new = self._last or session.snapshot, session.snapshot
        if self._last and new.time // TICK_MS == old.time // TICK_MS:
            return
        self._last = new
        is_ready = session.game.config == self._config or self._follow_config(session, session.game)
        self.is_playing = is_ready and self._has_joined(session, session.game, new)
        if self.is_playing:
            self._count(session.game.slot, old, new)
        unconfirmed = [move for move in self._moves if move.time > new.player.fields["commandTime"]]
        self._moves = [*unconfirmed, self.answer(session, old, new)][-_REPEATED:]
        self.connection.send(self._moves)

    def _has_joined(self, session: Session, game: GameState, snapshot: Snapshot) -> bool:
        state = snapshot.player
        is_watching = state.counters[numbers.Counter.TEAM] == numbers.SPECTATOR
        if not (is_watching or state.fields["pm_flags"] & numbers.FOLLOWING or self._view is None):
            return True
        if self._asked_at is None or snapshot.time - self._asked_at > _TEAM_CHANGE_MS:
            is_chosen = 0 <= self._entrant.team < len(TEAMS) and self._mode(game) is not Mode.DEATHMATCH
            session.order(f"team {TEAMS[self._entrant.team] if is_chosen else 'free'}")
            self._asked_at = snapshot.time
        return False

    def _count(self, slot: int, old: Snapshot, new: Snapshot) -> None:
        record = self.record
        self.counter.note(new.player)
        record.add_time(new.time - old.time)
        record.commands += 1
        record.on_time += new.player.fields["commandTime"] >= new.time // TICK_MS * TICK_MS
        for killer, victim in obituaries_among(events_that_appear(old, new)):
            record.frags += killer == slot != victim
            record.deaths += victim == slot

    def answer(self, session: Session, old: Snapshot, new: Snapshot) -> UserCommand:
        """Send this tick's move.

        The dead press fire to come back, and all press it to end an intermission.
        """
        fields, tick = new.player.fields, new.time // TICK_MS
        time = (tick + 1) * TICK_MS
        if self._view is None or not self.is_playing:
            session.notices.clear()
            return UserCommand(time)
        view, client_match = self._view, self._view.client_match
        while session.notices:
            view.read(session.notices.popleft())
        waiting = [command for sent, command in self._commands if sent > fields["commandTime"]]
        view.show((tick - self._start // TICK_MS) * TICK_MS, old, new, self._flags, len(waiting) * TICK)
        client_match.show_score(
            self._lead(client_match, new), max(self._ends_at - client_match.world.time, 0)
        )
        stuck_ms, command = client_match.tally.stuck_ms, client_match.command(waiting)
        self.record.stuck_ms += client_match.tally.stuck_ms - stuck_ms
        if not client_match.player.alive:
            return UserCommand(
                time, buttons=numbers.ATTACK if fields["pm_type"] == numbers.DEAD or tick % 2 else 0
            )
        self._commands.append((time, command))
        weapon = list(client_match.baked_map.rules.weapons)[command.weapon]
        return move_for(command, _WEAPON_NUMBERS[weapon], new, time)

    def _lead(self, client_match: ClientMatch, snapshot: Snapshot) -> int:
        if client_match.baked_map.mode is not Mode.DEATHMATCH:
            return self._scores[client_match.player.team] - self._scores[1 - client_match.player.team]
        own, (best, second) = snapshot.player.counters[numbers.Counter.SCORE], self._scores
        return own - (best if own < best else 0 if second == numbers.NO_SCORE else second)

    def _follow_config(self, session: Session, game: GameState) -> bool:
        """Begin a new client's match after a new map, a restart, or a change of the players."""
        if not (
            baked_map := self._baked_map_for(game.info(SERVER_INFO).get("mapname", ""), self._mode(game))
        ):
            return False
        self._config, self._start = dict(game.config), whole(game.config.get(numbers.LEVEL_START))
        if (flags := game.config.get(numbers.FLAG_STATES, "")) != self._flags and "1" in flags:
            session.order("score")  # which says who has it
        self._flags, self._scores = flags, [whole(game.config.get(number)) for number in numbers.SCORES]
        seconds = self._seconds or 60 * whole(game.info(SERVER_INFO).get("timelimit"))
        self._ends_at = min(round(1000 * seconds), NEVER) if seconds > 0 else NEVER
        teams = _teams(game, baked_map.mode)
        if (baked_map, self._start, teams) != self._setting:
            self._setting, self._view = (baked_map, self._start, teams), None
            if game.slot in teams:
                nobody = replace(self._entrant, bot=None)
                seats = [
                    replace(self._entrant if slot == game.slot else nobody, team=teams[slot])
                    for slot in teams
                ]
                self._view = OpenArenaView(
                    ClientMatch(baked_map, seats, self._seed, self._strafe), list(teams), self._start
                )
        return True

    def _mode(self, game: GameState) -> Mode:
        if (number := whole(game.info(SERVER_INFO).get("g_gametype"))) not in numbers.MODES:
            raise InputError(
                f"{self.connection.server}: plays g_gametype {number}, which our bots do not know. "
                "Choose a server with free for all (0), tournament (1), teams (3) or capture the flag (4)."
            )
        return numbers.MODES[number]


def _teams(game: GameState, mode: Mode) -> dict[int, int]:
    """Our team for each slot that plays. In a crowd, the bot knows of those with the lowest slots."""
    infos = {slot: game.info(numbers.FIRST_PLAYER + slot) for slot in range(numbers.MOST_CLIENTS)}
    theirs = {slot: whole(info.get("t")) for slot, info in infos.items() if info}
    playing = (0,) if mode is Mode.DEATHMATCH else (numbers.RED, numbers.BLUE)
    slots = sorted((slot for slot in theirs if theirs[slot] in playing), key=lambda slot: slot != game.slot)
    seats = enumerate(sorted(slots[:MAX_PLAYERS]))
    return {slot: seat if mode is Mode.DEATHMATCH else theirs[slot] - numbers.RED for seat, slot in seats}
