"""From the name that a user gives a map to its level."""

import contextlib
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from evoarena.common.errors import InputError, nearest, suggestion
from evoarena.common.text import read_bytes, read_text
from evoarena.sim.maps import edits
from evoarena.sim.maps.additions import with_guesses, with_points
from evoarena.sim.maps.archive import bare_name, load_from_archive
from evoarena.sim.maps.bsp import parse_bsp
from evoarena.sim.maps.companion import Companion, companion_path, read_companion
from evoarena.sim.maps.dialects.choosing import USUAL, Clues, bundled_dialects, dialect_of, load_dialect
from evoarena.sim.maps.dialects.schema import Dialect
from evoarena.sim.maps.dialects.translating import translated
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
SKETCH_SUFFIXES = (".sketch", ".txt")
_ARCHIVE_SUFFIXES = (".pk3", ".zip")
_SUFFIXES = (".bsp", ".map", edits.SUFFIX, *_ARCHIVE_SUFFIXES, *SKETCH_SUFFIXES, *MESH_SUFFIXES)
_WAYS_IN = {
    (
        ".vmf",
        ".vmx",
        ".vmap",
    ): "Import it into Blender, say with the Plumber add-on, and export that as a .glb file.",
    (".rmf", ".jmf"): "Export it from Hammer or J.A.C.K. as a .map file.",
    (".blend", ".fbx", ".dae", ".stl", ".3ds"): "Open it in Blender, and export it as a .glb file.",
    (".unity", ".prefab"): "Export the scene from Unity as a .glb file, with the glTFast package.",
    (".umap", ".t3d", ".ut2", ".unr"): "Export the level from Unreal's editor as a .glb or an .obj file.",
    (".pak", ".wad"): "Give the .map file from which the level was compiled.",
}
_IN_ARCHIVE = re.compile(r"(.+\.(?:pk3|zip)):(.*)", re.IGNORECASE)


class _MapFile(NamedTuple):
    path: Path
    member: str = ""  # the map's name, within an archive


def load_level(name: str, base: Path | None = None) -> Level:
    """A bundled map, a file, `archive.pk3:name` or `openarena:name`. Relative paths start from `base`."""
    name = name.strip()
    if not name or "\0" in name:
        raise InputError(f"{name!r} is not a map's name. {suggestion('', _bundled_files())}")
    if not (own := _own_file(name, base)):
        return _load_file(*_named_file(name), bundled_dialects()[USUAL])
    companion, beside = _checked_companion(own.path), companion_path(own.path)
    stated = [one for one in companion.entities if not one.guessed]
    if own.path.suffix.lower() in MESH_SUFFIXES:
        level = load_mesh(own.path, companion.mesh, stated)
    else:
        dialect = load_dialect(companion.dialect, beside.parent, str(beside)) if companion.dialect else None
        level = with_points(_load_file(*own, dialect), stated)
    return with_guesses(level, companion.entities, guesses_advice(own.path))


def guesses_advice(map_file: Path) -> str:
    return f"Edit them in {companion_path(map_file).name}, or place your own in the map."


def own_file(name: str, base: Path | None = None) -> Path | None:
    """The user's file that `load_level` has read a map from; None for a bundled or an installed one."""
    return own.path if (own := _own_file(name, base)) else None


def file_of(name: str) -> Path:
    """The file or archive that `load_level` has read a map from."""
    return (_own_file(name, None) or _named_file(name)).path


def full_name(name: str, base: Path | None) -> str:
    """A name of a map that `load_level` has read, with the whole path of its file if it is the user's."""
    if not (own := _own_file(name, base)):
        return name.strip()
    return f"{own.path.resolve()}:{own.member}" if own.member else str(own.path.resolve())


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
    path = file_of(name)
    return path if path.suffix.lower() in (".bsp", *_ARCHIVE_SUFFIXES) else None


def companion_of(name: str) -> Companion:
    """What the file beside a map that `load_level` has read says."""
    return _checked_companion(path) if (path := own_file(name)) else Companion()


def _checked_companion(path: Path) -> Companion:
    companion, suffix = read_companion(path), path.suffix.lower()
    if companion.dialect and suffix in (*MESH_SUFFIXES, *SKETCH_SUFFIXES):
        raise InputError(f"{companion_path(path)}: only a .map or a compiled map has a dialect. Remove it.")
    if suffix not in MESH_SUFFIXES and "mesh" in companion.model_fields_set:
        raise InputError(f"{companion_path(path)}: [mesh] is only for a mesh. Remove it.")
    for entity in companion.entities:
        if (entity.size or entity.target) and (entity.guessed or suffix not in MESH_SUFFIXES):
            remedy = "Remove 'guessed'." if entity.guessed else "Draw it in the map itself."
            raise InputError(
                f"{companion_path(path)}: {entity.classname[:60]} cannot have a size or a target. {remedy}"
            )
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


def _load_file(path: Path, member: str, dialect: Dialect | None) -> Level:
    """Any map but a mesh. Without a `dialect`, that is told from the map."""
    suffix = path.suffix.lower()
    if suffix == ".map":
        return parse_map(read_text(path, MAX_EDITOR_BYTES), path.stem.lower(), path, dialect)
    if suffix == edits.SUFFIX:
        name, listed = edits.read_edits(path)
        level = load_level(name, path.parent)
        level = edits.applied(level, [edits.in_map(one, level) for one in listed], str(path))
        return replace(level, name=path.stem.lower())
    if suffix in SKETCH_SUFFIXES:
        return parse_sketch(read_text(path), path.stem.lower(), str(path))
    if suffix == ".bsp":
        level = parse_bsp(
            read_bytes(path, MAX_MAP_BYTES), path.stem.lower(), str(path), find_shaders(path)[0]
        )
    elif suffix in _ARCHIVE_SUFFIXES:
        level = load_from_archive(path, member, find_shaders(path, is_archive=True)[0])
    else:
        usual = "Give a .bsp, .map, .pk3, .glb, .gltf, .obj, .tscn, .sketch or .txt file."
        remedy = next((way for endings, way in _WAYS_IN.items() if suffix in endings), usual)
        raise InputError(f"{path}: is not a kind of map that can be read. {remedy}")
    level = translated(level, dialect or dialect_of(Clues("quake 3", level.entities)))
    return replace(level, is_sealed=False)  # its compiler has seen to that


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
