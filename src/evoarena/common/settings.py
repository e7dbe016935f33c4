"""Users' settings, checked by pydantic, with errors that name the line and the remedy."""

import types
import typing
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from evoarena.common.errors import InputError, nearest, suggestion
from evoarena.common.toml import place

KeyPath = tuple[int | str, ...]

_MOST_ERRORS_SHOWN = 5  # besides missing keys; one slip often causes the later errors

_REASONS = {
    "model_type": "should be a table",
    "dict_type": "should be tables with names, each under a line such as [table.1]",
    **dict.fromkeys(
        ("list_type", "tuple_type", "frozen_set_type"), "should be a list in brackets, as in [a, b]"
    ),
}


class Settings(BaseModel):
    """A TOML table. Unknown keys are errors; letter case and quotes are free in fixed choices."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        for name, field in cls.model_fields.items():
            if isinstance(table.get(name), bool) and _without_none(field.annotation) is not bool:
                table = table | {name: str(table[name]).lower()}  # else it would pass for 0 or 1
            if isinstance(word := table.get(name), str) and (choices := choices_of(field.annotation)):
                table = table | {name: {str(choice): choice for choice in choices}.get(word.lower(), word)}
        return table


S = TypeVar("S", bound=Settings)


def check(model: type[S], table: Mapping[str, Any], source: str, text: str = "") -> S:
    """`table` as a `model`. Given the `text` that it came from, errors name their lines."""
    try:
        return model.model_validate(table)
    except ValidationError as failure:
        errors = sorted(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        wrong = [error for error in errors if error["type"] != "missing"]
        lines = [
            f"{place(source, text, error['loc'])}: {_describe(model, error)}"
            for error in wrong[:_MOST_ERRORS_SHOWN]
        ]
        missing = _missing_by_table(model, [error["loc"] for error in errors if error["type"] == "missing"])
        lines += [
            f"{place(source, text, path)}: {_describe_missing(path, keys)}" for path, keys in missing.items()
        ]
        raise InputError("\n".join(lines)) from None


def _missing_by_table(model: type[BaseModel], paths: list[KeyPath]) -> dict[KeyPath, list[str]]:
    """The missing keys of each table. A missing table stands for all the keys that it needs."""
    missing: dict[KeyPath, list[str]] = {}
    for path in paths:
        fields = getattr(type_at(model, path), "model_fields", {})
        if needed := [name for name, field in fields.items() if field.is_required()]:
            missing[path] = needed
        else:
            missing.setdefault(path[:-1], []).append(str(path[-1]))
    return missing


def _describe_missing(table: KeyPath, keys: list[str]) -> str:
    if keys[-1].isdecimal():
        return f"{'.'.join(map(str, table))} needs {int(keys[-1]) + 1} entries. Add what is missing."
    if len(keys) == 1:
        return f"'{'.'.join(map(str, [*table, *keys]))}' is missing. Add it."
    within = f" from [{'.'.join(map(str, table))}]" if table else ""
    return f"these keys are missing{within}: {', '.join(keys)}. Add them."


def _describe(model: type[BaseModel], error: ErrorDetails) -> str:
    path = error["loc"]
    key = ".".join(map(str, path))
    if error["type"] == "extra_forbidden":
        return f"unknown key '{key}'. {_key_meant(model, path)}"
    if error["type"] == "literal_error":
        choices = [str(choice) for choice in choices_of(type_at(model, path))]
        return f"{key} cannot be {error['input']!r}. {suggestion(str(error['input']), choices)}"
    if error["type"] == "value_error":
        reason = error["msg"].removeprefix("Value error, ")
        return f"{key}: {reason}" if key else reason
    if error["type"] == "too_long":
        return f"{key} has {len(error['input'])} entries. Give at most {error['ctx']['max_length']}."
    reason = _REASONS.get(error["type"]) or error["msg"].removeprefix("Input ")
    allowed = _allowed(type_at(model, path[:-1]), path[-1]) if path else ""
    return f"{key} is {repr(error['input'])[:60]}, but {reason[0].lower()}{reason[1:]}.{allowed}"


def _key_meant(model: type[BaseModel], path: KeyPath) -> str:
    elsewhere = [known for known in dotted_keys(model) if known.split(".")[-1] == path[-1]]
    if str(path[-1]) in elsewhere and any(isinstance(part, int) for part in path):
        return "Move it to the top of the file, above the first line in brackets."
    if elsewhere:
        return f"Did you mean '{min(elsewhere, key=len)}'?"
    table, word = type_at(model, path[:-1]), str(path[-1])
    return suggestion(word, table.model_fields) + _allowed(table, nearest(word, table.model_fields))


def _allowed(table: Any, key: object) -> str:
    """A field's range; or the sentence that it carries as `json_schema_extra={"allowed": ...}`."""
    field = getattr(table, "model_fields", {}).get(key)
    if extra := getattr(field, "json_schema_extra", None):
        return f" {extra['allowed']}"
    limits = [
        getattr(one, end)
        for end in ("ge", "le")
        for one in getattr(field, "metadata", ())
        if hasattr(one, end)
    ]
    return f" Its range is {limits[0]:,} to {limits[1]:,}." if len(limits) == 2 else ""


def dotted_keys(model: type[BaseModel]) -> list[str]:
    """Every key of `model` and of its tables, such as `search.population`."""
    keys = []
    for name, field in model.model_fields.items():
        inner = _without_none(field.annotation)
        is_table = isinstance(inner, type) and issubclass(inner, BaseModel)
        keys += [f"{name}.{key}" for key in dotted_keys(inner)] if is_table else [name]
    return keys


def type_at(model: Any, path: KeyPath) -> Any:
    """The annotation of a key, or of an entry in a list or table, without `None`."""
    for part in path:
        if hasattr(model, "model_fields"):
            model = _without_none(model.model_fields[part].annotation)
        else:
            model = [inner for inner in typing.get_args(model) if inner is not ...][-1]
    return model


def _without_none(annotation: Any) -> Any:
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        return next(inner for inner in typing.get_args(annotation) if inner is not types.NoneType)
    return annotation


def choices_of(annotation: Any) -> tuple[Any, ...]:
    inner = _without_none(annotation)
    return typing.get_args(inner) if typing.get_origin(inner) is typing.Literal else ()
