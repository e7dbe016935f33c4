"""The bit stream of a message: odd bits go as they are, and whole bytes in a fixed Huffman code."""

import csv
import struct
from collections.abc import Iterator
from pathlib import Path

_LONGEST_CODE = 11
_WINDOW = (1 << _LONGEST_CODE) - 1
_LONGEST_TEXT = 8192
_WHOLE_BITS = 13  # in which a float goes if it is a small whole number
_WHOLE_BIAS = 4096  # is added to that number, so that it is not negative


class MalformedError(Exception):
    """A message that no server would send."""


def _codes() -> list[tuple[int, int]]:
    """Each byte's code, with its first bit lowest, and its length."""
    with Path(__file__).with_name("huffman.csv").open(encoding="ascii") as file:
        return [(int(row["bits"][::-1], 2), len(row["bits"])) for row in csv.DictReader(file)]


_CODES = _codes()
_BYTE_AT = {
    code | rest << size: (byte, size)
    for byte, (code, size) in enumerate(_CODES)
    for rest in range(1 << _LONGEST_CODE - size)
}


class BitReader:
    def __init__(self, payload: bytes) -> None:
        self._bits, self._at, self._end = int.from_bytes(payload, "little"), 0, 8 * len(payload)

    def flag(self) -> int:
        """Read one bit. Past the end it is 0, which ends every list; the next number notices the end."""
        self._at += 1
        return self._bits >> self._at - 1 & 1

    def set_flags(self, count: int) -> Iterator[int]:
        """Read so many flags, and give the index of each that is set. The caller reads what follows it."""
        index = 0
        while ahead := self._bits >> self._at & (1 << count - index) - 1:
            passed = (ahead & -ahead).bit_length()  # up to and with the lowest bit that is set
            self._at += passed
            index += passed
            yield index - 1
        self._at += count - index

    def unsigned(self, width: int) -> int:
        done = used = width & 7
        ahead = self._bits >> self._at
        value = ahead & (1 << done) - 1
        try:
            while done < width:
                byte, size = _BYTE_AT[ahead >> used & _WINDOW]
                value |= byte << done
                used += size
                done += 8
        except KeyError:
            raise MalformedError("a code that stands for no byte") from None
        self._at += used
        if self._at > self._end:
            raise MalformedError("the message ends too soon")
        return value

    def signed(self, width: int) -> int:
        value = self.unsigned(width)
        return value - (value >> width - 1 << width)

    def real(self) -> float:
        if not self.flag():
            return self.unsigned(_WHOLE_BITS) - _WHOLE_BIAS
        value: float = struct.unpack("<f", self.unsigned(32).to_bytes(4, "little"))[0]
        if not -1e9 < value < 1e9:
            raise MalformedError("a number that is not one")
        return value

    def text(self) -> str:
        letters = bytearray()
        while letter := self.unsigned(8):
            letters.append(letter)
            if len(letters) > _LONGEST_TEXT:
                raise MalformedError("a text without an end")
        return letters.decode("latin-1")


class BitWriter:
    def __init__(self) -> None:
        self._bits = self._at = 0

    def number(self, value: int, width: int) -> None:
        """Write a number, cut to the width, so that a negative one goes as its two's complement."""
        done = used = width & 7
        bits = value & (1 << done) - 1
        while done < width:
            code, size = _CODES[value >> done & 255]
            bits |= code << used
            used += size
            done += 8
        self._bits |= bits << self._at
        self._at += used

    def flagged(self, value: int, width: int) -> None:
        """Write a set flag and then a number of whole bytes. The flag goes as the number's one odd bit."""
        self.number(value << 1 | 1, width + 1)

    def text(self, text: str) -> None:
        for letter in text.encode("latin-1") + b"\0":
            self.number(letter, 8)

    def payload(self) -> bytes:
        return self._bits.to_bytes(self._at // 8 + 1, "little")
