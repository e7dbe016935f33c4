"""The SQLite file of a run: its tables, opening it, and what its failures mean to a user."""

import errno
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evoarena.common.errors import InputError

FILE_NAME = "run.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"EvoA")

# Every BLOB is compressed with zlib, whose checksum also reveals damage that SQLite would not notice.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE attachments (name TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE notes (name TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE generations (
    number INTEGER PRIMARY KEY,
    best_fitness REAL NOT NULL,
    mean_fitness REAL NOT NULL,
    seconds REAL NOT NULL,
    digest TEXT NOT NULL,
    population BLOB NOT NULL,
    statistics BLOB NOT NULL
);
CREATE TABLE phases (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    result BLOB NOT NULL,
    statistics BLOB NOT NULL
);
"""

_BUSY_SECONDS = 30  # s to wait while another process writes


def connect(folder: Path, *, write: bool) -> sqlite3.Connection:
    """Open the run in `folder`, if it is one that this version understands.

    The file keeps SQLite's rollback journal. A write-ahead log would work neither in a read-only folder
    nor on a cluster's network disk.
    """
    path = folder / FILE_NAME
    if not path.is_file():
        reason = f"it has no {FILE_NAME}" if folder.exists() else "there is no such folder"
        inside = next(folder.glob(f"*/{FILE_NAME}"), None) if folder.is_dir() else None
        example = f", such as {inside.parent}" if inside else ""
        raise InputError(f"{folder}: not a run, for {reason}. Give the folder that evolve made{example}.")
    # Readers ask for "rw" too, so that SQLite may undo a transaction that a crash cut short.
    # It opens a write-protected file all the same.
    connection = sqlite3.connect(_uri(path) + "?mode=rw", timeout=_BUSY_SECONDS, uri=True)
    try:
        connection.execute(f"PRAGMA query_only = {not write}")
        _check_format(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


def _uri(path: Path) -> str:
    # SQLite refuses a URI with a host, so a Windows network path must keep its server in the path.
    address = path.resolve().as_uri().removeprefix("file:")
    return f"file:{address}" if address.startswith("///") else f"file://{address}"


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise InputError(f"{path}: not a run of evoarena. Give the folder that evolve made.")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path}: has format version {version}, and this evoarena reads up to {FORMAT_VERSION}. "
            "Upgrade evoarena."
        )


def damaged(folder: Path, reason: object) -> InputError:
    return InputError(
        f"{folder / FILE_NAME}: damaged, or not a run of evoarena ({reason}). "
        "Restore it from a copy, or start the run again in another folder."
    )


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn failures of the disk or the database into an `InputError` with the remedy."""
    try:
        yield
    except (zlib.error, UnicodeDecodeError) as error:
        raise damaged(folder, error) from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise _full(folder) from error
        raise _unusable(folder, error.strerror) from error
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        raise _explanation(folder, error) from error


def _explanation(folder: Path, error: sqlite3.DatabaseError) -> InputError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:  # the low byte is the kind of error
        case sqlite3.SQLITE_FULL:
            return _full(folder)
        case sqlite3.SQLITE_IOERR:
            return InputError(f"{folder}: {error}. Check that the disk works and has room, and try again.")
        case sqlite3.SQLITE_BUSY:
            return InputError(f"{folder}: another program has locked {FILE_NAME}. Close it, and try again.")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return _unusable(folder, error)
        case _:
            return damaged(folder, error)


def _full(folder: Path) -> InputError:
    return InputError(f"{folder}: the disk is full. Make room and try again; what was saved is safe.")


def _unusable(folder: Path, reason: object) -> InputError:
    return InputError(
        f"{folder}: cannot be used ({reason}). Keep the run in a folder that you may read and write."
    )
