"""Finding and reading rule files."""

import json
from pathlib import Path

from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check, check_version, merged, parse_toml, place
from evoarena.common.text import read_text
from evoarena.rules.schema import VERSION, Rules

_FOLDER = Path(__file__).parent
_LONGEST_CHAIN = 8


def bundled_rules() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def load_rules(name: str, base: Path | None = None) -> Rules:
    """A bundled rule set, or a file. A relative path starts at `base`."""
    return _read(_find(name, base or Path()), depth=0)


def rules_from_json(data: bytes, source: str) -> Rules:
    return check(Rules, json.loads(data), source)


def _find(name: str, base: Path) -> Path:
    if name.lower() in bundled_rules():
        return _FOLDER / f"{name.lower()}.toml"
    if not (base / name).is_file():
        raise InputError(f"There is no rule set or rule file '{name}'. {suggestion(name, bundled_rules())}")
    return base / name


def _read(path: Path, depth: int) -> Rules:
    text, source = read_text(path), str(path)
    table = parse_toml(text, source)
    check_version(table, VERSION, source)
    if (parent := table.pop("extends", None)) is not None:
        try:
            if depth >= _LONGEST_CHAIN:
                raise InputError("the rule files extend each other in a circle. Extend a bundled set.")
            parent_path = _find(str(parent), path.parent)
        except InputError as error:
            raise InputError(f"{place(source, text, ('extends',))}: {error}") from None
        table = merged(_read(parent_path, depth + 1).model_dump(), table)
    return check(Rules, table | {"name": path.stem}, source, text)
