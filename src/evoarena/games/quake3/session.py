"""What a client and a server tell each other once they are connected. There is no socket here."""

import enum
import functools
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evoarena.games.quake3.bits import BitReader, BitWriter, MalformedError
from evoarena.games.quake3.channel import Channel, key_letters
from evoarena.games.quake3.states import NO_ENTITY, Fields, PlayerState, read_entity, read_player

SERVER_INFO = 0  # a config string
SYSTEM_INFO = 1  # a config string

_KEPT_COMMANDS = 64
_KEPT_SNAPSHOTS = 32
_ENTITY_BITS = 10
_LAST_ENTITY = 1023  # ends a list of entities
_NOT_IN_PLAY = 2  # a snapshot's flag
_MOVE_WIDTHS = 16, 16, 16, 8, 8, 8, 16, 8
_PLAIN_BYTES_IN = 4  # at the start of the server's messages, which are not scrambled
_PLAIN_BYTES_OUT = 12  # likewise in ours


class _FromServer(enum.IntEnum):
    NOTHING = 1
    GAME_STATE = 2
    CONFIG_STRING = 3
    BASELINE = 4
    COMMAND = 5
    SNAPSHOT = 7
    END = 8


class _ToServer(enum.IntEnum):
    MOVES = 2
    MOVES_AND_SEND_ALL = 3
    COMMAND = 4
    END = 5


class UserCommand(NamedTuple):
    time: int
    pitch: int = 0
    yaw: int = 0
    roll: int = 0
    forward: int = 0
    right: int = 0
    up: int = 0
    buttons: int = 0
    weapon: int = 0


@dataclass(frozen=True)
class Snapshot:
    time: int
    player: PlayerState
    entities: dict[int, Fields]


@dataclass
class GameState:
    """What the server says once for each map."""

    config: dict[int, str]
    baselines: dict[int, Fields]
    slot: int
    feed: int

    def info(self, index: int) -> dict[str, str]:
        return parse_info(self.config.get(index, ""))


def parse_info(text: str) -> dict[str, str]:
    parts = text.removeprefix("\\").split("\\")
    return {key.lower(): value for key, value in zip(parts[::2], parts[1::2], strict=False)}


def whole(text: str | None) -> int:
    """A whole number as the game reads one: what is not a number is 0."""
    found = re.match(r"\s*-?\d{1,10}", text or "", re.ASCII)
    return int(found[0]) if found else 0


