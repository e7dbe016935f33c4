"""Libraries that only some features need, and that a user may not have installed."""

import importlib
import logging
import sys
from types import ModuleType

from evoarena.common.errors import InputError
from evoarena.common.wording import shell_line


def optional_module(name: str, needed_by: str) -> ModuleType:
    """Import `name`, or say how to install the library, which must be called as its top package is."""
    library = name.partition(".")[0]
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        command = shell_line(sys.executable, "-m", "pip", "install", library)  # a bare pip may be another's
        raise InputError(f"{needed_by} needs the {library} library. Install it with: {command}") from None


def hush_dask() -> None:
    """Silence Dask's tracebacks in a process of our own, which words a cluster's failures itself."""
    for part in ("batched", "cfexecutor", "client", "comm.core", "comm.tcp", "core", "utils"):
        logging.getLogger(f"distributed.{part}").disabled = True
