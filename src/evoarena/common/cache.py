"""A folder of results that are costly to make again, each named by a hash of what it was made from.

The cache is only ever a short cut: a damaged entry counts as missing, and a folder that cannot be
written is done without.
"""

import contextlib
import hashlib
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args

import platformdirs

from evoarena.common.text import write_atomically

Shelf = Literal["graphs", "judges", "kernels", "programs", "weapons"]

MOST_BYTES = 1_000_000_000  # of all shelves together; the compiled engine takes about 15 MB

_KEEP_UNUSED_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = 32
_LONGEST_TURN = 300  # s
_ENTRY_NAME = re.compile(r"[0-9a-f]{32}|\.[0-9a-f]{32}\.[0-9a-f]{32}\.part")  # a key, or a half-written entry


def cache_folder() -> Path:
    return Path(os.environ.get("EVOARENA_CACHE") or platformdirs.user_cache_dir("evoarena", appauthor=False))


@contextlib.contextmanager
def taking_turns(job: str) -> Iterator[None]:
    """Lock an entry, so that only one process makes it. The wait for a hung process is limited."""
    from filelock import FileLock  # slow to import

    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, NotImplementedError):  # a timeout is an OSError
            held.enter_context(FileLock(cache_folder() / f"{job}.lock", _LONGEST_TURN))
        yield


def content_key(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8, "little"))
        digest.update(data)
    return digest.hexdigest()[:32]


def fetch(shelf: Shelf, key: str) -> bytes | None:
    path = cache_folder() / shelf / key
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if hashlib.sha256(data).digest() != checksum:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return data


def keep(shelf: Shelf, entries: dict[str, bytes]) -> None:
    """Store entries under keys from `content_key`, and make room for them."""
    folder = cache_folder() / shelf
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        for key, data in entries.items():
            write_atomically(folder / key, hashlib.sha256(data).digest() + data)
        _trim()


def _trim() -> None:
    """Drop what nothing has used for a month, and the least recently used of what exceeds `MOST_BYTES`.

    Files that are not named like entries stay, since a user may have chosen a folder that holds other things.
    """
    entries = []
    for path in (path for shelf in get_args(Shelf) for path in (cache_folder() / shelf).glob("*")):
        if _ENTRY_NAME.fullmatch(path.name):
            with contextlib.suppress(FileNotFoundError):  # another process may be trimming too
                status = path.stat()
                entries.append((status.st_mtime, status.st_size, path))
    total = 0
    for used_at, size, path in sorted(entries, reverse=True):
        total += size
        if total > MOST_BYTES or time.time() - used_at > _KEEP_UNUSED_SECONDS:
            path.unlink(missing_ok=True)
