"""Starting a program so that neither it nor any process that it starts outlives its use."""

import contextlib
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import psutil

# It leads a process group, and kills the whole group once its input closes. The system closes that input
# however we end, so even `kill -9` leaves nothing behind.
_WATCHDOG = ("/bin/sh", "-c", "read _; kill -s KILL 0")


@contextlib.contextmanager
def supervised(command: Sequence[str], folder: Path, stdin: IO[bytes]) -> Iterator["subprocess.Popen[bytes]"]:
    """The running program, with both its outputs in `stdout`. Leaving kills it and all that it started."""
    with _killed_group() as group:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            process_group=group,
        )
        try:
            yield process
        finally:
            _kill_with_descendants(process)


@contextlib.contextmanager
def _killed_group() -> Iterator[int | None]:
    """A process group that is killed on leaving, which reaches processes whose parent has ended.

    Windows has no such groups.
    """
    if os.name == "nt":
        yield None
        return
    with subprocess.Popen(_WATCHDOG, stdin=subprocess.PIPE, process_group=0) as watchdog:
        yield watchdog.pid


def _kill_with_descendants(process: "subprocess.Popen[bytes]") -> None:
    """Kill a process and its descendants, even those that left its group, as `setsid` does."""
    descendants = []
    if process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            descendants = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for descendant in descendants:
        with contextlib.suppress(psutil.Error):  # it has ended, or belongs to another user
            descendant.kill()
    process.wait()
