"""One bot's TCP connection, as whole messages."""

import socket
import time

from evoarena.common.errors import InputError
from evoarena.games.gamebots.messages import Message, parse

PATIENCE = 30.0  # real seconds of silence

_LONGEST_LINE = 1 << 16


class GameBotsConnection:
    def __init__(self, address: tuple[str, int], patience: float = PATIENCE) -> None:
        self.server = f"{address[0]}:{address[1]}"
        self._patience, self._heard_at, self._unread = patience, time.monotonic(), b""
        try:
            self.socket = socket.create_connection(address, timeout=patience)
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"{self.server}: no GameBots server answers ({error}). Check the host, and the BotServerPort "
                "that the server prints."
            ) from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def poll(self) -> list[Message] | None:
        """What has come, without waiting; None once the server has hung up."""
        self.socket.setblocking(False)
        try:
            if not (data := self.socket.recv(1 << 20)):
                return None
        except BlockingIOError:
            data = b""
        except OSError:
            return None
        *lines, self._unread = (self._unread + data).split(b"\n")
        self._heard_at = time.monotonic() if lines else self._heard_at
        if len(self._unread) > _LONGEST_LINE or time.monotonic() - self._heard_at > self._patience:
            raise InputError(
                f"{self.server}: has sent no line of GameBots for a long time. Check the port, "
                "and that the game runs and is not paused."
            )
        return [parse(line.decode("latin-1")) for line in lines]

    def send(self, *lines: str) -> None:
        """Send lines. If the server is gone, the next poll tells."""
        self.socket.settimeout(self._patience)
        try:
            self.socket.sendall("".join(lines).encode("ascii"))
        except OSError:
            self.socket.close()

    def close(self) -> None:
        self.socket.close()
