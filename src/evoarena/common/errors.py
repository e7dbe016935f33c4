"""The error for a user's mistake, and help in wording it."""

import difflib
import re
from collections.abc import Iterable

CLOSE = 0.88  # the likeness of two words that differ by a slip of the fingers, and not by intent


class InputError(ValueError):
    """Bad input. The message names the place and the remedy; the command line prints it and exits with 2."""


class ClusterError(InputError):
    """The scheduler or a worker is at fault, and nothing that was asked for."""


class MatchError(InputError):
    """A match could not be played to its end. The message names its bots and its seed."""


class PluginError(InputError):
    """A user's compiled code failed while it ran. The message names the function and its file."""


class JudgeError(InputError):
    """A user's own judge gave no usable answer. The message shows the bot and the seed."""


def comma_hint(text: str) -> str:
    """A sentence to add to the refusal of a number, if it has a decimal comma."""
    return " Write a decimal point, not a comma." if re.search(r"\d,\d", text) else ""


def nearest(word: str, choices: Iterable[str], likeness: float = 0.55) -> str | None:
    """The choice that `word` is most likely a slip for, whatever its letter case."""
    by_lower = {choice.lower(): choice for choice in choices}
    found = difflib.get_close_matches(word.lower()[:100], by_lower, n=1, cutoff=likeness)
    return by_lower[found[0]] if found else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists the choices if none is near."""
    names = sorted(choices)
    if match := nearest(word, names):
        return f"Did you mean '{match}'?"
    more = ", ..." if len(names) > 40 else "."
    return f"Choose from: {', '.join(names[:40])}{more}" if names else "There are none."
