"""Finding and reading rule files."""

import json
from pathlib import Path

from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check
from evoarena.common.text import read_text
from evoarena.common.toml import Table, merged, parse_toml, place
from evoarena.common.units import METRE
from evoarena.sim.rules.schema import VERSION, Rules
from evoarena.sim.rules.units import LENGTHS, UNITS, UnitChoice, in_map_units

_FOLDER = Path(__file__).parent
_LONGEST_CHAIN = 8  # files that extend each other; more is taken for a circle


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
    table = parse_toml(text, source, VERSION)
    units = check(UnitChoice, {"units": table.pop("units", "map")}, source, text).units
    table = in_map_units(table, UNITS[units])
    if (parent := table.pop("extends", None)) is not None:
        try:
            if depth >= _LONGEST_CHAIN:
                raise InputError("the rule files extend each other in a circle. Extend a bundled set.")
            parent_path = _find(str(parent), path.parent)
        except InputError as error:
            raise InputError(f"{place(source, text, ('extends',))}: {error}") from None
        inherited = _read(parent_path, depth + 1).model_dump()
        _refuse_misspelt_names(inherited, table, source, text)
        table = _without_removed(merged(inherited, table))
    elif "health" not in table:
        raise InputError(f'{source}: is not a whole rule set. Start it with extends = "openarena".')
    try:
        return check(Rules, table | {"name": path.stem}, source, text)
    except InputError as error:
        names_length = any(f".{key} " in str(error) for keys in LENGTHS.values() for key in keys)
        in_metres = f"\nLengths in this message are in map units, {METRE:g} to the metre."
        if_metres = '\nIf the file is in metres, start it with units = "metres".'
        note = "" if not names_length else in_metres if units != "map" else "" if parent else if_metres
        raise InputError(f"{error}{note}") from None


def _refuse_misspelt_names(inherited: Table, table: Table, source: str, text: str) -> None:
    """Refuse a new weapon or item that lacks a needed key, as it was meant to change an old one."""
    for section, needed in (("weapons", "refire"), ("items", "kind")):
        entries = table.get(section)
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            if name not in inherited[section] and not (isinstance(entry, dict) and needed in entry):
                raise InputError(
                    f"{place(source, text, (section, name))}: there is no {section}.{name} to change. "
                    f"{suggestion(name, inherited[section])} A new one needs all its keys, such as {needed}."
                )


def _without_removed(table: Table) -> Table:
    """The table without the inherited entries, or weapons' `spawn_ammo`, that are set to `false`."""
    for section in ("weapons", "powerups", "items", "loadouts", "classes"):
        if isinstance(entries := table[section], dict):
            table[section] = {name: entry for name, entry in entries.items() if entry is not False}
    for weapon in table["weapons"].values() if isinstance(table["weapons"], dict) else ():
        if isinstance(weapon, dict) and weapon.get("spawn_ammo") is False:
            weapon["spawn_ammo"] = weapon["spawn_ammo_in_teams"] = None
    return table
