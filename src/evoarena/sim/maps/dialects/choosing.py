"""Reading dialects, and telling which one a map is in."""

import functools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check
from evoarena.common.text import read_text
from evoarena.common.toml import Table, merged, parse_toml, place
from evoarena.sim.maps.classnames import PICKUPS
from evoarena.sim.maps.dialects.schema import Dialect
from evoarena.sim.maps.level import Entity

USUAL = "quake3"  # it renames nothing, so a rule file can give an unknown game's classes a meaning

_FOLDER = Path(__file__).parent
_BASE = "common"  # all others extend it
_LONGEST_CHAIN = 8  # files that extend each other; more is taken for a circle
_NOT_INHERITED = ("games", "signs")


@dataclass(frozen=True)
class Clues:
    """What a map shows of its game."""

    game: str  # in lower case, if the file names one
    entities: Sequence[Entity]
    textures: Collection[str] = ()
    has_patches: bool = False


@functools.cache
def bundled_dialects() -> dict[str, Dialect]:
    """By name, in the order in which their signs are tried."""
    dialects = (_read(path) for path in sorted(_FOLDER.glob("*.toml")) if path.stem != _BASE)
    return {one.name: one for one in sorted(dialects, key=lambda one: one.signs.order)}


def load_dialect(name: str, folder: Path, where: str) -> Dialect:
    """A bundled dialect, or a file that is named from `folder`. Errors name `where` it was asked for."""
    return _read(_find(name, folder, where))


def dialect_of(clues: Clues) -> Dialect:
    """The first dialect whose signs a map shows. If it names its game, only that one's kin are tried."""
    dialects = bundled_dialects()
    named = next((one for one in dialects.values() if clues.game in map(str.lower, one.games)), None)
    tried = (one for one in dialects.values() if named is None or named.name in one.lineage)
    return next((one for one in tried if _shows(clues, one)), named or dialects[USUAL])


def _find(name: str, folder: Path, where: str) -> Path:
    spellings = {
        word.lower(): one.name for one in bundled_dialects().values() for word in (one.name, *one.games)
    }
    if name.lower() in spellings:
        return _FOLDER / f"{spellings[name.lower()]}.toml"
    if "\0" in name or not (folder / name).is_file():
        remedy = suggestion(name, [*bundled_dialects(), *(one.name for one in folder.glob("*.toml"))])
        raise InputError(f"{where}: there is no dialect or file '{name[:200]}'. {remedy}")
    return folder / name


def _read(path: Path, depth: int = 0) -> Dialect:
    text, source = read_text(path), str(path)
    table = parse_toml(text, source)
    parent, where = str(table.pop("extends", _BASE)), place(source, text, ("extends",))
    if depth >= _LONGEST_CHAIN:
        raise InputError(f"{where}: the dialects extend each other in a circle. Extend a bundled one.")
    inherited: Table = {"lineage": ()}
    if path != _FOLDER / f"{_BASE}.toml":
        is_bundled = path.parent == _FOLDER or parent == _BASE
        parent_path = _FOLDER / f"{parent}.toml" if is_bundled else _find(parent, path.parent, where)
        inherited = _read(parent_path, depth + 1).model_dump(exclude_unset=True, exclude={*_NOT_INHERITED})
    lineage = {"lineage": (path.stem, *inherited["lineage"])}
    return check(Dialect, merged(inherited, table) | lineage, source, text)


def _shows(clues: Clues, dialect: Dialect) -> bool:
    signs, classes = dialect.signs, [entity.classname for entity in clues.entities]
    pickups = [name for name in classes if name.startswith(PICKUPS)]
    has_share = sum(name in dialect.classes for name in pickups) >= signs.share * len(pickups)
    keys = {key for entity in clues.entities for key in entity.keys}
    has_folders = any("/" in name for name in clues.textures)
    return (
        (has_share and any(name.startswith(signs.classes) for name in classes))
        or not keys.isdisjoint(signs.keys)
        or any(fnmatchcase(name.lower(), pattern) for name in clues.textures for pattern in signs.textures)
        or (signs.patches and clues.has_patches)
        or (signs.wad and "wad" in keys and not clues.game and not has_folders)
    )
