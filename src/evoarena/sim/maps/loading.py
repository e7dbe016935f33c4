"""From the name that a user gives a map to its level."""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from evoarena.common.errors import InputError, nearest, suggestion
from evoarena.common.text import read_bytes, read_text
from evoarena.sim.maps.archive import bare_name, load_from_archive
from evoarena.sim.maps.bsp import parse_bsp
from evoarena.sim.maps.companion import Companion, companion_path, read_companion
from evoarena.sim.maps.editor import parse_map
from evoarena.sim.maps.installed import installed_maps, locate_maps
from evoarena.sim.maps.level import Level
from evoarena.sim.maps.limits import MAX_EDITOR_BYTES, MAX_MAP_BYTES
from evoarena.sim.maps.mesh import MESH_SUFFIXES, load_mesh
from evoarena.sim.maps.shader_search import find_shaders
from evoarena.sim.maps.sketch import parse_sketch
from evoarena.sim.maps.sketch.syntax import read_sketch

_BUNDLED = Path(__file__).parent / "bundled"
_GAME = "openarena:"
_SKETCH_SUFFIXES = (".sketch", ".txt")
_ARCHIVE_SUFFIXES = (".pk3", ".zip")
_SUFFIXES = (".bsp", ".map", *_ARCHIVE_SUFFIXES, *_SKETCH_SUFFIXES, *MESH_SUFFIXES)
_IN_ARCHIVE = re.compile(r"(.+\.(?:pk3|zip)):(.*)", re.IGNORECASE)


class _MapFile(NamedTuple):
    path: Path
    member: str = ""  # the map's name, within an archive


def load_level(name: str, base: Path | None = None) -> Level:
    """A bundled map, a file, `archive.pk3:name` or `openarena:name`. Relative paths start from `base`."""
    name = name.strip()
    if not name or "\0" in name:
        raise InputError(f"{name!r} is not a map's name. {suggestion('', _bundled_files())}")
    return _load_file(*(_own_file(name, base) or _named_file(name)))


def lasting_name(name: str, base: Path) -> str:
    """A name of a map that `load_level` has read, by which it is found from any folder."""
    if not (own := _own_file(name, base)):
        return name.strip()
    path = own.path.resolve()
    with contextlib.suppress(ValueError, RuntimeError):  # a file that is passed on should not name its user
        path = "~" / path.relative_to(Path.home())
    return f"{path}:{own.member}" if own.member else str(path)


def is_map_file(path: Path) -> bool:
    """Whether a file's ending is that of a map. A .txt file could be anything, so it does not count."""
    return path.suffix.lower() in set(_SUFFIXES) - {".txt"}


def compiled_file(name: str) -> Path | None:
    """The archive or .bsp that `load_level` has read a map from; None for any other kind."""
    path = (_own_file(name, None) or _named_file(name)).path
    return path if path.suffix.lower() in (".bsp", *_ARCHIVE_SUFFIXES) else None


def companion_of(name: str) -> Companion:
    """What the file beside a map that `load_level` has read says."""
    if not (own := _own_file(name, None)):
        return Companion()
    path, companion = own.path, read_companion(own.path)
    if path.suffix.lower() not in MESH_SUFFIXES and companion.model_fields_set & {"mesh", "entities"}:
        raise InputError(f"{companion_path(path)}: [mesh] and [[entities]] are only for a mesh. Remove them.")
    return companion


def bundled_maps() -> dict[str, str]:
    """Each bundled map's name and one-line description."""
    files = _bundled_files().items()
    return {name: read_sketch(read_text(path), str(path)).settings.description for name, path in files}


def _bundled_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUNDLED.glob("*.sketch"))}


def _own_file(name: str, base: Path | None) -> _MapFile | None:
    """The user's file that `name` stands for, or None if it names a bundled or an installed map."""
    name = name.strip()
    if name.lower().startswith(_GAME) or name.lower() in _bundled_files():
        return None
    in_archive = _IN_ARCHIVE.fullmatch(name)
    file, member = in_archive.groups() if in_archive else (name, "")
    return _MapFile(_find_file(file, base), member)


def _named_file(name: str) -> _MapFile:
    """The file of a bundled or an installed map."""
    name = name.strip().lower()
    if not name.startswith(_GAME):
        return _MapFile(_bundled_files()[name])
    name = bare_name(name.removeprefix(_GAME))
    located, unreadable = locate_maps()
    if name not in located:
        skipped = "".join(f" {path} is damaged, and was not searched." for path in unreadable[:3])
        raise InputError(f"OpenArena has no map '{name}'. {suggestion(name, located)}{skipped}")
    return _MapFile(located[name], name)


def _load_file(path: Path, member: str) -> Level:
    suffix = path.suffix.lower()
    if suffix == ".bsp":
        return parse_bsp(read_bytes(path, MAX_MAP_BYTES), path.stem.lower(), str(path), find_shaders(path)[0])
    if suffix == ".map":
        return parse_map(read_text(path, MAX_EDITOR_BYTES), path.stem.lower(), path)
    if suffix in _ARCHIVE_SUFFIXES:
        return load_from_archive(path, member, find_shaders(path, is_archive=True)[0])
    if suffix in _SKETCH_SUFFIXES:
        return parse_sketch(read_text(path), path.stem.lower(), str(path))
    if suffix in MESH_SUFFIXES:
        return load_mesh(path)
    remedy = "Give a .bsp, .map, .pk3, .glb, .gltf, .obj, .sketch or .txt file."
    raise InputError(f"{path}: is not a kind of map that can be read. {remedy}")


def _find_file(name: str, base: Path | None) -> Path:
    """The file called `name`, in other letter case if need be."""
    path = Path(name)
    with contextlib.suppress(RuntimeError):  # an account with no home folder
        path = path.expanduser()
    path = base / path if base else path
    beside: list[Path] = []
    with contextlib.suppress(OSError, UnicodeError):
        if path.is_file():
            return path
        beside = [other for other in path.parent.iterdir() if other.suffix.lower() in _SUFFIXES]
        matches = [other for other in beside if other.name.lower() == path.name.lower() and other.is_file()]
        if len(matches) == 1:
            return matches[0]
    raise _not_found(name, path, [other.name for other in beside if other.name != path.name])


def _not_found(name: str, path: Path, beside: list[str]) -> InputError:
    if path.suffix or Path(name).name != name:
        match = nearest(path.name, beside)
        remedy = f"Did you mean '{match}'?" if match else "Check the path."
        return InputError(f"{path}: no such file. {remedy}")
    known = {Path(other).stem: other for other in (*beside, *_bundled_files())}
    known = {other: _GAME + other for other in installed_maps()} | known
    if match := nearest(name.rpartition(":")[2], known):
        return InputError(f"There is no map '{name}'. Did you mean '{known[match]}'?")
    return InputError(
        f"There is no map '{name}'. Give a bundled map ({', '.join(_bundled_files())}), "
        "a .bsp, .map, .pk3, .glb, .obj or .sketch file, archive.pk3:name or openarena:name."
    )
