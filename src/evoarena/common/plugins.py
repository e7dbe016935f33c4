"""Users' own modules, which add senses, statistics and optimisers through `evoarena.extend`."""

import importlib
import os
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from evoarena.common.cache import content_key
from evoarena.common.errors import InputError, suggestion

VARIABLE = "EVOARENA_PLUGINS"
HOW_TO_LOAD = "Import its module first, or begin the command with: evoarena --plugin FILE.py"

_Part = TypeVar("_Part")


class Plugin(NamedTuple):
    file: Path | None  # None for a script or a notebook, which no other process can import
    source: str  # a hash


LOADED: dict[str, Plugin] = {}  # by module, in the order of their first additions
ADDED: dict[str, dict[str, Any]] = {}  # their functions and classes, by module and name


class Additions(dict[str, _Part]):
    """What plugins have added of one kind, by name."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __missing__(self, name: str) -> _Part:
        others = f" {suggestion(name, self)}" if self else ""
        raise InputError(f"no plugin has added the {self._kind} '{name}'. {HOW_TO_LOAD}{others}")


def note(addition: Any) -> Plugin:
    name = addition.__module__
    file = None if name == "__main__" else getattr(sys.modules.get(name), "__file__", None)
    source = Path(file).read_bytes().replace(b"\r\n", b"\n") if file else b""
    LOADED[name] = Plugin(Path(file) if file else None, content_key(source)[:12])
    ADDED.setdefault(name, {})[addition.__name__] = addition
    return LOADED[name]


def importable() -> list[str]:
    return [name for name, plugin in LOADED.items() if plugin.file]


def loaded_text() -> str:
    return ", ".join(f"{name}+{plugin.source}" for name, plugin in sorted(LOADED.items()))


def load_from_environment() -> None:
    load(filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)))


def load(names: Iterable[str]) -> None:
    """Import plugins, each given as a file or as an installed module."""
    for name in names:
        path = Path(name).resolve() if name.lower().endswith(".py") else None
        if path and not path.is_file():
            raise InputError(f"There is no plugin file '{name}'. Check the path.")
        if path and str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # for the processes that compile it, too
        try:
            module = importlib.import_module(path.stem if path else name)
        except Exception as error:
            own = [at for at in traceback.extract_tb(error.__traceback__) if Path(at.filename) == path]
            line = f", line {own[-1].lineno}" if own else ""
            raise InputError(
                f"{name}{line}: the plugin fails with {type(error).__name__}: {error}"
            ) from error
        if path and Path(getattr(module, "__file__", None) or "").resolve() != path:
            raise InputError(f"{name}: Python has another module called {path.stem}. Rename the file.")
