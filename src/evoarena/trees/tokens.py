"""A tree's text as words, numbers and signs, and errors that point at one of them."""

import re
from typing import NamedTuple

from evoarena.common.errors import InputError

_TOKEN = re.compile(
    r"""(?: \s+ | (?:\#|//) [^\n]* )*+
        (?: (?P<number> (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:[eE][-+]?[0-9]+)? )
          | (?P<name> \w+ )
          | (?P<sign> . )
          | (?P<end> \Z ) )""",
    re.VERBOSE,
)

# How many characters of a long line an error shows on each side of the place.
_CONTEXT = 60


class Token(NamedTuple):
    kind: str  # number, name, sign or end
    text: str
    start: int

    def __str__(self) -> str:
        return "the end of the text" if self.kind == "end" else repr(self.text[:_CONTEXT])


class Tokens:
    """Reads one token ahead and no further, so that a huge text is refused as quickly as a small one."""

    def __init__(self, text: str, source: str) -> None:
        self._text, self._source = text, source
        self.ahead = self._read(0)

    def take(self) -> Token:
        token = self.ahead
        self.ahead = self._read(token.start + len(token.text))
        return token

    def skip(self, sign: str) -> bool:
        """Take the next token if it is `sign`."""
        found = self.ahead.text == sign
        if found:
            self.take()
        return found

    def error(self, token: Token, message: str) -> InputError:
        lines_before = self._text.count("\n", 0, token.start)
        line_start = self._text.rfind("\n", 0, token.start) + 1
        shown_start = max(line_start, token.start - _CONTEXT)
        line = self._text[shown_start : token.start + _CONTEXT].partition("\n")[0]
        shown = "".join(character if character.isprintable() else " " for character in line).rstrip()
        place = f"line {lines_before + 1}, column {token.start - line_start + 1}"
        caret = " " * (token.start - shown_start) + "^"
        return InputError(f"{self._source}, {place}: {message}\n    {shown}\n    {caret}")

    def _read(self, position: int) -> Token:
        match = _TOKEN.match(self._text, position)
        assert match and match.lastgroup
        kind = match.lastgroup
        # The end stands right after the last token, where whatever is missing belongs.
        return Token(kind, match[kind], position if kind == "end" else match.start(kind))
