"""From packets to whole messages in order, and back: sequence numbers, fragments and scrambling."""

import functools
import itertools
import operator
import struct

_FRAGMENTED = 1 << 31
_FRAGMENT_SIZE = 1300  # bytes
_LARGEST_MESSAGE = 16384  # bytes
_FARTHEST_JUMP = 100_000  # in sequence; believing a wild one would shut out all that follow


class Channel:
    """Packets to and from a server, whose first one shows whether it scrambles or checksums messages."""

    def __init__(self, challenge: int, port_tag: int) -> None:
        self.challenge, self._port_tag = challenge, port_tag
        self.has_checksums: bool | None = None
        self.received = 0  # the sequence of the last message that was taken in
        self._sent = 0
        self._joining, self._parts = 0, b""

    @property
    def awaits_fragment(self) -> bool:
        """Whether a message has begun to come, and is not yet whole."""
        return self._joining > self.received

    def unwrap(self, packet: bytes) -> tuple[int, bytes] | None:
        """The sequence and the payload, if the packet completes a message that is not stale."""
        if len(packet) < 8:
            return None
        head, checksum = struct.unpack_from("<II", packet)
        sequence = head & ~_FRAGMENTED
        if not self.received < sequence < self.received + _FARTHEST_JUMP:
            return None
        is_checked = checksum == self._checksum(sequence)
        if self.has_checksums is None:
            self.has_checksums = is_checked
        if self.has_checksums and not is_checked:
            return None
        payload = packet[8 if self.has_checksums else 4 :]
        whole = self._join(sequence, payload) if head & _FRAGMENTED else payload
        return None if whole is None else (sequence, whole)

    def wrap(self, payload: bytes) -> bytes:
        """The packet for a message. A client's messages are too short to need fragments."""
        self._sent += 1
        checksum = struct.pack("<I", self._checksum(self._sent)) if self.has_checksums else b""
        return struct.pack("<IH", self._sent, self._port_tag) + checksum + payload

    def scrambled(self, payload: bytes, start: int, seed: int, command: str) -> bytes:
        """The data scrambled, or unscrambled.

        The key runs through the letters of a command that both know, from an even `start` on.
        """
        if self.has_checksums:
            return payload
        size, period = max(len(payload) - start, 0), _key_period(command)
        first = bytes([(self.challenge ^ seed) & 255])
        keys = _as_number((period * (size // len(period) + 1))[:size]) ^ _as_number(first * size)
        return (_as_number(payload) ^ keys << 8 * start).to_bytes(len(payload), "little")

    def _checksum(self, sequence: int) -> int:
        return (self.challenge ^ sequence * self.challenge) & 0xFFFFFFFF

    def _join(self, sequence: int, fragment: bytes) -> bytes | None:
        if len(fragment) < 4:
            return None
        (offset, size), part = struct.unpack_from("<HH", fragment), fragment[4:]
        if sequence != self._joining:
            self._joining, self._parts = sequence, b""
        if offset != len(self._parts) or size != len(part) or offset + size > _LARGEST_MESSAGE:
            return None
        self._parts += part
        return self._parts if size < _FRAGMENT_SIZE else None


def _as_number(data: bytes) -> int:
    return int.from_bytes(data, "little")


@functools.lru_cache(maxsize=64)
def _key_period(command: str) -> bytes:
    """How far the key has changed at each byte. After four rounds of the letters, all changes cancel."""
    letters = (key_letters(command) or [0]) * 4
    changes = (letter << (index & 1) & 255 for index, letter in enumerate(letters))
    return bytes(itertools.accumulate(changes, operator.xor))


def key_letters(command: str) -> list[int]:
    return [ord(".") if letter == "%" or letter > "\x7f" else ord(letter) for letter in command]
