"""Writing results into a folder without losing anything that a person has written or edited there.

A hidden file in the folder has a hash of each result as it was written, and says what it was made from.
Only a file that still has that hash, and is of the same thing, is ever replaced or removed unasked.
"""

import hashlib
import itertools
import json
import logging
from collections.abc import Container
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.text import write_file

FILE_NAME = ".evoarena-files.json"

_VERSION = 1

log = logging.getLogger(__name__)


class Ledger:
    """The hashes of the results in one folder. If it is missing or damaged, all files count as edited."""

    def __init__(self, folder: Path, file_name: str = FILE_NAME) -> None:
        self._path = folder / file_name
        self._hashes: dict[str, str] = {}
        self._sources: dict[str, str] = {}  # a hash of what each file was made from
        self._stand_ins: dict[str, str] = {}  # the file that was written in place of one that was in the way
        try:
            kept = json.loads(self._path.read_bytes())
            parts = [dict(kept.get(part, {})) for part in ("files", "sources", "stand_ins")]
        except (OSError, ValueError, TypeError, AttributeError, RecursionError):
            return
        self._hashes, self._sources, self._stand_ins = parts

    @property
    def exists(self) -> bool:
        return self._path.exists()

    def is_intact(self, path: Path) -> bool:
        """Whether the file is still as it was written."""
        return path.is_file() and _hash(path.read_bytes()) == self._hashes.get(path.name)

    def may_replace(self, path: Path, content: bytes, source: str = "") -> bool:
        """Whether writing this content there would lose nothing but an earlier result of the same source."""
        if not path.exists() or (path.is_file() and _hash(path.read_bytes()) == _hash(content)):
            return True
        return self.is_intact(path) and self._sources.get(path.name) == _hash(source.encode(errors="replace"))

    def latest(self, path: Path) -> Path:
        """The file that last got what was meant for this one."""
        return path.with_name(Path(str(self._stand_ins.get(path.name, path.name))).name)

    def write(self, path: Path, content: bytes, source: str = "") -> None:
        write_file(path, content)
        self._hashes[path.name], self._sources[path.name] = (
            _hash(content),
            _hash(source.encode(errors="replace")),
        )
        self._keep()

    def save(self, path: Path, content: bytes, source: str = "") -> Path:
        """Write the file or, if something is in its way, the first free one of NAME-2, NAME-3 and so on."""
        if (latest := self.latest(path)).exists() and self._hashes.get(latest.name) == _hash(content):
            return latest  # it has nothing new, whatever has been made of it since
        numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
        free = next(
            one for one in itertools.chain([path], numbered) if self.may_replace(one, content, source)
        )
        if free != path:
            log.warning("%s is edited or of something else, so it stays. The new one is %s.", path, free.name)
        self._stand_ins[path.name] = free.name
        self.write(free, content, source)
        return free

    def remove_all_but(self, kept: Container[Path]) -> None:
        """Remove the results that are out of date and that nobody has edited."""
        for path in (self._path.with_name(Path(name).name) for name in list(self._hashes)):
            if path not in kept and self.is_intact(path):
                path.unlink()

    def _keep(self) -> None:
        stand_ins = {name: other for name, other in self._stand_ins.items() if other != name}
        kept = {"version": _VERSION, "files": self._hashes, "sources": self._sources, "stand_ins": stand_ins}
        write_file(self._path, json.dumps(kept, indent=2, sort_keys=True) + "\n")


def save(path: Path, content: str | bytes, source: str = "") -> Path:
    """Write a result whose name the user did not choose, and give the name that it got."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        return Ledger(path.parent).save(path, data, source)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Mend that, and try again.") from error


def latest(path: Path) -> Path:
    """The file that `save` last wrote for this path."""
    return Ledger(path.parent).latest(path)


def _hash(content: bytes) -> str:
    """A hash of the content that ignores line ends, since Git may change those."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
