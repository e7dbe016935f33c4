"""The `[sweep]` table of an experiment: which settings to combine, and with which seeds."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from evoarena.common.errors import InputError
from evoarena.evolving.experiment import ExperimentFile, LoadedExperiment
from evoarena.search.loop.seeds import MAX_SEED

MAX_RUNS = 10_000  # of one sweep, each of which gets a folder

_SEEDS = "seeds"


class _Axis(NamedTuple):
    values: Any  # of one swept key, unchecked
    where: str  # they were set, for errors
    is_in_file: bool


@dataclass(frozen=True)
class SweepGrid:
    cells: list[tuple[dict[str, Any], LoadedExperiment]]  # the swept values by key, and what they give
    seeds: list[int]


def asks_for_sweep(file: ExperimentFile, changes: Mapping[str, Any]) -> bool:
    return file.sweep is not None or any(map(_is_sweep_key, changes))


def grid_of(file: ExperimentFile, changes: Mapping[str, Any]) -> SweepGrid:
    """The sweep's combinations and seeds. All are checked now, so that none can fail hours later."""
    plain = {file.full_key(key): value for key, value in changes.items() if not _is_sweep_key(key)}
    axes = {key: axis for key, axis in _axes_in(file) if key not in plain}
    if "seed" in plain and _SEEDS in axes:
        axes[_SEEDS] = axes[_SEEDS]._replace(values=_seed_count(axes[_SEEDS]))
    for key, values in changes.items():
        if _is_sweep_key(key):
            where = f"{file.source} as changed by the options: {key}"
            if "." not in key:
                raise InputError(f"{where} needs a key of its own, as in sweep.trials=[1,4].")
            axes[_full_key(file, key.partition(".")[2], where)] = _Axis(values, where, False)
    seed_axis = axes.pop(_SEEDS, _Axis(1, file.source, False))
    for axis in axes.values():
        _check_list(axis)
    combinations = math.prod(len(axis.values) for axis in axes.values())
    if combinations * _seed_count(seed_axis) > MAX_RUNS:
        raise InputError(f"{file.source}: the sweep has over {MAX_RUNS:,} runs. List fewer values or seeds.")
    from_file = {key for key, axis in axes.items() if axis.is_in_file}
    cells = []
    for values in itertools.product(*(axis.values for axis in axes.values())):
        swept = dict(zip(axes, values, strict=True))
        label = f"with {values_text(swept)} from the sweep" if swept else "as changed"
        loaded = file.load(plain | swept, label)
        cells.append((swept, replace(loaded, changed=loaded.changed - from_file)))
    for key, axis in axes.items():
        needs = [loaded.settings.idle_keys().get(key) for _, loaded in cells]
        if all(needs):
            raise InputError(
                f"{axis.where} has no effect without {needs[0]}. Set that, or sweep another key."
            )
    return SweepGrid(cells, _seeds(seed_axis, cells[0][1].settings.seed))


def _is_sweep_key(key: str) -> bool:
    return key.lower().partition(".")[0] == "sweep"


def values_text(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {value_text(value)}" for key, value in values.items())


def value_text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _axes_in(file: ExperimentFile) -> Iterator[tuple[str, _Axis]]:
    if not isinstance(file.sweep, dict | None):
        raise InputError(f"{file.place('sweep')}: sweep should be a table. Begin it with the line [sweep].")
    seen: set[str] = set()
    for name, value in (file.sweep or {}).items():
        inner = {f"{name}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {name: value}
        for key, values in inner.items():
            place = file.place(f"sweep.{key}")
            if (full := _full_key(file, key, place)) in seen:
                raise InputError(f"{place}: the sweep lists {full} twice. Keep one.")
            seen.add(full)
            yield full, _Axis(values, f"{place}: sweep.{key}", True)


def _full_key(file: ExperimentFile, key: str, where: str) -> str:
    return _SEEDS if key.lower() in ("seed", _SEEDS) else file.full_key(key, where)


def _check_list(axis: _Axis) -> None:
    if not isinstance(axis.values, list) or not axis.values:
        raise InputError(f"{axis.where} is {axis.values!r}. List its values, as in [0.1, 0.5].")
    if len(set(map(repr, axis.values))) < len(axis.values):
        raise InputError(f"{axis.where} lists a value twice. Keep one.")


def _seed_count(axis: _Axis) -> int:
    if type(axis.values) is int and axis.values > 0:
        return axis.values
    seeds = axis.values if isinstance(axis.values, list) else []
    if not seeds or not all(type(seed) is int and 0 <= seed <= MAX_SEED for seed in seeds):
        raise InputError(f"{axis.where} is {axis.values!r}. Give how many, as in 5, or a list, as in [3, 8].")
    _check_list(axis)
    return len(seeds)


def _seeds(axis: _Axis, first: int) -> list[int]:
    if isinstance(axis.values, list):
        return axis.values
    return [(first + step) % (MAX_SEED + 1) for step in range(axis.values)]
