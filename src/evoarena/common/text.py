"""Reading and writing files: one way in for every text file, and writes that never leave half a file."""

import json
import os
import uuid
from pathlib import Path

from evoarena.common.errors import InputError

MAX_TEXT_BYTES = 1_000_000

# What word processors and web pages put in place of the plain character.
_LOOKALIKES = str.maketrans({"\u00a0": " ", "\u2212": "-", "\ufeff": None, "\u200b": None})


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, which may hold at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    if too_large or len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes. Is it the right file?")
    return data


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file with `\\n` line ends, whether it is in UTF-8 or UTF-16."""
    data = read_bytes(path, limit)
    text = data.decode(json.detect_encoding(data), errors="replace")
    if "\0" in text:
        raise InputError(f"{path}: not a text file. Save it as plain text (UTF-8).")
    return plain_text(text)


def plain_text(text: str) -> str:
    """The text with `\\n` line ends, and without what editors slip in."""
    return text.replace("\r\n", "\n").replace("\r", "\n").translate(_LOOKALIKES).rstrip("\x1a")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a reader or a crash never meets half a file."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, content: str | bytes) -> None:
    """A result for the user, with the folders above it."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
    except OSError as error:
        remedy = "Mend that, and run the command again or resume its run."
        raise InputError(f"{path}: cannot be written ({error.strerror}). {remedy}") from error
