"""Finding and reading rule files."""

import json
from pathlib import Path

from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import Table, check, check_version, merged, parse_toml, place
from evoarena.common.text import read_text
from evoarena.rules.schema import VERSION, Rules

_FOLDER = Path(__file__).parent
_LONGEST_CHAIN = 8


def bundled_rules() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def load_rules(name: str, base: Path | None = None) -> Rules:
    """A bundled rule set, or a file. A relative path starts at `base`."""
    path = _find(name, base or Path())
    return check(Rules, {**_read(path, depth=0), "name": path.stem}, str(path), read_text(path))


def rules_from_json(data: bytes, source: str) -> Rules:
    return check(Rules, json.loads(data), source)


def _find(name: str, base: Path) -> Path:
    if name.lower() in bundled_rules():
        return _FOLDER / f"{name.lower()}.toml"
    if not (base / name).is_file():
        raise InputError(f"There is no rule set or rule file '{name}'. {suggestion(name, bundled_rules())}")
    return base / name


def _read(path: Path, depth: int) -> Table:
    text = read_text(path)
    table = parse_toml(text, str(path))
    check_version(table, VERSION, str(path))
    parent = table.pop("extends", None)
    if parent is None:
        return table
    where = place(str(path), text, ("extends",))
    if depth >= _LONGEST_CHAIN:
        raise InputError(f"{where}: the rule files extend each other in a circle. Extend a bundled set.")
    try:
        parent_path = _find(str(parent), path.parent)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return merged(_read(parent_path, depth + 1), table)
