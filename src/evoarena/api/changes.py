"""Reading `--set KEY=VALUE`."""

import tomllib
from collections.abc import Iterator
from typing import Any

from evoarena.common.errors import InputError

_TEXT_KEYS = ("map", "rules", "fitness", "opponent")
_LIST_KEYS = (
    "objectives",
    "leave_out",
    "functions",
    "operators",
    "start_from",
    "yardsticks",
    "more_maps",
    "more_opponents",
    "test_maps",
    "test_opponents",
)


def parse_change(assignment: str) -> tuple[str, Any]:
    """The value is as in TOML, but text needs no quotes, which a shell would remove anyway."""
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise InputError(f"--set {assignment}: has no value. Write it like --set search.population=50.")
    name = key.lower().rpartition(".")[2]
    nesting = key.lower().startswith("sweep.") + (name in _LIST_KEYS)
    return key, _value(value, nesting, name in _TEXT_KEYS + _LIST_KEYS)


def _value(text: str, nesting: int, is_text: bool) -> Any:
    """`nesting` is how many lists deep the value is meant to be."""
    try:
        parsed = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        if nesting and text.startswith("[") and text.endswith("]"):
            return [_value(item, nesting - 1, is_text) for item in _items(text[1:-1])]
        return text
    return text if is_text and not nesting and not isinstance(parsed, str) else parsed


def _items(text: str) -> Iterator[str]:
    """Split at the commas outside any brackets, so that max(deaths, 1) stays whole."""
    depth = start = 0
    for index, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            yield text[start:index].strip()
            start = index + 1
    if last := text[start:].strip():
        yield last