class Session:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.game: GameState | None = None
        self.snapshot: Snapshot | None = None  # the newest in which the player is in the game
        self.notices: deque[list[str]] = deque(maxlen=256)  # the server's other commands, as words
        self._server_id = 0
        self._snapshots: dict[int, Snapshot] = {}
        self._ours, self._ours_done = {0: ""}, 0
        self._their_last, self._theirs_done = "", 0
        self._long_text = ""

    def order(self, command: str) -> None:
        """Queue a command for the server. It is repeated until the server has run it."""
        self._ours[max(self._ours) + 1] = command

    def take(self, packet: bytes) -> bool:
        """Take a packet, and say whether it completed a sound message. Any other is dropped as if lost."""
        if (message := self.channel.unwrap(packet)) is None:
            return False
        try:
            self._read(*message)
        except MalformedError:
            return False
        return True

    def packet(self, moves: Sequence[UserCommand]) -> bytes:
        writer, heard = BitWriter(), self.channel.received
        for number in (self._server_id, heard, self._theirs_done):
            writer.number(number, 32)
        for number in range(self._ours_done + 1, max(self._ours) + 1):
            writer.number(_ToServer.COMMAND, 8)
            writer.number(number, 32)
            writer.text(self._ours[number])
        if moves and self.game:
            writer.number(_ToServer.MOVES if heard in self._snapshots else _ToServer.MOVES_AND_SEND_ALL, 8)
            _write_moves(writer, moves, self.game.feed ^ heard ^ _hash(self._their_last))
        writer.number(_ToServer.END, 8)
        seed = self._server_id ^ heard
        return self.channel.wrap(
            self.channel.scrambled(writer.payload(), _PLAIN_BYTES_OUT, seed, self._their_last)
        )

    def _read(self, sequence: int, payload: bytes) -> None:
        confirmed = BitReader(payload).unsigned(32)
        if confirmed not in self._ours:
            raise MalformedError("it confirms a command that was never sent")
        reader = BitReader(self.channel.scrambled(payload, _PLAIN_BYTES_IN, sequence, self._ours[confirmed]))
        reader.unsigned(32)
        commands, fresh, snapshot = [], None, None
        while (kind := reader.unsigned(8)) != _FromServer.END:
            if kind == _FromServer.COMMAND:
                commands.append((reader.unsigned(32), reader.text()))
            elif kind == _FromServer.GAME_STATE:
                fresh = reader.unsigned(32), _read_game_state(reader)
            elif kind == _FromServer.SNAPSHOT:
                snapshot = self._read_snapshot(reader, sequence)
            elif kind != _FromServer.NOTHING:
                raise MalformedError("an unknown part")
        self.channel.received, self._ours_done = sequence, confirmed
        self._ours.pop(confirmed - _KEPT_COMMANDS, None)
        for number, text in commands:
            if self._theirs_done < number <= self._theirs_done + _KEPT_COMMANDS:
                self._theirs_done, self._their_last = number, text
                self._obey(text)
        if fresh:
            (self._theirs_done, self.game), self._snapshots, self.snapshot = fresh, {}, None
        if self.game and (fresh or commands):
            self._server_id = whole(self.game.info(SYSTEM_INFO).get("sv_serverid"))
        if snapshot:
            self._keep(sequence, snapshot)

    def _read_snapshot(self, reader: BitReader, sequence: int) -> Snapshot | None:
        """Read a snapshot; None if it builds on one that was lost, or the player is not yet in the game."""
        time, back, flags = reader.signed(32), reader.unsigned(8), reader.unsigned(8)
        for _ in range(reader.unsigned(8)):
            reader.unsigned(8)
        base = self._snapshots.get(sequence - back)
        player = read_player(reader, base.player if base else PlayerState())
        entities, baselines = dict(base.entities if base else {}), self.game.baselines if self.game else {}
        while (number := reader.unsigned(_ENTITY_BITS)) != _LAST_ENTITY:
            if entity := read_entity(reader, entities.pop(number, baselines.get(number, NO_ENTITY))):
                entities[number] = entity
        is_sound = self.game and (base or not back) and not flags & _NOT_IN_PLAY
        return Snapshot(time, player, entities) if is_sound else None

    def _keep(self, sequence: int, snapshot: Snapshot) -> None:
        self.snapshot = self._snapshots[sequence] = snapshot
        if len(self._snapshots) > _KEPT_SNAPSHOTS:
            del self._snapshots[next(iter(self._snapshots))]

    def _obey(self, text: str) -> None:
        """Act on a command of the server. A long config string comes in parts."""
        words = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"?|(\S+)', text)] or [""]
        if words[0] not in ("cs", "bcs0", "bcs1", "bcs2"):
            self.notices.append(words)
        elif self.game and len(words) > 1:
            self._long_text = (self._long_text if words[0] in ("bcs1", "bcs2") else "") + "".join(words[2:3])
            if words[0] in ("cs", "bcs2"):
                self.game.config[whole(words[1])] = self._long_text


def _read_game_state(reader: BitReader) -> GameState:
    config, baselines = {}, {}
    while (kind := reader.unsigned(8)) != _FromServer.END:
        if kind == _FromServer.CONFIG_STRING:
            index = reader.unsigned(16)
            config[index] = reader.text()
        elif kind == _FromServer.BASELINE:
            number = reader.unsigned(_ENTITY_BITS)
            baselines[number] = read_entity(reader, NO_ENTITY) or NO_ENTITY
        else:
            raise MalformedError("an unknown part of the game's state")
    return GameState(config, baselines, reader.unsigned(32), reader.unsigned(32))


@functools.lru_cache(maxsize=64)
def _hash(command: str) -> int:
    total = sum(letter * (119 + index) for index, letter in enumerate(key_letters(command[:32])))
    return total ^ total >> 10 ^ total >> 20


def _write_moves(writer: BitWriter, moves: Sequence[UserCommand], key: int) -> None:
    """Write each move in full. The protocol allows differences, but too few are sent for that to pay."""
    writer.number(len(moves), 8)
    for move in moves:
        writer.number(0, 1)
        writer.number(move.time, 32)
        writer.number(1, 1)
        for value, width in zip(move[1:], _MOVE_WIDTHS, strict=True):
            writer.flagged(value ^ key ^ move.time, width)
