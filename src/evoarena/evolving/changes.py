"""Reading `--set KEY=VALUE`."""

import re
import tomllib
import typing
from collections.abc import Iterator
from typing import Any

from evoarena.common.errors import InputError
from evoarena.common.settings import type_at
from evoarena.evolving.experiment import key_in
from evoarena.evolving.kinds.base import Experiment

_QUOTED_OR_CHARACTER = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*+"|'[^']*+')|.""", re.DOTALL)


def parse_change(assignment: str, kind: type[Experiment]) -> tuple[str, Any]:
    """The key and the value of `KEY=VALUE`. The value is TOML, but text needs no quotes."""
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise InputError(f"--set {assignment}: has no value. Write it like --set search.population=50.")
    full = key_in(kind, key.lower().removeprefix("sweep."))
    hint = type_at(kind, tuple(full.split("."))) if full else None
    nesting = int(key.lower().startswith("sweep."))
    while typing.get_origin(hint) in (list, tuple):
        hint, nesting = typing.get_args(hint)[0], nesting + 1
    return key, _value(value, nesting, hint is str)


def _value(text: str, nesting: int, is_text: bool) -> Any:
    """The value that a text stands for. `nesting` is how many lists deep it is meant to be."""
    if nesting and text.startswith("[") and text.endswith("]"):
        return [_value(item, nesting - 1, is_text) for item in _items(text[1:-1])]
    try:
        parsed = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text
    return text if is_text and not nesting and not isinstance(parsed, str) else parsed


def _items(text: str) -> Iterator[str]:
    """Split at the commas outside any brackets and quotes, so that max(deaths, 1) stays whole."""
    depth = start = 0
    for token in _QUOTED_OR_CHARACTER.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "," and depth == 0:
            yield text[start : token.start()].strip()
            start = token.end()
    if last := text[start:].strip():
        yield last
