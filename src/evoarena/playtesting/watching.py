"""Noticing each time that a map, or a file that it is checked with, is saved."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.sim.maps.companion import companion_path, read_companion
from evoarena.sim.maps.loading import own_file

_PAUSE = 0.1  # s between two looks. A file must also have rested so long, since editors write in parts


def watched_file(map: str) -> Path:
    if (path := own_file(map)) is None:
        raise InputError(
            f"{map}: comes with evoarena or the game, and never changes. Watch a file of your own."
        )
    return path


def saves(map_file: Path, rules: str | None) -> Iterator[None]:
    """Yield at once, and then after each save."""
    checked = seen = _stamps(map_file, rules)
    yield
    while True:
        time.sleep(_PAUSE)
        before, seen = seen, _stamps(map_file, rules)
        if seen == before != checked and map_file in seen:
            checked = seen
            yield


def _stamps(map_file: Path, rules: str | None) -> dict[Path, tuple[int, int]]:
    paths, stamps = [map_file, companion_path(map_file), *([Path(rules)] if rules else [])], {}
    with contextlib.suppress(InputError):  # the check tells of that
        paths += [map_file.parent / name for name in [read_companion(map_file).dialect] if name]
    for path in paths:
        with contextlib.suppress(OSError, ValueError):  # an editor may move the old file away first
            stamps[path] = (status := path.stat()).st_mtime_ns, status.st_size
    return stamps
