"""One player's socket: the handshake, and then a session. Nothing here waits."""

import contextlib
import math
import re
import secrets
import socket
import time
from collections.abc import Mapping, Sequence

from evoarena.common.errors import InputError
from evoarena.games.quake3.channel import Channel
from evoarena.games.quake3.session import SYSTEM_INFO, Session, UserCommand, whole

PATIENCE = 10.0  # real seconds of silence

_OUT_OF_BAND = b"\xff" * 4
_PROTOCOL = "71"
_REPEAT_AFTER = 0.5  # real seconds without a packet of ours
_MOST_AT_ONCE = 256  # packets, so that a flood cannot hold the caller
_REMEDIES = {
    "full": "Wait for a free slot, or have sv_maxclients raised.",
    "password": "Give the server's password with --password.",
    "protocol": "It must be an OpenArena 0.8.8 server.",
}


def as_info_value(text: str) -> str:
    """The text without all that could end the value, the quotation or the command in which it is sent."""
    return re.sub(r'[^ -~]|[\\";%]', "_", text)


class Connection:
    def __init__(self, address: tuple[str, int], details: Mapping[str, str], patience: float = 0) -> None:
        """`details` are the player's name and the like. Without a `patience`, it is the usual."""
        self.server = f"{address[0]}:{address[1]}"
        self.session: Session | None = None
        self._patience, self._heard_at, self._sent_at = patience or PATIENCE, time.monotonic(), -math.inf
        self._challenge: int | None = None
        self._nonce, self._port_tag = secrets.randbelow(1 << 30), secrets.randbelow(1 << 16)
        self._details = {"model": "sarge", "snaps": "1000", "rate": "90000", "cl_guid": secrets.token_hex(16)}
        self._details |= {"cg_predictItems": "1", "teamoverlay": "1", **details}
        try:
            family, kind, _, _, target = socket.getaddrinfo(*address, type=socket.SOCK_DGRAM)[0]
            self.socket = socket.socket(family, kind)
        except (OSError, UnicodeError) as error:
            raise InputError(f"{self.server}: there is no such host ({error}). Check the name.") from None
        self.socket.setblocking(False)
        with contextlib.suppress(OSError):  # the silence will tell
            self.socket.connect(target)

    def poll(self) -> None:
        """Take in what has come, and go on with the handshake."""
        for _ in range(_MOST_AT_ONCE):
            try:
                packet = self.socket.recv(65536)
            except OSError:
                break
            if packet.startswith(_OUT_OF_BAND):
                self._hear(packet[4:].decode("latin-1"))
            elif self.session and self.session.take(packet):
                self._heard_at = time.monotonic()
        self._check()
        if time.monotonic() - self._sent_at > _REPEAT_AFTER:
            (self.send if self.session else self._ask)()  # a new map is sent only to those who speak

    def send(self, moves: Sequence[UserCommand] = ()) -> None:
        """Send a move. Until the player is in the game, a move at time 0 asks to enter it."""
        if self.session and self.session.channel.has_checksums is not None:
            self._send(self.session.packet(moves if self.session.snapshot else [UserCommand(0)]))

    def close(self) -> None:
        if self.session:
            self.session.order("disconnect")
            for _ in range(3):  # nothing answers, so it is said often enough to arrive
                self.send()
        self.socket.close()

    def _send(self, packet: bytes) -> None:
        self._sent_at = time.monotonic()
        with contextlib.suppress(OSError):
            self.socket.send(packet)

    def _ask(self) -> None:
        """Send the handshake's next request. With a capital C, the server takes it as plain text."""
        request = f"getchallenge {self._nonce} Quake3Arena"
        if self._challenge is not None:
            info = {key: as_info_value(value) for key, value in self._details.items()}
            info |= {"protocol": _PROTOCOL, "challenge": str(self._challenge), "qport": str(self._port_tag)}
            request = 'Connect "' + "".join(f"\\{key}\\{value}" for key, value in info.items()) + '"'
        self._send(_OUT_OF_BAND + request.encode())

    def _hear(self, text: str) -> None:
        kind, *rest = text.split() or [""]
        if self.session:
            return
        if kind == "challengeResponse" and rest and self._challenge is None:
            self._challenge, self._heard_at = whole(rest[0]), time.monotonic()
            self._ask()
        elif kind == "connectResponse" and self._challenge is not None:
            self.session, self._heard_at = Session(Channel(self._challenge, self._port_tag)), time.monotonic()
        elif kind == "print":
            reason = " ".join(rest)[:200].rstrip(".")
            remedy = next(
                (say for word, say in _REMEDIES.items() if word in reason.lower()), "Ask its owner."
            )
            raise InputError(f"{self.server}: the server refuses: {reason}. {remedy}")

    def _check(self) -> None:
        session = self.session
        for words in session.notices if session else ():
            if words[0] == "disconnect":
                reason = " ".join(words[1:])[:200] or "no reason given"
                raise InputError(f"{self.server}: the server dropped the bot ({reason}). Ask its owner why.")
        game = session.game if session and not session.snapshot else None
        if game and whole(game.info(SYSTEM_INFO).get("sv_pure")):
            raise InputError(
                f"{self.server}: the server is pure, and lets only the game's own client play. "
                "Have it started with +set sv_pure 0."
            )
        if time.monotonic() - self._heard_at > self._patience:
            raise InputError(
                f"{self.server}: has been silent for {self._patience:g} s. See whether it still runs."
                if session
                else f"{self.server}: no OpenArena server answers. Check the address, and that it runs."
            )
