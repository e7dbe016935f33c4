"""Several runs in groups. Those that differ only in their seed, and have one scorer, form one."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.evolving.grid import value_text
from evoarena.evolving.repeating import keyed
from evoarena.evolving.results import RunSnapshot
from evoarena.search.store import FILE_NAME
from evoarena.search.store.jobs import SWEEP, kind_of

MOST_RUNS = 1000  # that are compared at once
_MOST_NAMED = 3  # keys in the name of a group

Groups = dict[str, list[RunSnapshot]]


def snapshots_in(folders: Sequence[Path]) -> list[RunSnapshot]:
    """The runs in these folders. One that is named twice counts once, and so does a copy of it."""
    runs = {run.resolve(): run for folder in folders for run in _runs_in(folder)}
    if len(runs) > MOST_RUNS:
        raise InputError(f"At most {MOST_RUNS:,} runs can be compared, not {len(runs):,}. Give fewer.")
    distinct: dict[object, RunSnapshot] = {}
    for one in map(RunSnapshot, runs.values()):
        distinct.setdefault((one.run.digest, one.settings.model_dump_json()) if one.run else one.folder, one)
    return list(distinct.values())


def _runs_in(folder: Path) -> list[Path]:
    is_sweep = kind_of(folder) == SWEEP
    runs = sorted(path.parent for path in folder.glob(f"*/{FILE_NAME}")) if is_sweep else [folder]
    if not runs:
        raise InputError(f"{folder}: the sweep has not begun a run yet. Resume it first.")
    return runs


def grouped(snapshots: Sequence[RunSnapshot]) -> Groups:
    """The runs in groups, named by the keys in which those differ or, if these are many, by a run."""
    alike: Groups = {}
    for one in snapshots:
        contents = one.settings.contents(one.inputs.assets)
        key = json.dumps([settings_of(one), contents, one.tested_by.key.decode()])
        alike.setdefault(key, []).append(one)
    tables = [settings_of(group[0]) for group in alike.values()]
    keys, named = differing_keys(snapshots), {}
    for number, (table, group) in enumerate(zip(tables, alike.values(), strict=True), start=1):
        name = ", ".join(f"{key.rpartition('.')[2]} = {value_text(table.get(key))}" for key in keys)
        name = name if 0 < len(keys) <= _MOST_NAMED else group[0].folder.resolve().name
        named[f"{number}: {name}" if len(alike) > 1 else "all runs"] = group
    return named


def differing_keys(snapshots: Sequence[RunSnapshot]) -> list[str]:
    tables = list(map(settings_of, snapshots))
    return [key for key in tables[0] if any(table.get(key) != tables[0][key] for table in tables)]


def settings_of(snapshot: RunSnapshot) -> dict[str, Any]:
    """The run's keys but for its seed, with the total of generations that resuming may have changed."""
    return keyed(snapshot.settings) | {"seed": 0, "stop.generations": snapshot.limit}
