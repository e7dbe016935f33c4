"""Which evoarena this is."""

import functools
from importlib import metadata
from pathlib import Path

from evoarena.common import plugins
from evoarena.common.cache import content_key

__version__ = metadata.version("evoarena")


@functools.cache
def release() -> str:
    """The version, with a hash of the source that tells two checkouts of it apart."""
    paths = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    source = content_key(*(path.read_bytes().replace(b"\r\n", b"\n") for path in paths))
    return f"{__version__}+{source[:12]}"


def release_with_plugins() -> str:
    return f"{release()} with the plugins {plugins.loaded_text()}" if plugins.LOADED else release()
