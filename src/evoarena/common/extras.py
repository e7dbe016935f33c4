"""Libraries that only some features need, and that a user may not have installed."""

import importlib
import logging
import os
import shlex
import subprocess
import sys
from types import ModuleType

from evoarena.common.errors import InputError


def optional_module(name: str, needed_by: str) -> ModuleType:
    """Import `name`, or say how to install the library, which must be called as its top package is."""
    library = name.partition(".")[0]
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        raise InputError(
            f"{needed_by} needs the {library} library. Install it with: {_python()} -m pip install {library}"
        ) from None


def hush_dask() -> None:
    """For a process of our own, which words a cluster's failures itself. Dask would log tracebacks too."""
    for part in ("batched", "cfexecutor", "client", "comm.core", "comm.tcp", "core", "utils"):
        logging.getLogger(f"distributed.{part}").disabled = True


def _python() -> str:
    """This very interpreter, as a shell wants it written: a bare `pip` may belong to another."""
    return subprocess.list2cmdline([sys.executable]) if os.name == "nt" else shlex.quote(sys.executable)
