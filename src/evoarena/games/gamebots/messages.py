"""The protocol's lines. The game's y axis points the other way from ours, which only this module knows."""

import math
import re
from dataclasses import dataclass

from evoarena.compiled.vectors import Vec

_ATTRIBUTE = re.compile(r"\{([^ {}]+) ?([^{}]*)\}")
_LARGEST = 1e6  # of a coordinate, a time or an amount
_TURN = 65536


@dataclass(frozen=True)
class Message:
    """One line from the server. An attribute that is missing or makes no sense reads as nothing."""

    kind: str
    attributes: dict[str, str]  # by their names in lower case

    def text(self, name: str) -> str:
        return self.attributes.get(name, "")

    def is_true(self, name: str) -> bool:
        return self.text(name).lower() == "true"

    def number(self, name: str) -> float:
        return (_numbers(self.text(name), 1) or [0.0])[0]

    def vector(self, name: str) -> Vec | None:
        found = _numbers(self.text(name), 3)
        return Vec(found[0], -found[1], found[2]) if found else None

    def look(self, name: str) -> Vec:
        pitch, yaw, _ = (math.tau * angle / _TURN for angle in _numbers(self.text(name), 3) or (0, 0, 0))
        return Vec(math.cos(yaw) * math.cos(pitch), -math.sin(yaw) * math.cos(pitch), math.sin(pitch))


def parse(line: str) -> Message:
    attributes = {name.lower(): value for name, value in _ATTRIBUTE.findall(line)}
    return Message(line.partition(" ")[0].strip().upper(), attributes)


def line_of(kind: str, **attributes: Vec | str | float) -> str:
    """A message as a line. The protocol has no escaping, so text loses its braces and line ends."""
    parts = (f" {{{name} {_written(value)}}}" for name, value in attributes.items())
    return f"{kind}{''.join(parts)}\r\n"


def _written(value: Vec | str | float) -> str:
    if isinstance(value, Vec):
        return f"{value.x:.2f},{-value.y:.2f},{value.z:.2f}"
    return re.sub(r"[^ -z|~]", "_", str(value))


def _numbers(text: str, count: int) -> list[float] | None:
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        return None
    return numbers if len(numbers) == count and all(abs(number) < _LARGEST for number in numbers) else None
