"""What all commands share in what they print and in how they end."""

import functools
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import is_dataclass
from typing import Any

import typer

from evoarena.common.errors import InputError
from evoarena.common.wording import command_line

# Exit codes.
FOUND_PROBLEMS = 1
BAD_INPUT = 2
UNDECIDED = 3
INTERRUPTED = 130


def say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """The text without control characters: names come from files, and must not drive the terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def answer(as_json: bool, data: object, text: str) -> None:
    """Print the text, or else the data as JSON. The data may hold results, estimates and paths."""
    print(json.dumps(data, indent=2, default=_plain) if as_json else printable(text))


def _plain(thing: Any) -> object:
    from evoarena.common.statistics import Estimate  # NumPy is slow to import

    return thing.data if isinstance(thing, Estimate) else vars(thing) if is_dataclass(thing) else str(thing)


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Rows as aligned text: the first column to the left, the others to the right."""
    lines = [list(heading), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            [first.ljust(widths[0]), *(cell.rjust(w) for cell, w in zip(rest, widths[1:], strict=True))]
        )
        for first, *rest in lines
    )


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Run a command so that bad input and Ctrl-C end with a message and an exit code, not a traceback."""

    @functools.wraps(command)
    def run(*arguments: Any, **options: Any) -> None:
        try:
            command(*arguments, **options)
        except InputError as error:
            say(f"Error: {error}")
            raise typer.Exit(BAD_INPUT) from None
        except OSError as error:
            if error.filename is None:
                raise
            say(f"Error: {str(error.filename)[:200]}: {error.strerror}. Check the path.")
            raise typer.Exit(BAD_INPUT) from None
        except KeyboardInterrupt as interrupt:
            folder = getattr(interrupt, "folder", None)
            say(f"Interrupted. Go on with: {command_line('resume', folder)}" if folder else "Interrupted.")
            raise typer.Exit(INTERRUPTED) from None

    return run
