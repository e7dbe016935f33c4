"""The names and meanings of a record's numbers, read from its annotations."""

import typing
from collections.abc import Iterator
from typing import NamedTuple

from evoarena.compiled.records import Array, Record


class LayoutPart(NamedTuple):
    name: str
    kind: type  # of it, or of its elements
    length: int | None  # of an array
    meaning: str


def parts_of(record: type) -> Iterator[LayoutPart]:
    """The fields of a record. Each must be `Annotated`, with its meaning last."""
    for name, hint in typing.get_type_hints(record, include_extras=True).items():
        if not name.startswith("_"):
            kind, *notes = typing.get_args(hint)
            if typing.get_origin(kind) is Array:
                yield LayoutPart(name, typing.get_args(kind)[0], notes[0], notes[-1])
            else:
                yield LayoutPart(name, kind, None, notes[-1])


def names_in(record: type) -> Iterator[str]:
    """The name of every number of a record, in their order in memory, as in `enemies[0].place.distance`."""
    for name, kind, length, _ in parts_of(record):
        for element in [name] if length is None else (f"{name}[{index}]" for index in range(length)):
            if issubclass(kind, Record):
                yield from (f"{element}.{inner}" for inner in names_in(kind))
            else:
                yield element
