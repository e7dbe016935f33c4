"""Bits of text that the terminal and the pages share."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path

from evoarena.common import plugins
from evoarena.common.errors import InputError


def command_line(*words: str | Path) -> str:
    """A command that the user can paste. A launcher may say how it is itself called."""
    options = [word for one in plugins.LOADED.values() if one.file for word in ("--plugin", one.file)]
    return f"{os.environ.get('EVOARENA_COMMAND', 'evoarena')} {shell_line(*options, *words)}"


def shell_line(*words: str | Path) -> str:
    return " ".join(map(quoted_for_windows if os.name == "nt" else shlex.quote, map(str, words)))


def quoted_for_windows(word: str) -> str:
    """A word quoted for Windows' shells, which heed signs such as & and ( that `list2cmdline` leaves bare."""
    text = subprocess.list2cmdline([word])
    return text if text.startswith('"') or re.fullmatch(r"[\w./:\\=+-]+", word) else f'"{text}"'


def words_of(line: str) -> list[str]:
    """The reverse of `shell_line`. On Windows a backslash is part of a path."""
    try:
        return shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError:
        raise InputError(f"The command {line!r} has an open quote. Close it.") from None


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(names: Iterable[str]) -> str:
    """The names as in "a, b and c"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def conditions_text(map: str, rules: str, mode: str) -> str:
    return f"{mode} on {map} under the {rules} rules"


def score_text(score: float, low: float, high: float) -> str:
    return f"score {score:.3f}, 95% interval {low:.3f} to {high:.3f}"


def place_text(position: Iterable[float]) -> str:
    return "(" + " ".join(f"{round(x, 0 if abs(x) >= 100 else 1) + 0.0:g}" for x in position) + ")"
