"""What to offer for a rule that cannot be read."""

import difflib
import re
from collections.abc import Iterable, Sequence

_MOST_CLOSE = 3  # phrases that are offered as what was meant
_MOST_LISTED = 12  # if none is close
_ALIKE = 0.75  # the similarity from which a word is a slip for another
_FILLERS = {"a", "an", "at", "is", "it", "its", "of", "the", "to"}


def offer(typed: Sequence[str], phrases: Iterable[str]) -> str:
    """A sentence with the phrases that are most like the typed words, or else with some of all."""
    likeness = {phrase: _likeness(typed, phrase) for phrase in phrases}
    best = sorted((one for one in likeness if likeness[one][0]), key=likeness.__getitem__, reverse=True)
    if close := [one for one in best[:_MOST_CLOSE] if likeness[one][0] == likeness[best[0]][0]]:
        return f"Did you mean {' or '.join(close)}?"
    more = ", or another phrase that the manual lists" * (len(likeness) > _MOST_LISTED)
    return f"Expected {' or '.join(list(likeness)[:_MOST_LISTED])}{more}."


def _likeness(typed: Sequence[str], phrase: str) -> tuple[int, int]:
    """How many of a quoted phrase's telling words were typed, and how few were not."""
    words = [
        word for word in re.findall(r"\w\w+", phrase.lower()) if word not in _FILLERS and phrase[0] == "'"
    ]
    found = sum(bool(difflib.get_close_matches(word, typed, 1, _ALIKE)) for word in words)
    return found, found - len(words)
