"""The shortest command that makes a run again."""

from typing import Any

import tomlkit

from evoarena.evolving.changes import parse_change
from evoarena.evolving.experiment import load_experiment, presets, read_experiment
from evoarena.evolving.grid import value_text
from evoarena.evolving.kinds.base import Experiment

_FLAGS = {"map": "--map", "rules": "--rules", "seed": "--seed"}
_FLAGS |= {"stop.generations": "--generations", "search.population": "--population"}


def keyed(settings: Experiment) -> dict[str, Any]:
    """The settings as plain values, by dotted key."""
    values: dict[str, Any] = {}
    for name, value in settings.model_dump(mode="json").items():
        values |= {f"{name}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {name: value}
    return values


def arguments_for(settings: Experiment, generations: int) -> list[str]:
    """The command's words, from the nearest preset. `generations` replaces a limit of time, which varies."""
    wanted = keyed(settings) | {"stop.generations": generations, "stop.minutes": None}
    wanted, options = {key: value for key, value in wanted.items() if key not in settings.idle_keys()}, []
    for preset in presets():
        if read_experiment(preset).kind is type(settings):
            usual = keyed(load_experiment(preset, {}).settings)
            changes = {key: value for key, value in wanted.items() if value != usual[key]}
            if None not in changes.values():  # a key cannot be unset
                options.append((preset, changes))
    preset, changes = min(options, key=lambda option: len(option[1]))
    words = (word for key, value in changes.items() for word in _option(type(settings), key, value))
    return ["evolve", preset, *words]


def _option(kind: type[Experiment], key: str, value: Any) -> tuple[str, str]:
    if key in _FLAGS:
        return _FLAGS[key], str(value)
    plain = f"{key}={value_text(value)}"
    is_clear = plain.isprintable() and parse_change(plain, kind)[1] == value
    return "--set", plain if is_clear else f"{key}={tomlkit.item(value).as_string()}"
