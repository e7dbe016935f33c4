"""Reading the TOML that users write, and finding the line of a key."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from evoarena.common.errors import InputError

Table = dict[str, Any]

_MOST_DOTS = 64
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_MOST_DOTS}}}"""
)


def parse_toml(text: str, source: str, newest: int = 1) -> Table:
    """The table in `text`, with its keys in lower case. A format version beyond `newest` is refused."""
    if _LONG_KEY.search(text):  # tomllib's time grows with the square of its parts
        raise InputError(f"{source}: a key is nested over {_MOST_DOTS} deep. Remove some of its dots.")
    try:
        table = _lower_keys(tomllib.loads(text), source)
    except RecursionError:
        raise InputError(f"{source}: nested too deeply. Remove some brackets.") from None
    except InputError:
        raise
    except ValueError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1] if found else ""
        raise InputError(f"{source}: {error}. {_syntax_remedy(line)}") from None
    check_version(table, newest, source)
    return table


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Table:
    """`base` with `changes` laid over it, table by table."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_tables else value
    return result


def check_version(table: Table, newest: int, source: str) -> None:
    """Refuse a file of a later format before its unknown keys can confuse the message."""
    version = str(table.get("version", newest))
    if version.isdecimal() and float(version) > newest:
        raise InputError(
            f"{source}: has format version {version}, and this evoarena reads up to {newest}. "
            "Upgrade evoarena."
        )


def place(source: str, text: str, path: tuple[int | str, ...]) -> str:
    """`source`, with the line on which the key at `path` is set if `text` has one."""
    wanted = [part for part in path if isinstance(part, str)]
    section: list[str] = []
    for number, line in enumerate(text.lower().split("\n"), start=1):
        if header := re.match(r"\s*\[+\s*([\w.-]+)\s*\]", line):
            section = keys = header[1].split(".")
        elif assignment := re.match(r"""\s*(?:([\w.-]+)|"([^"]*)")\s*=\s*(\{?)""", line):
            keys = section + (assignment[1].split(".") if assignment[1] else [assignment[2]])
            if assignment[3] and keys == wanted[: len(keys)]:  # the rest is in a table on this line
                keys = wanted
        else:
            continue
        if wanted and keys == wanted:
            return f"{source}, line {number}"
    return source


def _lower_keys(table: Table, source: str) -> Table:
    result: Table = {}
    for key, value in table.items():
        if key.lower() in result:
            raise InputError(f"{source}: '{key}' is set twice, in different letter case. Keep one.")
        if isinstance(value, list):
            value = [_lower_keys(item, source) if isinstance(item, dict) else item for item in value]
        result[key.lower()] = _lower_keys(value, source) if isinstance(value, dict) else value
    return result


def _syntax_remedy(line: str) -> str:
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return 'Use straight quotes ("), not curly ones.'
    if re.search(r"=\s*-?\d+,\d", line):
        return "Write numbers with a decimal point (0.5) and no commas."
    if re.search(r'"[^"]*\\', line):
        return "Put a path with backslashes in single quotes, or use forward slashes."
    return 'A line reads key = value, with text in "quotes", and true or false in lower case.'
