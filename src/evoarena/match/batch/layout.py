"""The names and meanings of a record's numbers, read from its annotations."""

import typing
from collections.abc import Iterator
from typing import NamedTuple

from evoarena.compiled.records import Array, Record


class Part(NamedTuple):
    name: str
    kind: type  # of it, or of its elements
    length: int | None  # of an array
    meaning: str


def parts_of(record: type) -> Iterator[Part]:
    """Each field must be `Annotated`, with its meaning last."""
    for name, hint in typing.get_type_hints(record, include_extras=True).items():
        if not name.startswith("_"):
            kind, *notes = typing.get_args(hint)
            if typing.get_origin(kind) is Array:
                yield Part(name, typing.get_args(kind)[0], notes[0], notes[-1])
            else:
                yield Part(name, kind, None, notes[-1])


def names_in(record: type) -> Iterator[str]:
    """Of every number, in their order in memory, as in `enemies[0].place.distance`."""
    for name, kind, length, _ in parts_of(record):
        for element in [name] if length is None else (f"{name}[{index}]" for index in range(length)):
            if issubclass(kind, Record):
                yield from (f"{element}.{inner}" for inner in names_in(kind))
            else:
                yield element


def table_of(record: type) -> Iterator[list[str]]:
    """For the manual: the indexes, name, kind and meaning of each field."""
    first = 0
    for name, kind, length, meaning in parts_of(record):
        is_record = issubclass(kind, Record)
        size = (length or 1) * (len(list(names_in(kind))) if is_record else 1)
        indexes = f"{first}-{first + size - 1}" if size > 1 else str(first)
        yield [indexes, f"`{name}[{length}]`" if length else f"`{name}`", kind.__name__ * is_record, meaning]
        first += size


def inner_records(record: type) -> list[type]:
    """Each once, in the order of their first use."""
    kinds = (part.kind for part in parts_of(record) if issubclass(part.kind, Record))
    return list(dict.fromkeys(inner for kind in kinds for inner in (kind, *inner_records(kind))))
