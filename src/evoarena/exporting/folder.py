"""Putting exported files into a folder, without losing what the user has changed there."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.text import read_text, write_atomically

LEDGER = ".evoarena-export.json"  # a hash of each file as it was written
_VERSION = 1


def write_files(folder: Path, files: Mapping[str, str], overwrite: bool) -> list[Path]:
    """A refusal comes before anything is written."""
    contents, written = {name: text.encode() for name, text in files.items()}, _read_ledger(folder)
    hashes = {name: _hash(content) for name, content in contents.items()}
    try:
        there = {name: _hash((folder / name).read_bytes()) for name in files if (folder / name).exists()}
        edited = [name for name, found in there.items() if found not in (hashes[name], written.get(name))]
        if edited and not overwrite:
            raise InputError(
                f"{folder}: has {', '.join(edited)} with changes that export did not make. "
                "Choose another folder, or give --overwrite to lose them."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            write_atomically(folder / name, content)
        ledger = {"version": _VERSION, "files": written | hashes}
        write_atomically(folder / LEDGER, json.dumps(ledger, indent=2, sort_keys=True).encode() + b"\n")
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be written to ({error.strerror}). Choose another folder."
        ) from error
    return [folder / name for name in files]


def _hash(content: bytes) -> str:
    """Git may have changed the line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _read_ledger(folder: Path) -> dict[str, str]:
    """One that cannot be read vouches for nothing."""
    try:
        ledger = json.loads(read_text(folder / LEDGER))
        return dict(ledger["files"]) if ledger["version"] == _VERSION else {}
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}
