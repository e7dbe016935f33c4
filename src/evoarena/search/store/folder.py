"""A run's folder: claiming a new one, and keeping a second writer out."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from evoarena.common.errors import InputError
from evoarena.search.store.database import FILE_NAME, explained

LOCK_NAME = ".evoarena.lock"

# A new database is built under this name, and gets its real one only when it is complete.
DRAFT_NAME = ".evoarena.draft"

_LITTER = ".DS_Store", "Thumbs.db", "desktop.ini"  # which file managers leave in a folder that they show


def check_free(folder: Path) -> None:
    """Refuse a place where a new run would meet someone's files. What a killed start left does not count."""
    with explained(folder):
        if not folder.exists():
            return
        if not folder.is_dir():
            raise InputError(f"{folder}: is a file. Give a new or empty folder for the run.")
        if (folder / FILE_NAME).exists():
            raise InputError(f"{folder}: already holds a run. Resume it, or give another folder.")
        if any(path.name not in (LOCK_NAME, DRAFT_NAME, *_LITTER) for path in folder.iterdir()):
            raise InputError(f"{folder}: is not empty. Give a new or empty folder for the run.")


def take_lock(folder: Path) -> BaseFileLock:
    """Lock a run for writing. The system drops the lock when its process ends, in whatever way."""
    lock = FileLock(folder / LOCK_NAME, timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"{folder}: another process is working on this run. Wait for it, or stop it."
        ) from None
    return lock
