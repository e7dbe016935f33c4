"""Bits of text that the terminal and the pages share."""

import os
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path


def command_line(*words: str | Path) -> str:
    """A command that the user can paste. A launcher may say how it is itself called."""
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"{os.environ.get('EVOARENA_COMMAND', 'evoarena')} {quote([str(word) for word in words])}"


def score_text(score: float, low: float, high: float) -> str:
    return f"score {score:.3f}, 95% interval {low:.3f} to {high:.3f}"


def place_text(position: Iterable[float]) -> str:
    return "(" + " ".join(f"{round(x, 0 if abs(x) >= 100 else 1) + 0.0:g}" for x in position) + ")"
