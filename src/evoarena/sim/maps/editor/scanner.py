"""A place in the text of an editor file, which moves on as patterns match."""

import re

from evoarena.common.errors import InputError

_GAP = r"(?:\s++|(?://|;)[^\n]*+|/\*(?s:.*?)\*/)*+"


def token(pattern: str) -> re.Pattern[str]:
    """A pattern that also takes the blanks and comments after it."""
    return re.compile(f"(?:{pattern}){_GAP}", re.ASCII | re.IGNORECASE)


_NOTHING = token("")


class Scanner:
    def __init__(self, text: str, source: str) -> None:
        self.text, self.source = text, source
        self.position = 0
        self._counted, self._line = 0, 1
        self.take(_NOTHING)

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = self.position
        return self._line

    @property
    def at_end(self) -> bool:
        return self.position == len(self.text)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def expect(self, pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        raise self.unexpected(wanted)

    def unexpected(self, wanted: str) -> InputError:
        if self.at_end:
            last = self.text.rstrip().count("\n") + 1
            return InputError(
                f"{self.source}, line {last}: the file ends before {wanted}. "
                "Add what is missing, or save the map again from the editor."
            )
        found = self.text[self.position : self.position + 80].partition("\n")[0].rstrip()
        return self.error(f"expected {wanted}, but found {found!r}. {_remedy(found)}")

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self.source}, line {line or self.line}: {problem}")


def _remedy(found: str) -> str:
    if found.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "Resolve the merge conflict."
    if found.startswith("/*"):
        return "Close the comment with */."
    if found.startswith("{"):
        return "Look for a missing } before it."
    if found.startswith("(") and re.search(r"\d,\d", found):
        return "Write decimals with a point, not a comma."
    if "\u201c" in found or "\u201d" in found:
        return 'Use straight quotes (").'
    return "Correct the line, or save the map again from the editor."
